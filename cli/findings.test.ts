import { expect, test } from 'vitest';
import { lotsOf } from './findings.ts';

const numbers = (length) => Array.from({ length }, (_, i) => i);

test.each([
  [0, []],
  [1, [1]],
  [20, [20]],
  [43, [21, 22]],
  [500, [100, 100, 100, 100, 100]],
])('%i failures are rerun in lots of %j', (count, sizes) => {
  expect(lotsOf(numbers(count)).map(({ length }) => length)).toEqual(sizes);
});

test('every failure is in one lot, in its order', () => {
  for (const count of numbers(400)) expect(lotsOf(numbers(count)).flat()).toEqual(numbers(count));
});

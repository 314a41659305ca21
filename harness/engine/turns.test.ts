import { expect, test } from 'vitest';
import { turnsOf } from './turns.ts';

test('suites are mixed, each in its own order, and those that may take long are done early', () => {
  const suites = [{ name: 'a' }, { name: 'shared' }, { name: 'b' }, { name: 'slow', startsFirst: true }];
  const batches = suites.flatMap(({ name }) =>
    [0, 1, 2].map((n) => ({ suite: name, ids: name === 'shared' ? [name + n, 'other'] : [name + n] })),
  );
  const turns = turnsOf(batches, suites);
  const order = batches.toSorted((a, b) => turns.get(a) - turns.get(b)).map(({ ids }) => ids[0]);
  const placeOf = (id) => order.indexOf(id);
  expect(order.filter((id) => /^[ab]/.test(id))).toEqual(['a0', 'b0', 'a1', 'b1', 'a2', 'b2']);
  expect(placeOf('slow0')).toBe(0);
  expect(placeOf('slow2')).toBeLessThan(placeOf('shared1'));
  expect(placeOf('shared2')).toBeLessThan(placeOf('a2'));
});

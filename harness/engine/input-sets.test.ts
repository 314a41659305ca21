import { expect, test } from 'vitest';
import { withInputSet } from './input-sets.ts';

test('a buffer is unchecked only if it is so in every input set', () => {
  const setWith = (unchecked) => ({ cases: [{ id: 'k', unchecked }], results: [] });
  expect(withInputSet(setWith(['a', 'b']), setWith(['b', 'c']), 1).cases[0].unchecked).toEqual(['b']);
  const [first, second] = [setWith(['a', 'b.list', 'c.x']), setWith(['a.list', 'b', 'c.xs'])];
  expect(withInputSet(first, second, 1).cases[0].unchecked).toEqual(['a.list', 'b.list']);
});

test.each([
  [[1, 0.98, 1], ['b']],
  [[1, 0.9, 1], undefined],
  [[undefined, 1, 1], undefined],
])('input sets in which the shares %j of a buffer are unstable leave unchecked: %j', (shares, unchecked) => {
  const sets = shares.map((unstableShare) => ({
    cases: [],
    results: [{ status: 'pass', errors: [{ buffer: 'b', compared: 100, outside: 0, unstableShare }] }],
  }));
  expect(sets.reduce(withInputSet).results[0].unchecked).toEqual(unchecked);
});

test('the first note of each kind outlasts later input sets', () => {
  const setWith = (...notes) => ({ cases: [], results: [{ status: 'pass', notes }] });
  const kept = ['a1 is not finite in 1 value: a1[0] is NaN', 'a2 is not finite in 1 value: a2[0] is NaN'];
  const sets = [setWith(kept[0]), setWith('a1 is not finite in 2 values: a1[5] is NaN', kept[1]), setWith()];
  expect(sets.reduce(withInputSet).results[0].notes).toEqual(kept);
});

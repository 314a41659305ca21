import { expect, test } from 'vitest';
import { withInputSet } from './input-sets.ts';

test('a buffer is unchecked only if it is so in every input set', () => {
  const setWith = (unchecked) => ({
    cases: [{ id: 'k', unchecked }],
    results: [{ status: 'pass', unchecked }],
  });
  const { cases, results } = withInputSet(setWith(['a', 'b']), setWith(['b', 'c']), 1);
  expect([cases[0].unchecked, results[0].unchecked]).toEqual([['b'], ['b']]);
});

test('the first note of each kind outlasts later input sets', () => {
  const setWith = (...notes) => ({ cases: [], results: [{ status: 'pass', notes }] });
  const kept = ['a1 is not finite in 1 value: a1[0] is NaN', 'a2 is not finite in 1 value: a2[0] is NaN'];
  const sets = [setWith(kept[0]), setWith('a1 is not finite in 2 values: a1[5] is NaN', kept[1]), setWith()];
  expect(sets.reduce(withInputSet).results[0].notes).toEqual(kept);
});

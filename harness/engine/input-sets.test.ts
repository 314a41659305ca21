import { expect, test } from 'vitest';
import { withInputSet } from './input-sets.ts';

test('a buffer is unchecked only if it is so in every input set', () => {
  const setWith = (unchecked) => ({ cases: [{ id: 'k', unchecked }], results: [] });
  expect(withInputSet(setWith(['a', 'b']), setWith(['b', 'c']), 1).cases[0].unchecked).toEqual(['b']);
});

import { expect, test } from 'vitest';
import { readBack } from './copies.ts';

test('copies are mapped in lots, and never those of a refused dispatch', async () => {
  const mapped = new Set();
  const copy = (name, size, word = 0) => ({
    size,
    mapAsync: async () => mapped.add(name),
    getMappedRange: () => Uint32Array.of(word).buffer,
    unmap: () => mapped.delete(name),
    destroy: () => mapped.delete(name),
  });
  const dispatch = (name, size, refused = 0) => ({
    workgroups: [1, 1, 1],
    bound: [{ before: copy(name, size), after: copy(name, size) }],
    receipt: copy(`receipt of ${name}`, 4, refused),
  });
  const recorded = [dispatch('a', 4), dispatch('b', 4, 1), dispatch('c', 2 ** 25), dispatch('d', 4)];
  const seen = [];
  for await (const { hasRun } of readBack(recorded)) seen.push([hasRun, [...mapped].join('')]);
  expect([seen, mapped.size]).toEqual([
    [
      [true, 'ac'],
      [false, 'ac'],
      [true, 'ac'],
      [true, 'd'],
    ],
    0,
  ]);
});

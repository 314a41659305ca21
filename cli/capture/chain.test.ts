import { expect, test } from 'vitest';
import { MAX_CASE_BYTES } from '../../harness/kernel/case.ts';
import { Chain } from './chain.ts';

function inputOf(variable, size) {
  const before = { getMappedRange: () => new ArrayBuffer(size), unmap() {} };
  return { variable, bound: { buffer: {}, offset: 0, before, readouts: 0 }, reads: true, writes: false };
}

test('a dispatch that would take a case past its limit is refused whole, and leaves room for a smaller one', () => {
  const chain = new Chain();
  chain.add([inputOf('weights', MAX_CASE_BYTES - 8)]);
  expect(() => chain.add([inputOf('a', 4), inputOf('b', 8)])).toThrow(/past a case's limit/);
  chain.add([inputOf('c', 8)]);
  expect(chain.buffers.map(({ name }) => name)).toEqual(['weights', 'c']);
});

import { expect, test, vi } from 'vitest';
import { splitPass } from './split-pass.ts';

test('dynamic offsets are taken from a heap as they were when set, without a walk through all of it', () => {
  const heap = Uint32Array.of(9, 256, 512, 9);
  heap[Symbol.iterator] = () => expect.unreachable('the whole heap is read');
  const real = { setPipeline() {}, setBindGroup: vi.fn(), dispatchWorkgroups() {}, end() {} };
  const pass = splitPass(
    () => real,
    (launch) => launch.run(),
  );
  pass.setBindGroup(0, 'group', heap, 1, 2);
  heap.fill(0);
  pass.dispatchWorkgroups(1);
  expect(real.setBindGroup.mock.calls).toEqual([[0, 'group', [256, 512]]]);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRun } from '../../cli/read-run.ts';

// These are results of format version 1 as a release wrote them, which every later release must open.
test('the hardware report opens whole', () => {
  const backends = ['dawn', 'wgpu-native', 'cuda', 'opencl'];
  const run = readRun(join(import.meta.dirname, 'h200.json.gz'));
  expect(run.backends.map(({ id, device }) => [id, device])).toEqual(
    backends.map((id) => [id, 'NVIDIA H200']),
  );
  expect(run.results).toHaveLength(15_555 * backends.length);
  expect(run.findings.map(({ title }) => title)).toContain('result of i32 negate');
});

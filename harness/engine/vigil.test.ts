import { expect, test } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { runJob } from './job.ts';
import { createTrial } from './trial.ts';
import { Vigil } from './vigil.ts';

const text =
  '@group(0) @binding(0) var<storage, read_write> a: u32; @compute @workgroup_size(1) fn f() { a = 1; }';
const plain = {
  id: 'plain',
  tags: [],
  buffers: [{ name: 'a', bytes: new Uint8Array(4) }],
  dispatches: [{ workgroups: [1, 1, 1], kernel: { language: 'wgsl', text } }],
};

test.each([
  [60_000, 'timeout'],
  [20_000, 'error'],
])(
  'a backend that needs 30 s is judged by the longest timeout that it has had: %i ms',
  async (longest, kind) => {
    const cpu = await realBackend('cpu');
    const run = async (job, limit) => (limit < 30_000 ? { kind: 'timeout', log: '' } : cpu.run(job, limit));
    const vigil = new Vigil({ id: 'slow', info: cpu.info, run }, () => [plain]);
    const job = runJob(createTrial(plain).subject, cpu.info);
    for (const limit of [longest, 10_000, 10_000]) await vigil.run(job, limit);
    expect((await vigil.run(job, 10_000)).kind).toBe(kind);
  },
);

test('a plain case that a dead backend lacks a feature for is no sign of life', async () => {
  const { info } = await realBackend('cpu');
  const run = async () => ({ kind: 'crash', log: '' });
  const kernel = { language: 'wgsl', text: `enable f16; ${text}` };
  const needy = { ...plain, dispatches: [{ workgroups: [1, 1, 1], kernel }] };
  const vigil = new Vigil({ id: 'dead', info: { ...info, features: [] }, run }, () => [needy, plain]);
  for (let i = 0; i < 5; i++) await vigil.run(runJob(createTrial(plain).subject, info), 10_000);
  expect(vigil.abandoned).toContain('however plain, ends in crash');
});

import { expect, test } from 'vitest';
import { judgeCase } from '../harness/engine/judge.ts';
import { createTrial } from '../harness/engine/trial.ts';
import { realBackend } from '../runners/testing/backends.ts';
import { inquire } from './inquiry.ts';
import { createCase } from './library/cases.ts';

const timeoutMs = 120_000;

test.each([true, false])('a finding tells whether a fresh worker passes it: %s', async (needsUse) => {
  const dawn = await realBackend('dawn');
  let isFresh = false;
  const backend = {
    id: 'dawn',
    info: dawn.info,
    close: async () => {
      isFresh = true;
    },
    run(job) {
      const source = job.modules[0].source.replace('77u', isFresh && needsUse ? '77u' : '78u');
      isFresh = false;
      return dawn.run({ ...job, modules: [{ language: 'wgsl', source }] }, timeoutMs);
    },
  };
  const subject = createCase({
    wgsl: `@group(0) @binding(0) var<storage, read_write> io: u32;
      @compute @workgroup_size(1) fn main() { io += 77u; }`,
    workgroups: [1],
    buffers: { io: { u32: [5] } },
  });
  const result = {
    case: 'case',
    backend: 'dawn',
    ...(await judgeCase(createTrial(subject), backend, timeoutMs)),
  };
  const request = { failures: [{ result, subject }], seed: 1, known: [], budget: 20 };
  const { findings } = await inquire(
    request,
    ['dawn'],
    { lend: (_id, work) => work(backend) },
    { timeoutMs },
  );
  const report = Buffer.from(findings[0].files.get('report.md')).toString();
  expect([findings[0].finding.status, report.includes('passed in a fresh worker')]).toEqual([
    'mismatch',
    needsUse,
  ]);
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { judgeCase } from '../harness/engine/judge.ts';
import { createTrial } from '../harness/engine/trial.ts';
import { realBackend } from '../runners/testing/backends.ts';
import { inquire } from './inquiry.ts';
import { createCase } from './library/cases.ts';

const timeoutMs = 120_000;

async function findingOn(backend) {
  const subject = createCase({
    wgsl: `@group(0) @binding(0) var<storage, read_write> io: u32;
      @compute @workgroup_size(1) fn main() { io += 77u; }`,
    workgroups: [1],
    buffers: { io: { u32: [5] } },
  });
  const result = {
    case: 'case',
    backend: backend.id,
    ...(await judgeCase(createTrial(subject), backend, timeoutMs)),
  };
  const request = { failures: [{ result, subject }], seed: 1, known: [], budget: 20 };
  const { findings } = await inquire(
    request,
    [backend.id],
    { lend: (_id, work) => work(backend) },
    { timeoutMs },
  );
  return findings[0];
}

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
  const { finding, files } = await findingOn(backend);
  const report = Buffer.from(files.get('report.md')).toString();
  expect([finding.status, report.includes('passed in a fresh worker')]).toEqual(['mismatch', needsUse]);
});

test('after a step of a reduction has hung, only its other steps get less than the whole timeout', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const cpu = await realBackend('cpu');
  const limits = [];
  const backend = {
    id: 'cpu',
    info: cpu.info,
    close: async () => {},
    run(job, limit) {
      if (limits.push(limit) === 3) return { kind: 'timeout', log: 'no answer' };
      const source = job.modules[0].source.replace('77u', '78u');
      return cpu.run({ ...job, modules: [{ language: 'wgsl', source }] }, timeoutMs);
    },
  };
  await findingOn(backend);
  expect(limits.filter((limit, place) => limit !== limits[place - 1])).toEqual([
    timeoutMs,
    10_000,
    timeoutMs,
  ]);
});

import { expect, test } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { judgeCase } from '../engine/judge.ts';
import { createTrial } from '../engine/trial.ts';
import { withSteadyDigest } from './garbage.ts';

function caseOf(body) {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: u32;
    var<workgroup> cell: u32;
    @compute @workgroup_size(1) fn main() { ${body} outp = cell + 1u; }`;
  return {
    id: 'case',
    tags: [],
    buffers: [{ name: 'outp', bytes: new Uint8Array(4) }],
    dispatches: [{ workgroups: [1, 1, 1], kernel: { language: 'wgsl', text } }],
  };
}

/** A backend whose result is off by `error`, and by `residue` more unless the kernel clears its memory. */
async function oracleWith(residue, error) {
  const cpu = await realBackend('cpu');
  const run = async (job, timeoutMs) => {
    const outcome = await cpu.run(job, timeoutMs);
    const isCleared = job.modules[0].source.includes('workgroupBarrier');
    outcome.allocations[0][0] += error + (isCleared ? 0 : residue);
    return outcome;
  };
  return (trial) => judgeCase(trial, { id: 'fake', info: cpu.info, run }, 60_000);
}

test.each([
  ['garbage that repeats', '', 7, 0, false],
  ['garbage beside another fault', '', 7, 2, false],
  ['another fault alone', '', 0, 2, true],
  ['garbage that a lost store leaves', 'cell = 3u;', 7, 0, false],
  ['another fault in a kernel that stores first', 'cell = 3u;', 0, 2, true],
])('of %s, the digest is held only if it is steady', async (_, body, residue, error, isSteady) => {
  const subject = caseOf(body);
  const oracle = await oracleWith(residue, error);
  const result = await oracle(createTrial(subject));
  expect(result).toMatchObject({ status: 'mismatch', digest: expect.any(String) });
  expect(await withSteadyDigest({ result, subject: () => subject }, oracle)).toMatchObject({
    status: 'mismatch',
    digest: isSteady ? result.digest : undefined,
  });
});

test.each([
  ['rests on an array of bool', /array<bool/, false],
  ['is just beside one', /flags/, true],
])('of a fault that %s, the digest is held only if it is steady', async (_, trigger, isSteady) => {
  const subject = caseOf('flags[1] = true; cell = u32(flags[1]);');
  subject.dispatches[0].kernel.text += 'var<workgroup> flags: array<bool, 2>;';
  const [right, wrong] = [await oracleWith(0, 0), await oracleWith(0, 2)];
  const oracle = (trial) => (trigger.test(trial.subject.dispatches[0].kernel.text) ? wrong : right)(trial);
  const result = await oracle(createTrial(subject));
  expect(await withSteadyDigest({ result, subject: () => subject }, oracle)).toMatchObject({
    status: 'mismatch',
    digest: isSteady ? result.digest : undefined,
  });
});

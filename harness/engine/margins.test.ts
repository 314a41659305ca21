import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { caseOf, floats } from '../reference/testing/kernels.ts';
import { judgeCase } from './judge.ts';
import { createTrial } from './trial.ts';

const COPY = `@group(0) @binding(0) var<storage> inp: array<f32>; @group(0) @binding(1) var<storage, read_write> outp: array<f32>;
  @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { if i < 3 { outp[i] = inp[i]; } }`;

it.each([
  ['i < 3', { status: 'pass', checked: 3 }],
  ['i <= 3', { status: 'mismatch', differences: [{ name: 'outp, bytes 12 to 15' }] }],
])('a hand-written copy with the guard %s', async (guard, verdict) => {
  const text = `kernel void entry(global float *inp, global float *outp) { int i = get_global_id(0); if (${guard}) outp[i] = inp[i]; }`;
  const version = {
    source: { language: 'opencl', text },
    entryPoint: 'entry',
    arguments: [{ buffer: 'inp' }, { buffer: 'outp' }],
  };
  const subject = caseOf(COPY, { inp: floats([1, 2, 3]), outp: floats([0, 0, 0]) }, [{ native: [version] }]);
  expect(await judgeCase(createTrial(subject), await realBackend('opencl'), 120_000)).toMatchObject(verdict);
});

import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { caseOf, floats } from '../reference/testing/kernels.ts';
import { judgeCase } from './judge.ts';
import { jobWithMargins } from './margins.ts';
import { createTrial } from './trial.ts';

const COPY = `@group(0) @binding(0) var<storage> inp: array<f32>; @group(0) @binding(1) var<storage, read_write> outp: array<f32>;
  @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { if i < 3 { outp[i] = inp[i]; } }`;

const SOURCES = {
  opencl: (body) =>
    `kernel void entry(global float *inp, global float *outp) { int i = get_global_id(0); ${body} }`,
  cuda: (body) =>
    `extern "C" __global__ void entry(float *inp, float *outp) { int i = threadIdx.x; ${body} }`,
};
const OVERRUN = { name: 'outp, bytes 12 to 15' };
const UNDERRUN = { name: 'outp, bytes -4 to -1' };
const SHIFTED = 'outp[i - 1] = i ? inp[i - 1] : 0;';

it.each([
  ['opencl', 'if (i < 3) outp[i] = inp[i];', { status: 'pass', checked: 3 }],
  ['opencl', 'outp[i] = inp[i];', { status: 'mismatch', differences: [OVERRUN] }],
  ['opencl', 'outp[i] = i ? inp[i] : 9;', { wrong: 2, differences: [OVERRUN, { name: 'outp[0]' }] }],
  ['cuda-host', 'outp[i] = inp[i];', { status: 'mismatch', differences: [OVERRUN] }],
  ['opencl', SHIFTED, { status: 'mismatch', differences: [UNDERRUN] }],
  ['cuda-host', SHIFTED, { status: 'mismatch', differences: [UNDERRUN] }],
  ['cuda-host', 'if (i < 3) outp[i] = inp[i] + (i ? 0 : inp[-1]);', { differences: [{ name: 'outp[0]' }] }],
])('on %s, a hand-written %s', async (id, body, verdict) => {
  const backend = await realBackend(id);
  const [language] = backend.info.languages;
  const source = { language, text: SOURCES[language](body) };
  const version = { source, entryPoint: 'entry', arguments: [{ buffer: 'inp' }, { buffer: 'outp' }] };
  const subject = caseOf(COPY, { inp: floats([1, 2, 3]), outp: floats([0, 0, 0]) }, [{ native: [version] }]);
  expect(await judgeCase(createTrial(subject), backend, 120_000)).toMatchObject(verdict);
});

it.each([
  ['global', [4108, 4108], 4096, true],
  ['constant', [12, 4108], 4096, true],
  ['global', [4108, 4108], 0, false],
])(
  'with a %s input, the arguments have %j bytes, from %i if software is %s',
  async (space, sizes, offset, software) => {
    const source = { language: 'opencl', text: SOURCES.opencl('').replace('global', space) };
    const version = { source, entryPoint: 'entry', arguments: [{ buffer: 'inp' }, { buffer: 'outp' }] };
    const subject = caseOf(COPY, { inp: floats([1, 2, 3]), outp: floats([0, 0, 0]) }, [
      { native: [version] },
    ]);
    const job = jobWithMargins(createTrial(subject).subject, {
      ...(await realBackend('opencl')).info,
      software,
    });
    expect(job.dispatches[0].arguments).toMatchObject(sizes.map((size) => ({ size, offset })));
  },
);

import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { oclgrind } from '../lower/testing/oclgrind.ts';
import { caseOf, floats, words } from '../reference/testing/kernels.ts';
import { evaluateAnchored } from './anchor.ts';
import { judgeCase } from './judge.ts';
import { createTrial } from './trial.ts';

async function verdictOn(id, wgsl, buffers, text, more = {}) {
  const backend = await (id === 'oclgrind' ? oclgrind() : realBackend(id));
  const source = { language: backend.info.languages[0], text };
  const args = Object.keys(buffers).map((buffer) => ({ buffer }));
  const native = [{ source, entryPoint: 'entry', arguments: args, ...more }];
  return judgeCase(createTrial(caseOf(wgsl, buffers, [{ native }])), backend, 120_000);
}

const BARRIER_MISSING = { status: 'mismatch', notes: [expect.stringContaining('is a barrier missing?')] };

it.each([
  [0, '__syncthreads();', { status: 'pass', checked: 40 }],
  [0, '', BARRIER_MISSING],
  [0, '__syncwarp(__activemask());', BARRIER_MISSING],
  [39, '', { status: 'mismatch' }],
])('an emulation judges a value that invocation %i shares through "%s"', async (writer, barrier, verdict) => {
  const wgsl = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>;
    @compute @workgroup_size(40) fn main(@builtin(local_invocation_index) i: u32) { outp[i] = 7; }`;
  const cuda = `extern "C" __global__ void entry(float *outp) {
    __shared__ float x; if (threadIdx.x == ${writer}) x = 7; ${barrier} outp[threadIdx.x] = x; }`;
  expect(await verdictOn('cuda-host', wgsl, { outp: floats(Array(40).fill(0)) }, cuda)).toMatchObject(
    verdict,
  );
});

const SEVENS = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>;
  @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { outp[i] = 7; }`;

it.each([
  [
    'a race into a cast',
    '__shared__ float x; if (i == 0) x = 7; outp[i] = unsigned(x * 1e9f / 4) / 25e7f;',
    'is a barrier',
  ],
  ['a race into a limit', '__shared__ int n; if (i == 0) n = 4; if (i < n) outp[i] = 7;', 'is a barrier'],
  ['shared garbage in a maximum', '__shared__ float x; outp[i] = fmaxf(x, 7);', 'other garbage'],
  ['private garbage in a maximum', 'float x; outp[i] = fmaxf(x, 7);', 'other garbage'],
  [
    'garbage in an atomic maximum',
    '__shared__ int x; atomicMax(&x, 7); __syncthreads(); outp[i] = x;',
    'other garbage',
  ],
])('a further run shows %s', async (_, body, hint) => {
  const cuda = `extern "C" __global__ void entry(float *outp) { const int i = threadIdx.x; ${body} }`;
  const verdict = await verdictOn('cuda-host', SEVENS, { outp: floats([0, 0, 0, 0]) }, cuda);
  expect(verdict).toMatchObject({ status: 'mismatch', notes: [expect.stringContaining(hint)] });
});

it.each([
  ['x[i] = 1; barrier(CLK_LOCAL_MEM_FENCE);', 'pass', undefined],
  [
    'x[i] = 0; barrier(CLK_LOCAL_MEM_FENCE); for (int k = 0; k < 99; k++) if (i >= x[k % 4] % 1) atomic_max(x + k % 4, i);',
    'pass',
    undefined,
  ],
  ['x[i + 1] = 1;', 'crash', 'Invalid write'],
  ['x[0] = i;', 'crash', 'Write-write data race'],
  ['if (i < 2) barrier(CLK_LOCAL_MEM_FENCE);', 'crash', 'Work-group divergence'],
])('heeds what Oclgrind reports of %s', async (body, status, message) => {
  const opencl = `kernel void entry(global float *outp) { local int x[4]; int i = get_local_id(0); outp[i] = 7; ${body} }`;
  expect(await verdictOn('oclgrind', SEVENS, { outp: floats([0, 0, 0, 0]) }, opencl)).toMatchObject({
    status,
    ...(message && { message: expect.stringMatching(`^${message}`) }),
  });
});

it.each([
  ['outp[3] = 9;', false, { status: 'mismatch', notes: [expect.stringContaining('"writesPadding"')] }],
  ['outp[3] = 9;', true, { status: 'pass', checked: 3 }],
  ['outp[3] = outp[4] = 9;', true, { wrong: 1, differences: [{ name: 'outp[1].x' }] }],
  ['inp[3] = 9;', true, { status: 'mismatch' }],
])('a hand-written %s with writesPadding %s', async (store, writesPadding, verdict) => {
  const wgsl = `@group(0) @binding(0) var<storage> inp: vec3f;
    @group(0) @binding(1) var<storage, read_write> outp: array<vec3f>;
    @compute @workgroup_size(1) fn main() { outp[0] = inp; }`;
  const opencl = `kernel void entry(global float *inp, global float *outp) { vstore3(vload3(0, inp), 0, outp); ${store} }`;
  const buffers = { inp: floats([1, 2, 3, 0]), outp: floats(Array(8).fill(0)) };
  expect(await verdictOn('opencl', wgsl, buffers, opencl, { writesPadding })).toMatchObject(verdict);
});

it('allows padding to change where these inputs make the WGSL store nothing', async () => {
  const wgsl = `@group(0) @binding(0) var<storage, read_write> outp: vec3f;
    @compute @workgroup_size(1) fn main() { if outp.x > 0 { outp = vec3f(); } }`;
  const opencl = 'kernel void entry(global float *outp) { outp[3] = 9; }';
  const verdict = await verdictOn('opencl', wgsl, { outp: floats([0, 0, 0, 0]) }, opencl, {
    writesPadding: true,
  });
  expect(verdict.status).toBe('undetermined');
});

it.each([
  ['atomicExch(outp, 7)', 'pass', 'does not end'],
  ['*outp = 7', 'timeout', 'is a barrier missing?'],
])(
  'excuses a run that does not end in the other order only if it may spin: %s',
  async (store, status, note) => {
    const real = await realBackend('cuda-host');
    const run = (job, limit) => (job.reversed ? { kind: 'timeout', log: '' } : real.run(job, limit));
    const wgsl =
      '@group(0) @binding(0) var<storage, read_write> outp: f32; @compute @workgroup_size(1) fn main() { outp = 7; }';
    const source = { language: 'cuda', text: `extern "C" __global__ void entry(float *outp) { ${store}; }` };
    const native = [{ source, entryPoint: 'entry', arguments: [{ buffer: 'outp' }] }];
    const trial = createTrial(caseOf(wgsl, { outp: floats([0]) }, [{ native }]));
    expect(await judgeCase(trial, { info: real.info, run }, 120_000)).toMatchObject({
      status,
      notes: [expect.stringContaining(note)],
    });
  },
);

it('takes no emulation for an anchor that disagrees with itself', async () => {
  const native = Object.entries({
    cuda: 'extern "C" __global__ void entry(float *outp) { __shared__ float x; if (threadIdx.x == 0) x = 7; outp[threadIdx.x] = x; }',
    opencl: 'kernel void entry(global float *outp) { outp[get_global_id(0)] = 7; }',
  }).map(([language, text]) => ({
    source: { language, text },
    entryPoint: 'entry',
    arguments: [{ buffer: 'outp' }],
    workgroupSize: [2, 1, 1],
  }));
  const outp = { bytes: floats([0, 0]), element: 'f32', tolerance: { abs: 0.1 } };
  const subject = caseOf('', { outp }, [{ kernel: undefined, native }]);
  const backends = await Promise.all(['cuda-host', 'opencl'].map((id) => realBackend(id)));
  const { results } = await evaluateAnchored(subject, backends, 120_000);
  expect(results.map(({ backend, status }) => `${backend} ${status}`)).toEqual([
    'opencl undetermined',
    'cuda-host drift',
  ]);
});

it.each([{ expect: floats([7]) }, { tolerance: { abs: 0.1 } }])(
  'shows garbage in a maximum where there is no WGSL, by %o',
  async (held) => {
    const text = 'extern "C" __global__ void entry(float *outp) { __shared__ float x; *outp = fmaxf(x, 7); }';
    const native = [
      { language: 'cuda', text },
      { language: 'opencl', text: 'kernel void entry(global float *outp) { *outp = 7; }' },
    ].map((source) => ({
      source,
      entryPoint: 'entry',
      arguments: [{ buffer: 'outp' }],
      workgroupSize: [1, 1, 1],
    }));
    const subject = caseOf('', { outp: { bytes: floats([0]), element: 'f32', ...held } }, [
      { kernel: undefined, native },
    ]);
    const backends = await Promise.all(['cuda-host', 'opencl'].map((id) => realBackend(id)));
    const { results } = await evaluateAnchored(subject, backends, 120_000);
    expect(results.find(({ backend }) => backend === 'cuda-host')).toMatchObject({
      status: held.expect ? 'mismatch' : 'drift',
      notes: expect.arrayContaining([expect.stringContaining('other garbage')]),
    });
  },
);

it.each([
  ['mismatch', undefined],
  ['drift', { abs: 0 }],
])('gives %s against an `expect` that looks like garbage', async (status, tolerance) => {
  const text = 'extern "C" __global__ void entry(int *outp) { __shared__ int x; *outp = 0xcd + (x > 0); }';
  const native = [
    {
      source: { language: 'cuda', text },
      entryPoint: 'entry',
      arguments: [{ buffer: 'outp' }],
      workgroupSize: [1, 1, 1],
    },
  ];
  const subject = caseOf('', { outp: { bytes: words([0]), expect: words([0xcd]), tolerance } }, [
    { kernel: undefined, native },
  ]);
  expect(await judgeCase(createTrial(subject), await realBackend('cuda-host'), 120_000)).toMatchObject({
    status,
    notes: [expect.stringContaining('other garbage')],
  });
});

it('holds emulations to one another although garbage reaches their output', async () => {
  const text =
    'extern "C" __global__ void entry(float *outp) { __shared__ struct { float t; bool found; } x; x.t = 7; x.found = true; memcpy(outp, &x, 8); }';
  const native = [
    {
      source: { language: 'cuda', text },
      entryPoint: 'entry',
      arguments: [{ buffer: 'outp' }],
      workgroupSize: [1, 1, 1],
    },
  ];
  const outp = { bytes: floats([0, 0]), element: 'f32', tolerance: { abs: 0.1 } };
  const backend = await realBackend('cuda-host');
  const twin = { id: 'twin', info: backend.info, run: (job, limit) => backend.run(job, limit) };
  const subject = caseOf('', { outp }, [{ kernel: undefined, native }]);
  const { results } = await evaluateAnchored(subject, [backend, twin], 120_000);
  expect(results[1]).toMatchObject({ status: 'pass', checked: 2 });
});

it.each([
  ['', 0],
  ['inp[0] = 1;', 2],
])('counts a buffer of a kernel with no reference only if it changes: %j', async (store, undetermined) => {
  const source = {
    language: 'opencl',
    text: `kernel void entry(global float *inp, global float *outp) { *outp = inp[1]; ${store} }`,
  };
  const native = [
    {
      source,
      entryPoint: 'entry',
      arguments: [{ buffer: 'inp' }, { buffer: 'outp' }],
      workgroupSize: [1, 1, 1],
    },
  ];
  const buffers = [
    { name: 'inp', bytes: floats([0, 7]) },
    { name: 'outp', bytes: floats([0]), expect: floats([7]) },
  ];
  const trial = createTrial({
    id: 'case',
    tags: [],
    buffers,
    dispatches: [{ workgroups: [1, 1, 1], native }],
  });
  expect(await judgeCase(trial, await realBackend('opencl'), 120_000)).toMatchObject({
    status: 'pass',
    checked: 1,
    undetermined,
  });
});

it('an emulation runs the halves of a warp in both orders after each has waited for itself', async () => {
  const wgsl = `@group(0) @binding(0) var<storage, read_write> outp: f32; @compute @workgroup_size(32)
    fn main(@builtin(local_invocation_index) i: u32) { if i == 16 { outp = 7; } }`;
  const cuda = `extern "C" __global__ void entry(float *outp) { __shared__ float x;
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000); if (threadIdx.x == 0) x = 7; if (threadIdx.x == 16) *outp = x; }`;
  expect(await verdictOn('cuda-host', wgsl, { outp: floats([0]) }, cuda)).toMatchObject(BARRIER_MISSING);
});

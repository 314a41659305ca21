import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { caseOf, floats } from '../reference/testing/kernels.ts';
import { evaluateAnchored } from './anchor.ts';

const kernel = (body) => `@group(0) @binding(0) var<storage, read_write> v: array<f32>;
  @group(0) @binding(1) var<storage, read_write> outp: array<f32>; var<workgroup> n: atomic<u32>;
  @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;

const source = { language: 'wgsl', text: kernel('v[i] = f32(i + 1);') };
const slot = { group: 0, binding: 0, usage: 'read_write' };
const opaque = { source, entryPoint: 'main', arguments: [{ buffer: 'v', slot }], workgroupSize: [2, 1, 1] };
const tolerant = (length) => ({
  bytes: floats(Array(length).fill(0)),
  element: 'f32',
  tolerance: { abs: 0.1 },
});

it.each([
  ['if v[i] > 0 { outp[i] = v[i]; }', floats([1, 2])],
  ['if v[i] > 0 { outp[atomicAdd(&n, 1)] = v[i]; }', undefined],
])('after an opaque kernel, %s is anchored only if its order is fixed', async (body, anchor) => {
  const buffers = { v: floats([0, 0]), outp: tolerant(2) };
  const subject = caseOf(kernel(body), buffers, [{ kernel: undefined, native: [opaque] }, {}]);
  const { anchored, results } = await evaluateAnchored(subject, [await realBackend('dawn')], 120_000);
  const expected = anchored?.buffers[1].expect;
  expect([expected && Uint8Array.from(expected), results[0].status]).toEqual([anchor, 'undetermined']);
});

const statusesOf = ({ results }) => results.map(({ backend, status }) => `${backend} ${status}`);

it('gives the anchor the same output as a backend that agrees with it', async () => {
  const dawn = await realBackend('dawn');
  const subject = caseOf('', { v: tolerant(4) }, [{ kernel: undefined, native: [opaque] }]);
  const outputsWith = async (...values) => {
    const run = async () => ({ kind: 'done', allocations: [floats(values)] });
    const { results } = await evaluateAnchored(
      subject,
      [dawn, { id: 'other', info: dawn.info, run }],
      120_000,
    );
    return new Set(results.map(({ output }) => output)).size;
  };
  expect([await outputsWith(1, 2, 0, 0), await outputsWith(1, 2.01, 0, 0)]).toEqual([1, 2]);
});

it('holds no backend to an output that the twin lacks', async () => {
  const dawn = await realBackend('dawn');
  const run = async () => ({ kind: 'done', allocations: [floats([0, 0])] });
  const twin = { id: 'twin', info: dawn.info, lacks: ['v'], run };
  const subject = caseOf('', { v: tolerant(2) }, [{ kernel: undefined, native: [opaque] }]);
  const evaluation = await evaluateAnchored(subject, [twin, dawn], 120_000);
  expect(statusesOf(evaluation)).toEqual(['twin undetermined', 'dawn undetermined']);
  expect(evaluation.results[0].notes[0]).toContain('does not name v');
});

it('holds no backend to the padding that the anchor may write', async () => {
  const version = (text, ...buffers) => ({
    source: { language: 'opencl', text },
    entryPoint: 'entry',
    arguments: buffers.map((buffer) => ({ buffer })),
    workgroupSize: [2, 1, 1],
    writesPadding: true,
  });
  const first = version(
    'kernel void entry(global float *v) { v[get_global_id(0)] = get_global_id(0) + 1; }',
    'v',
  );
  const second = version(
    'kernel void entry(global float *v, global float4 *o) { o[get_global_id(0)] = v[get_global_id(0)]; }',
    'v',
    'outp',
  );
  const text = kernel('outp[i] = vec3(v[i]);').replace('outp: array<f32>', 'outp: array<vec3f>');
  const subject = caseOf(text, { v: floats([0, 0]), outp: tolerant(8) }, [
    { kernel: undefined, native: [opaque, first] },
    { native: [second] },
  ]);
  const backends = await Promise.all(['opencl', 'dawn'].map((id) => realBackend(id)));
  expect(statusesOf(await evaluateAnchored(subject, backends, 120_000))).toEqual([
    'opencl undetermined',
    'dawn pass',
  ]);
});

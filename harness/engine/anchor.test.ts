import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { caseOf, floats } from '../reference/testing/kernels.ts';
import { evaluateAnchored } from './anchor.ts';

const kernel = (body) => `@group(0) @binding(0) var<storage, read_write> v: array<f32>;
  @group(0) @binding(1) var<storage, read_write> outp: array<f32>; var<workgroup> n: atomic<u32>;
  @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;

it.each([
  ['if v[i] > 0 { outp[i] = v[i]; }', floats([1, 2])],
  ['if v[i] > 0 { outp[atomicAdd(&n, 1)] = v[i]; }', undefined],
])('after an opaque kernel, %s is anchored only if its order is fixed', async (body, anchor) => {
  const source = { language: 'wgsl', text: kernel('v[i] = f32(i + 1);') };
  const slot = { group: 0, binding: 0, usage: 'read_write' };
  const opaque = { source, entryPoint: 'main', arguments: [{ buffer: 'v', slot }], workgroupSize: [2, 1, 1] };
  const buffers = { v: floats([0, 0]), outp: { bytes: floats([0, 0]), tolerance: { abs: 0.1 } } };
  const subject = caseOf(kernel(body), buffers, [{ kernel: undefined, native: [opaque] }, {}]);
  const { anchored, results } = await evaluateAnchored(subject, [await realBackend('dawn')], 120_000);
  const expected = anchored?.buffers[1].expect;
  expect([expected && Uint8Array.from(expected), results[0].status]).toEqual([anchor, 'undetermined']);
});

import { expect, it } from 'vitest';
import { InputError, NotSupportedError } from '../kernel/errors.ts';
import { lower } from './lower.ts';
import { bodyOf, kernelOf, sourceOf } from './testing/text.ts';

it("keeps MSL's own matrices out of workgroup memory", () => {
  const kernel = kernelOf(`struct Pair { count: u32, turns: array<mat2x2f, 2> }
    var<workgroup> pair: Pair;
    @group(0) @binding(0) var<storage, read_write> outp: Pair;
    @compute @workgroup_size(1) fn main() { outp = pair; }`);
  const { source } = lower(kernel, 'msl');
  expect(source).toContain('threadgroup Pair_shared pair;');
  const members = [...source.matchAll(/struct \w+_shared \{([^}]*)\}/g)].map(([, body]) => body);
  expect(members).toHaveLength(3);
  expect(members.join()).not.toContain('float2x2');
});

it('takes the buffers by group and binding, then the lengths', () => {
  const kernel = kernelOf(`
    @group(1) @binding(0) var<storage, read_write> c: array<u32>;
    @group(0) @binding(7) var<uniform> b: u32;
    @group(0) @binding(2) var<storage> a: array<u32>;
    @group(0) @binding(0) var<storage> unused: array<u32>;
    @compute @workgroup_size(2, 3) fn main(@builtin(workgroup_id) id: vec3u) { c[id.x] = a[b]; }`);
  const lowered = lower(kernel, 'msl', 'gather');
  expect(lowered.arguments.map(({ kind, resource }) => `${kind} ${resource.symbol.name}`)).toEqual([
    'buffer a',
    'buffer b',
    'buffer c',
    'length a',
    'length c',
  ]);
  expect(lowered.source).toBe(`#include <metal_stdlib>
using namespace metal;

[[max_total_threads_per_threadgroup(6)]]
kernel void gather(
    const device uint *a [[buffer(0)]],
    constant uint *b [[buffer(1)]],
    device uint *c [[buffer(2)]],
    constant uint &a_length [[buffer(3)]],
    constant uint &c_length [[buffer(4)]],
    uint3 id [[threadgroup_position_in_grid]]) {
  c[min(id.x, c_length - 1u)] = a[min(*b, a_length - 1u)];
}
`);
});

it('passes module variables only to the functions that reach them', () => {
  const source = sourceOf(
    'outer(); other();',
    'var<private> n: u32; fn inner() { n++; } fn outer() { inner(); } fn other() {}',
  );
  expect(source.match(/^static .*/gm)).toEqual([
    'static void fn_inner(uint *n) {',
    'static void fn_outer(uint *n) {',
    'static void fn_other() {',
  ]);
});

it('shares out the clearing of workgroup memory', () => {
  expect(bodyOf('w[1] = 2;', 'var<workgroup> w: array<u32, 9>;', 'msl')).toBe(`threadgroup array9_u32 w;
for (uint i = local_index; i < 9u; i = i + 4u) {
  w.e[i] = 0u;
}
threadgroup_barrier(mem_flags::mem_threadgroup);
w.e[1] = 2u;`);
});

it('renames only what would clash', () => {
  const body = 'let sin = 1f; let rint = round(sin); let kernel = rint; let NAN = kernel; let é = NAN;';
  expect(bodyOf(body).match(/\w+(?= =)/g)).toEqual(['sin', 'rint_', 'kernel_', 'NAN_', 'u00e9']);
});

it.each([
  'step',
  'sin',
  '',
  'a b',
  'x(){}//',
  'main',
  'kernel',
  '__x',
  'rint',
  'sinf',
  'erfinv',
  'mul24',
  'vload4',
  'get_sub_group_id',
  'as_uint2',
  'native_exp2',
  'std',
])('refuses %j as the name of the kernel', (name) => {
  const kernel = kernelOf('@compute @workgroup_size(1) fn main() { var x = 1f; x = round(x); }');
  expect(() => lower(kernel, 'opencl', name)).toThrow(InputError);
});

const manyBuffers = Array.from(
  { length: 16 },
  (_, i) => `@group(0) @binding(${i}) var<storage> b${i}: array<u32>;`,
);

it.each([
  ['opencl', 'enable subgroups;', '_ = subgroupAdd(1);', /^2:\d+: OpenCL C 1.2 has no subgroupAdd/],
  [
    'cuda',
    'enable subgroups; diagnostic(off, subgroup_uniformity);',
    '_ = subgroupAdd(1);',
    /uniform control flow/,
  ],
  ['msl', manyBuffers.join(''), manyBuffers.map((_, i) => `_ = b${i}[0];`).join(''), /takes 31 .* has 32/],
])('says what %s lacks', (target, declarations, body, message) => {
  expect(() => sourceOf(body, declarations, target)).toThrow(NotSupportedError);
  expect(() => sourceOf(body, declarations, target)).toThrow(message);
});

it('gives OpenCL no constant struct literal, and no index into a returned one', () => {
  expect(bodyOf('var i = 1u; i = array(4u, 5u)[i];')).toContain(
    'element_array2_u32(make_array2_u32(4u, 5u), ',
  );
});

import { expect, test } from 'vitest';
import { compile } from '../wgsl/compile.ts';
import { validate } from '../wgsl/validate.ts';
import { suspicionsOf } from './suspicions.ts';

const suspicions = (body, parameters = '') =>
  suspicionsOf(
    compile(`override k = 1u; override j = 1i; struct S { a: u32, b: f32 } fn take(s: S, m: mat2x2f) {}
      @compute @workgroup_size(1) fn main(${parameters}) { var x = 3i; ${body} }`),
  );

test.each([
  ['zero value as a part of a vector', '_ = vec3(vec2<u32>(), 1u);', 'vec3(vec2<u32>(0u, 0u), 1u)'],
  [
    'zero value as a part of a vector',
    'const z = vec2(u32()); _ = vec3(z, 1u);',
    'vec3(vec2<u32>(0u, 0u), 1u)',
  ],
  ['nested vector in a folded abs', '_ = abs(vec4(vec2(k), vec2(2u, 3u)));', 'abs(vec4<u32>(k, k, 2u, 3u))'],
  ['nested vector in a folded abs', 'const v = vec3(vec2u(), 1u); _ = abs(v);', 'abs(vec3<u32>(0u, 0u, 1u))'],
  ['abstract matrix as an operand', '_ = transpose(mat2x2(1.0, 2, 3, 4));', 'transpose(mat2x2<f32>(mat2x2('],
  ['constant matrix arithmetic', '_ = mat2x2f(1, 2, 3, 4) * vec2f(1);', '_ = vec2<f32>(4.0f, 6.0f)'],
  ['index in an override-expression', '_ = vec2(k)[1];', '[1 + i32(opaque_zero)]'],
  [
    'composite variable as an argument',
    'var s: S; var m: mat2x2f; take(s, m);',
    'take(S(s.a, s.b), mat2x2<f32>(m[0',
  ],
  ['result of i32 sign', '_ = ~sign(x);', '~(sign(x) + i32(opaque_zero))'],
])('%s: %s', (name, body, rewritten) => {
  expect(validate(suspicions(body).get(name)()).text).toContain(rewritten);
});

test.each([
  ['vectors that are flat', '_ = abs(vec2(1.0, 2.0));'],
  ['a nested vector at run time', '_ = abs(vec3(vec2(f32(x)), 1.0));'],
  ['a signed override as an index', '_ = vec2(1.0, 2.0)[j];'],
  ['values as arguments', 'let s = S(1, 2); take(s, mat2x2f(1, 2, 3, 4));'],
  ['a result in a loop', 'for (; x < 9; x++) { _ = ~sign(x); }'],
])('%s raise no suspicion', (_, body) => {
  expect([...suspicions(body).keys()]).toEqual([]);
});

test('the innermost result is suspected first', () => {
  expect([...suspicions('_ = ~sign(x);').keys()]).toEqual(['result of i32 sign', 'result of i32 complement']);
});

test('a second rewrite shares the zero of the first, and both the built-in value that the kernel has', () => {
  const first = validate(
    suspicions('_ = ~sign(x);', '@builtin(num_workgroups) n: vec3u').get('result of i32 sign')(),
  );
  const { text } = validate(suspicionsOf(first.module).get('result of i32 complement')());
  expect(text.match(/var<private>|@builtin|opaque_zero = n\.z/g)).toHaveLength(3);
});

test('an argument whose index has an effect is not evaluated member by member', () => {
  const module = compile(`struct S { a: u32, b: u32 } fn take(s: S) {}
    @group(0) @binding(0) var<storage, read_write> next: atomic<u32>;
    @compute @workgroup_size(1) fn main() { var all: array<S, 2>; take(all[atomicAdd(&next, 1u)]); }`);
  expect([...suspicionsOf(module).keys()]).toEqual([]);
});

import { expect, it } from 'vitest';
import { parameterSources, withHostStorage, withoutComments } from './msl.ts';

it.each([
  ['threadgroup float tile[N * N];', 'thread_local float tile[N * N];'],
  ['threadgroup array<array<int, 2>, N * N> t;', 'thread_local array<array<int, 2>, N * N> t;'],
  [
    'threadgroup __attribute__((aligned(4 * 4))) uint s[8];',
    'thread_local __attribute__((aligned(4 * 4))) uint s[8];',
  ],
  ['const constant uint &n, constant float const *p', ' constant uint &n, constant float  *p'],
])('rewrites `%s`', (source, rewritten) => {
  expect(withHostStorage(source)).toBe(rewritten);
});

it.each([
  'void f(threadgroup array<uint, 4> *t, array<int, 2> b) { g(); }',
  'threadgroup float (&row)[4] = tile[1];',
  'constant float *const p = q;',
])('leaves `%s` alone', (source) => {
  expect(withHostStorage(source)).toBe(source);
});

it('does not guess what a macro for threadgroup is used on', () => {
  expect(() => withHostStorage('#define SHARED threadgroup\nvoid f(SHARED uint *p);')).toThrow(
    'cannot follow a macro',
  );
});

it("reads the attributes of one kernel's parameters", () => {
  const source = withoutComments(`
    kernel void other(device int *z [[buffer(7)]]) {}
    // kernel void entry() {}
    [[kernel]] void entry(device array<int, 2> *a, /* b, c */ constant uint &n [[ buffer(0) ]],
                          device int *d, uint3 id [[thread_position_in_grid]]) {}`);
  expect(parameterSources(source, 'entry')).toEqual([
    'buffer(1)',
    'buffer(0)',
    'buffer(2)',
    'thread_position_in_grid()',
  ]);
  expect(() => parameterSources(source, 'missing')).toThrow('no kernel function named missing');
});

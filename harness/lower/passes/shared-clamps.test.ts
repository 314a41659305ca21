import { expect, it } from 'vitest';
import { bodyOf } from '../testing/text.ts';

const BUFFERS = `
  @group(0) @binding(0) var<storage, read_write> a: array<u32>;
  @group(0) @binding(1) var<storage, read_write> b: array<u32, 8>;`;

it('clamps a much used index once for each limit', () => {
  const body =
    'let i = a[0]; a[i] = a[i] + b[i] + b[i]; if a[i] > b[i] { let i_in_a = 1u; a[i] = b[i] + i_in_a; }';
  expect(bodyOf(body, BUFFERS)).toBe(`const uint i = a[0];
const uint i_in_a = min(i, a_length - 1u);
const uint i_below_8 = min(i, 7u);
a[i_in_a] = a[i_in_a] + b->e[i_below_8] + b->e[i_below_8];
if (a[i_in_a] > b->e[i_below_8]) {
  const uint i_in_a_2 = 1u;
  a[i_in_a] = b->e[i_below_8] + i_in_a_2;
}`);
});

it.each([
  ['that can change', 'var i = a[0]; a[i] = a[i]; i++; a[i] = a[i];'],
  ['that is declared again', 'let i = a[0]; a[i] = a[i]; { let i = a[0]; a[i] = a[i]; }'],
])('clamps an index %s at each use', (_, body) => {
  expect(bodyOf(body, BUFFERS).match(/a\[min\(i/g)).toHaveLength(4);
});

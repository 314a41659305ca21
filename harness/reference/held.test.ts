import { expect, it } from 'vitest';
import { isHeldWhole } from './held.ts';
import { caseOf, words } from './testing/kernels.ts';

it.each([
  ['f32', { rel: 0.001 }, true],
  ['u32', { rel: 0.001 }, false],
  ['u32', { abs: 1 }, false],
  ['u32', { abs: 0.5 }, true],
])('for a float beside a %s, %j may stand in for bounds: %s', (type, tolerance, held) => {
  const text = `struct S { x: f32, id: ${type} } @group(0) @binding(0) var<storage, read_write> outp: S;
    @compute @workgroup_size(1) fn main() { outp.x *= 2; outp.id = 7; }`;
  const subject = caseOf(text, { outp: { bytes: words([0, 0]), tolerance } });
  expect(isHeldWhole(subject, subject.dispatches[0])).toBe(held);
});

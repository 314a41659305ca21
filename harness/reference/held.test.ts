import { expect, it } from 'vitest';
import { isHeldWhole } from './held.ts';
import { caseOf, words } from './testing/kernels.ts';

it.each([
  ['f32', true],
  ['u32', false],
])('a tolerance may stand in for the bounds of a float with a %s beside it: %s', (type, held) => {
  const text = `struct S { x: f32, id: ${type} } @group(0) @binding(0) var<storage, read_write> outp: S;
    @compute @workgroup_size(1) fn main() { outp.x *= 2; outp.id = 7; }`;
  const subject = caseOf(text, { outp: { bytes: words([0, 0]), tolerance: { rel: 0.001 } } });
  expect(isHeldWhole(subject, subject.dispatches[0])).toBe(held);
});

import { expect, it } from 'vitest';
import { predict } from './predict.ts';
import { caseOf, floats, words } from './testing/kernels.ts';
import { unheldNotes } from './unheld.ts';

const TURNS = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>; var<workgroup> next: atomic<u32>;
  @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { outp[i] = f32(atomicAdd(&next, 1)); }`;

function notesOn(actual, outp, defaultTolerance) {
  const subject = caseOf(TURNS, { outp: { bytes: floats([9, 9]), ...outp } }, [{}], { defaultTolerance });
  return unheldNotes(subject, predict(subject), [floats(actual)]);
}

it('says where a stated tolerance is missed by values that it does not hold', () => {
  const outp = { tolerance: { abs: 0.5 } };
  expect(notesOn([0.25, 1], outp)).toEqual([]);
  expect(notesOn([0, 5], outp)).toEqual([expect.stringMatching(/order of atomic.*outp\[1\] is 5, not 1$/)]);
  expect(notesOn([0, 5], { ...outp, expect: floats([0, 1]) })).toEqual([]);
});

it.each([{ abs: 1e-4 }, undefined])('tells of a value that should not be finite, by %o', (tolerance) => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: f32;
    @compute @workgroup_size(1) fn main() { let e = exp(2 * outp); outp = (e - 1) / (e + 1); }`;
  const subject = caseOf(text, { outp: { bytes: floats([50]), tolerance } }, [{}], {
    defaultTolerance: true,
  });
  const notesOf = (actual) => unheldNotes(subject, predict(subject), [floats([actual])]);
  expect(notesOf(1)).toEqual([expect.stringMatching(/is not finite in 1 value.*outp is 1, not NaN$/)]);
  expect(notesOf(NaN)).toEqual([]);
});

it('says where a value that follows an infinity is far off, with no stated tolerance', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: vec2f;
    @compute @workgroup_size(1) fn main() { outp = exp(outp - 1); }`;
  const notesOf = (actual, wanted) => {
    const outp = { bytes: floats([1, -Infinity]), expect: wanted };
    const subject = caseOf(text, { outp }, [{}], { defaultTolerance: true });
    return unheldNotes(subject, predict(subject), [floats(actual)]);
  };
  expect(notesOf([1, 0.5])).toEqual([expect.stringMatching(/far from .* 1 value.*outp.y is 0.5, not 0$/)]);
  expect(notesOf([1, 1e-8])).toEqual([]);
  expect(notesOf([1, 0.5], floats([1, 0]))).toEqual([]);
});

it('tells of an integer beside floats that only their tolerance lets pass', () => {
  const text = `struct Hit { id: u32, t: f32 } @group(0) @binding(0) var<storage, read_write> outp: Hit;
    @compute @workgroup_size(1) fn main() { outp = Hit(2000, 0); }`;
  const notesOf = (id, wanted) => {
    const subject = caseOf(text, {
      outp: { bytes: words([0, 0]), tolerance: { rel: 0.001 }, expect: wanted },
    });
    return unheldNotes(subject, predict(subject), [words([id, 0])]);
  };
  expect(notesOf(2000, words([2001, 0]))).toEqual([
    expect.stringMatching(/integers.*outp.id is 2000, not 2001$/),
  ]);
  // These are right, a drift and a mismatch.
  expect([notesOf(2000, words([2000, 0])), notesOf(2000, words([7, 0])), notesOf(2001)].flat()).toEqual([]);
});

it('under the default, tells only of values that are not finite', () => {
  expect(notesOn([1, 0], {}, true)).toEqual([]);
  expect(notesOn([NaN, 1], {}, true)).toEqual(['outp is not finite in 1 value: outp[0] is NaN, not 0']);
  expect(notesOn([NaN, 1], {}, false)).toEqual([]);
});

import { areUint8ArraysEqual } from 'uint8array-extras';
import { boundRange, type CaseBuffer, type PreparedCase } from '../kernel/case.ts';
import { sizeOf, strideOf, structLayout } from '../kernel/layout.ts';
import { viewOf } from '../kernel/values.ts';
import { arbitraryIn, ORDERS } from './arbitrary.ts';
import { describeDatum } from './datum.ts';
import { describeDamage, describeValue, formatStored } from './describe.ts';
import { isNear } from './errors.ts';
import { hasDefaultTolerance, packedFloatOf } from './held.ts';
import { isPacked } from './held-values.ts';
import type { Allocation } from './machine/allocation.ts';
import { originOf } from './machine/origin.ts';
import { F16, isFloatKind, type Kind, nameOfKind, readKind, sizeOfKind } from './machine/scalars.ts';
import { expectStands, permits, scalarAt } from './place.ts';
import type { Prediction } from './predict.ts';
import { type Comparison, NEVER_WRITTEN, Tally } from './tally.ts';

export type { Comparison } from './tally.ts';

/**
 * Judges the allocations that a backend gave back. There is a comparison for each part of a batch, and one
 * under the case's own id if it has no parts or if something that belongs to no part is wrong.
 */
export function compare(
  subject: PreparedCase,
  prediction: Prediction,
  allocations: readonly Uint8Array[],
): Map<string, Comparison> {
  const whole = new Tally();
  const parts = (subject.parts ?? []).map(() => new Tally());
  subject.buffers.forEach((buffer, index) => {
    const actual = allocations[index];
    if (actual?.length !== buffer.bytes.length) {
      throw new Error(
        `${buffer.name} came back with ${actual?.length ?? 0} bytes, not ${buffer.bytes.length}`,
      );
    }
    if (isMereInput(subject, buffer, actual)) return;
    const owners = ownersOf(subject, buffer, prediction.allocations[index]!, parts, whole);
    compareBuffer(subject, prediction, index, viewOf(actual), owners);
  });
  const comparisons = new Map(subject.parts?.map(({ id }, i) => [id, parts[i]!.finish()]));
  if (parts.length === 0 || whole.wrong > 0) comparisons.set(subject.id, whole.finish());
  return comparisons;
}

/** With no reference, only a change tells an output from an input. */
function isMereInput({ dispatches }: PreparedCase, buffer: CaseBuffer, actual: Uint8Array): boolean {
  const isUnjudged = !buffer.expect && !buffer.tolerance && dispatches.every(({ compiled }) => !compiled);
  return isUnjudged && areUint8ArraysEqual(buffer.bytes, actual);
}

/** The tally that each slot counts towards: `row` repeats from slot `first` up to slot `end`. */
interface Owners {
  readonly row: readonly Tally[];
  readonly first: number;
  readonly end: number;
  readonly rest: Tally;
}

function ownersOf(
  subject: PreparedCase,
  buffer: CaseBuffer,
  allocation: Allocation,
  parts: Tally[],
  rest: Tally,
): Owners {
  const { type, shift } = allocation;
  const shared = subject.parts && subject.rows?.includes(buffer.name) && allocation.written.some(Boolean);
  if (!shared || type?.kind !== 'array' || type.element.kind !== 'struct')
    return { row: [], first: 0, end: 0, rest };
  const partOf = new Map(
    subject.parts!.flatMap(({ members }, i) => members.map((name) => [name, parts[i]!])),
  );
  const row = new Array<Tally>(strideOf(type) >> shift).fill(rest);
  const { offsets } = structLayout(type.element);
  type.element.members.forEach((member, i) => {
    row.fill(
      partOf.get(member.name) ?? rest,
      offsets[i]! >> shift,
      (offsets[i]! + sizeOf(member.type)) >> shift,
    );
  });
  const { offset, size } = boundRange(buffer);
  return { row, first: offset >> shift, end: (offset + size) >> shift, rest };
}

function bitsAt(view: DataView, offset: number, size: number): number {
  if (size === 4) return view.getInt32(offset, true);
  if (size === 1) return view.getUint8(offset);
  return view.getUint16(offset, true) | (size === 3 ? view.getUint8(offset + 2) << 16 : 0);
}

/** The tolerance that judges a value by `expect`. */
type Holding = 'stated' | 'default' | undefined;

function holdingIn(subject: PreparedCase, prediction: Prediction, index: number): (slot: number) => Holding {
  const { tolerance, expect } = subject.buffers[index]!;
  if (tolerance) return () => 'stated';
  if (!expect || !hasDefaultTolerance(subject)) return () => undefined;
  const arbitraryAt = arbitraryIn(subject, prediction, index);
  return (slot) => (arbitraryAt(slot) ? undefined : 'default');
}

function compareBuffer(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  actual: DataView,
  { row, first, end, rest }: Owners,
): void {
  const buffer = subject.buffers[index]!;
  const allocation = prediction.allocations[index]!;
  const { written, shift, bytes } = allocation;
  const initial = viewOf(buffer.bytes);
  const expected = buffer.expect && viewOf(buffer.expect);
  const wanted = expected ?? allocation.view;
  const holdingAt = holdingIn(subject, prediction, index);
  for (let offset = 0, size = 0; offset < bytes.length; offset += size) {
    const slot = offset >> shift;
    const kind = written[slot]!;
    size = kind === 0 ? Math.min(1 << shift, bytes.length - offset) : sizeOfKind(kind);
    const bits = bitsAt(actual, offset, size);
    const equal = bits === bitsAt(wanted, offset, size);
    if (kind === 0 && equal) continue;
    const tally = slot >= first && slot < end ? row[(slot - first) % row.length]! : rest;
    const undetermined = !expected && allocation.originAt(slot) !== undefined;
    // Outputs start as a pattern that differs between a batch and a case alone, so it must not be hashed.
    const stale = (!equal || undetermined) && bits === bitsAt(initial, offset, size);
    const mark = stale ? NEVER_WRITTEN : bits;
    if (kind === 0) {
      const excused =
        undetermined || (expected && stale && isNearExpected(buffer, allocation, offset, actual, expected));
      if (excused || !tally.addWrong(mark)) continue;
      tally.show(describeDamage(subject, prediction, index, offset, size, wanted, actual));
      continue;
    }
    const right =
      equal || undetermined || isAllowed(allocation, holdingAt(slot), offset, kind, actual, expected);
    if (!right && tally.addWrong(mark)) {
      const explanation = explain(allocation, offset, kind, expected, stale ? bits : undefined);
      tally.show({ ...describeValue(subject, prediction, index, offset, kind, actual), ...explanation });
    }
    tally.addValue(mark, undetermined);
  }
}

/** A value that was rightly left alone may differ from `expect` in the sign of a zero, or within its tolerance. */
function isNearExpected(
  buffer: CaseBuffer,
  allocation: Allocation,
  at: number,
  actual: DataView,
  expected: DataView,
): boolean {
  const scalar = scalarAt(buffer, allocation.type, at);
  if (!scalar || isPacked(buffer)) return false;
  const kind = packedFloatOf(buffer, allocation) || scalar.kind;
  const offset = kind === F16 ? at : scalar.offset;
  const [wanted, got] = [expected, actual].map((view) => readKind(view, offset, kind) as number);
  return isNear(buffer.tolerance ?? {}, kind, wanted!, got!);
}

/** Whether a written value is right even though its bits are not the expected or the nominal ones. */
function isAllowed(
  allocation: Allocation,
  tolerance: Holding,
  offset: number,
  kind: Kind,
  actual: DataView,
  expected: DataView | undefined,
): boolean {
  const allowed = allocation.get(offset, kind);
  if (!expected) return permits(allowed, actual, offset, kind);
  // With a tolerance, `expect` is approximate, and measureDrift judges by it.
  if (originOf(allowed)) {
    const [a, b] = [actual, expected].map((view) => readKind(view, offset, kind));
    const byDefault = tolerance === 'default' && Number.isFinite(b);
    return tolerance === 'stated' || (isFloatKind(kind) && (byDefault || a === b || Object.is(a, b)));
  }
  if (!permits(allowed, actual, offset, kind)) return false;
  return tolerance === 'stated' || permits(allowed, expected, offset, kind);
}

/** What was allowed in place of a wrong value. `unchanged`: its bits, if they are what the buffer began with. */
function explain(
  allocation: Allocation,
  offset: number,
  kind: Kind,
  expected: DataView | undefined,
  unchanged: number | undefined,
): { allowed: string; remark?: string } {
  const allowed = allocation.get(offset, kind);
  const remark =
    unchanged === undefined
      ? {}
      : { remark: unchanged ? 'never written' : 'never written, or written as zero' };
  const text = describeDatum(allowed, nameOfKind(kind));
  if (!expected || !expectStands(allowed, expected, offset, kind)) return { allowed: text, ...remark };
  const cause = originOf(allowed)?.cause;
  const wanted = formatStored(expected, offset, kind);
  if (!cause)
    return { allowed: wanted, remark: `"expect" conflicts with the reference, which allows ${text}` };
  if (!ORDERS.includes(cause)) return { allowed: wanted, ...remark };
  return { allowed: wanted, remark: `"expect" may be one of many right values: ${cause}`, ...remark };
}

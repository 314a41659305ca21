/** Drift: how far a backend's values are from `expect` or the nominal result, whatever WGSL would allow. */
import { boundRange, type CaseBuffer, type PreparedCase } from '../kernel/case.ts';
import { strideOf, structLayout } from '../kernel/layout.ts';
import type { Type } from '../kernel/types.ts';
import { viewOf } from '../kernel/values.ts';
import type { BufferErrors, Difference } from '../results/schema.ts';
import { brief } from './default-tolerance.ts';
import { describeValue, formatStored, isRead } from './describe.ts';
import { hasTolerance } from './held.ts';
import { isPacked, valuesOf } from './held-values.ts';
import type { Allocation } from './machine/allocation.ts';
import { isFloatKind, readKind } from './machine/scalars.ts';
import { type Measurement, measure, measureByDefault, type Slots } from './measurement.ts';
import type { Prediction } from './predict.ts';
import { type Spread, spreadsOf } from './sensitivity.ts';

export interface Drift
  extends Omit<BufferErrors, 'worst'>,
    Pick<Measurement, 'gained' | 'excused' | 'unstable'> {
  /** The values that are furthest off, worst first. If some are outside the tolerance, just those. */
  readonly worst: readonly Difference[];
}

const finiteOrNone = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

/** A longer element is more like a row of one kind of value. */
const MOST_FIELDS = 64;

/** A field is a place in the elements of an array, which is the buffer or a member of it. All else is one field. */
function fieldsIn(buffer: CaseBuffer, { type: whole, shift }: Allocation): (slot: number) => number {
  const parts: readonly { type?: Type }[] = whole?.kind === 'struct' ? whole.members : [{ type: whole }];
  const offsets = whole?.kind === 'struct' ? structLayout(whole).offsets : [0];
  const starts = offsets.map((offset) => (boundRange(buffer).offset + offset) >> shift);
  const strides = parts.map(({ type }) => (type?.kind === 'array' ? strideOf(type) >> shift : 0));
  return (slot) => {
    const i = starts.findLastIndex((start) => start <= slot);
    const stride = strides[i];
    if (!stride) return -1;
    return starts[i]! + (stride <= MOST_FIELDS ? (slot - starts[i]!) % stride : 0);
  };
}

/** One entry for each buffer that has a tolerance, stated or by default, and values to hold to it. */
export function measureDrift(
  subject: PreparedCase,
  prediction: Prediction,
  allocations: readonly Uint8Array[],
): Drift[] {
  return subject.buffers.flatMap((buffer, index): Drift[] => {
    if (!hasTolerance(subject, buffer)) return [];
    const allocation = prediction.allocations[index]!;
    const { wanted, actual, held: values } = valuesOf(subject, prediction, index, allocations);
    const isUnbounded = (slot: number): boolean =>
      allocation.written[slot] !== 0 && allocation.originAt(slot) !== undefined;
    const initial = isRead(subject, buffer.name) ? undefined : viewOf(buffer.bytes);
    const slots: Slots = {
      isUnbounded,
      isNew: (slot) => !buffer.expect && isUnbounded(slot),
      fieldOf: fieldsIn(buffer, allocation),
      isLeftover: (slot, kind, value) =>
        !!initial &&
        !!allocation.spared?.[slot] &&
        readKind(initial, slot << allocation.shift, kind) === value,
    };
    const spreadOf = (thorough: boolean): Spread => spreadsOf(subject, prediction, thorough)[index]!;
    const { errors, tolerance, gained, excused, unstable } = buffer.tolerance
      ? measure(values, buffer.tolerance, slots)
      : measureByDefault(values, slots, spreadOf);
    if (errors.compared === 0) return [];
    const isExact = (kind: number, slot: number): boolean =>
      kind !== 0 && !isFloatKind(kind) && (!!buffer.expect || !isUnbounded(slot));
    const unstableShare =
      errors.met && unstable > 0
        ? (unstable + errors.outside) / (errors.compared + allocation.written.filter(isExact).length)
        : undefined;
    const shown = errors.worst.filter(({ isOutside }) => isOutside || errors.outside === 0);
    const worst = shown.map(({ slot, kind, abs, rel, ulp }) => ({
      ...describeValue(subject, prediction, index, slot << allocation.shift, kind, actual),
      allowed: `about ${formatStored(wanted, slot << allocation.shift, kind)}`,
      remark: isPacked(buffer)
        ? `a channel is off by ${abs}`
        : `off by ${brief(abs)}, ${brief(rel)} relative, ${brief(ulp)} ULP`,
    }));
    return [
      {
        buffer: buffer.name,
        against: buffer.expect ? 'expect' : 'nominal',
        byDefault: !buffer.tolerance,
        tolerance,
        gained,
        excused,
        unstable,
        unstableShare,
        met: errors.met,
        compared: errors.compared,
        outside: errors.outside,
        maxAbs: finiteOrNone(errors.maxAbs),
        maxRel: finiteOrNone(errors.maxRel),
        maxUlp: finiteOrNone(errors.maxUlp),
        nmse: finiteOrNone(errors.nmse),
        worst,
      },
    ];
  });
}

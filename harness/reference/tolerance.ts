/** Drift: how far a backend's values are from `expect` or the nominal result, whatever WGSL would allow. */
import type { PreparedCase } from '../kernel/case.ts';
import { strideOf } from '../kernel/layout.ts';
import type { BufferErrors, Difference } from '../results/schema.ts';
import { brief } from './default-tolerance.ts';
import { describeValue, formatStored } from './describe.ts';
import { hasTolerance } from './held.ts';
import { isPacked, valuesOf } from './held-values.ts';
import type { Allocation } from './machine/allocation.ts';
import { type Measurement, measure, measureByDefault } from './measurement.ts';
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

/** The slots in an element of an array. Any other buffer is one field. */
function fieldsIn({ type, shift }: Allocation): number {
  const slots = type?.kind === 'array' ? strideOf(type) >> shift : 1;
  return slots <= MOST_FIELDS ? slots : 1;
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
    const fields = fieldsIn(allocation);
    const slots = {
      isUnbounded,
      isNew: (slot: number) => !buffer.expect && isUnbounded(slot),
      fieldOf: (slot: number) => slot % fields,
    };
    const spreadOf = (thorough: boolean): Spread => spreadsOf(subject, prediction, thorough)[index]!;
    const { errors, tolerance, gained, excused, unstable } = buffer.tolerance
      ? measure(values, buffer.tolerance, slots)
      : measureByDefault(values, slots, spreadOf);
    if (errors.compared === 0) return [];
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

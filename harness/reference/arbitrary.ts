/** The values for which a correct backend need not come anywhere near the nominal result. */
import type { PreparedCase } from '../kernel/case.ts';
import { NOT_FINITE, type Origin } from './datum.ts';
import { type Arithmetic, NOMINAL, TRACING } from './float/nominal.ts';
import { isArbitrary, isDeterministic, isRunWhole } from './held.ts';
import { CAUSES } from './machine/sites.ts';
import { stepsTo } from './place.ts';
import { type Prediction, predict } from './predict.ts';

/** Why the value at a slot is such a one, if it is. */
export type ArbitraryAt = (slot: number) => Origin | undefined;

const known = new WeakMap<Prediction, Map<Arithmetic, Prediction>>();

function rerun(subject: PreparedCase, prediction: Prediction, arithmetic: Arithmetic): Prediction {
  const runs = known.get(prediction) ?? new Map<Arithmetic, Prediction>();
  if (!runs.has(arithmetic)) known.set(prediction, runs.set(arithmetic, predict(subject, { arithmetic })));
  return runs.get(arithmetic)!;
}

/**
 * A value keeps only its first cause, which can hide that it also depends on how invocations are scheduled, or on a
 * kernel that the reference does not run. A run that takes floats for exact leaves only those causes.
 */
export function hiddenOriginAt(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  slot: number,
): Origin | undefined {
  const origin = rerun(subject, prediction, TRACING).allocations[index]!.originAt(slot);
  return origin?.cause === NOT_FINITE ? undefined : origin;
}

export const ORDERS: readonly string[] = [CAUSES.atomicOrder, CAUSES.spurious, CAUSES.subgroup];

/** Whether a slot is an atomic that gets the same updates under every schedule, if in another order. */
export function isAccumulated(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  slot: number,
  { cause }: Origin,
): boolean {
  const { type, shift } = prediction.allocations[index]!;
  const leaf = stepsTo(subject.buffers[index]!, type, slot << shift)?.at(-1)?.type ?? type;
  return (
    leaf?.kind === 'atomic' &&
    ORDERS.includes(cause) &&
    isRunWhole(subject) &&
    !rerun(subject, prediction, TRACING).allocations[index]!.isShuffled
  );
}

export function arbitraryIn(subject: PreparedCase, prediction: Prediction, index: number): ArbitraryAt {
  const mayHide = !isDeterministic(subject);
  return (slot) => {
    const origin = prediction.allocations[index]!.originAt(slot);
    if (!origin) return undefined;
    // Often only a bound is infinite, as for `sqrt(0)` or after a long loop, and no nominal value ever is.
    const first =
      origin.cause === NOT_FINITE
        ? rerun(subject, prediction, NOMINAL).allocations[index]!.originAt(slot)
        : origin;
    if (isArbitrary(first)) return first;
    return mayHide ? hiddenOriginAt(subject, prediction, index, slot) : undefined;
  };
}

/**
 * A value keeps only its first cause, which can hide that it also depends on how invocations are scheduled, or on a
 * kernel that the reference does not run. A run that takes floats for exact leaves only those causes.
 */
import type { PreparedCase } from '../kernel/case.ts';
import { NOT_FINITE, type Origin } from './datum.ts';
import { TRACING } from './float/nominal.ts';
import { type Prediction, predict } from './predict.ts';

const known = new WeakMap<Prediction, Prediction>();

/** Such a cause of the value at `slot` of a buffer, if it has one. */
export function hiddenOriginAt(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  slot: number,
): Origin | undefined {
  if (!known.has(prediction)) known.set(prediction, predict(subject, { arithmetic: TRACING }));
  const origin = known.get(prediction)!.allocations[index]!.originAt(slot);
  return origin?.cause === NOT_FINITE ? undefined : origin;
}

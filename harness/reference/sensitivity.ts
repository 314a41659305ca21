/** How far rounding alone moves each float of a case. The default tolerance widens by it. */
import { bufferName, type PreparedCase } from '../kernel/case.ts';
import { NotSupportedError } from '../kernel/errors.ts';
import { cancelling } from './float/cancelling.ts';
import { fusing } from './float/fusing.ts';
import type { Arithmetic } from './float/nominal.ts';
import { perturbedArithmetic } from './float/perturbed.ts';
import type { Allocation } from './machine/allocation.ts';
import { readKind } from './machine/scalars.ts';
import { type Prediction, predict } from './predict.ts';

/** The largest change seen at each slot of a buffer. */
export interface Spread {
  readonly all: Float32Array;
  /** Without the fused runs, which are no sample of what a further run might do. */
  readonly sampled: Float32Array;
  /** In the first half of those runs. What the others add to it shows how much a further run might. */
  readonly early: Float32Array;
  /** The largest finite change where sums that cancel leave next to nothing. It takes two more runs. */
  nearPole(): Float32Array;
}

/** For each buffer that is writable. */
type Spreads = readonly (Spread | undefined)[];

/** Two with fused products come after these. */
const RUNS = { least: 4, most: 25 };
/** The steps to spend on runs beyond the least. */
const STEPS = 3e8;

/** By the number of runs. */
const known = new WeakMap<Prediction, Map<number, Spreads>>();
const knownPoles = new WeakMap<Prediction, readonly Float32Array[]>();

function widen(spread: Float32Array, nominal: Allocation, other: Allocation, finiteOnly = false): void {
  const { written, shift } = nominal;
  for (let slot = 0; slot < written.length; slot++) {
    const kind = written[slot] || other.written[slot];
    if (!kind) continue;
    const change =
      Number(readKind(other.view, slot << shift, kind)) - Number(readKind(nominal.view, slot << shift, kind));
    if (finiteOnly && !Number.isFinite(Math.fround(change))) continue;
    spread[slot] = Math.max(spread[slot]!, Number.isNaN(change) ? Infinity : Math.abs(change));
  }
}

export function isWritable(subject: PreparedCase, index: number): boolean {
  const { name } = subject.buffers[index]!;
  return subject.dispatches.some((dispatch) =>
    dispatch.compiled?.resources.some(
      ({ symbol, usage }) => usage === 'read_write' && bufferName(dispatch, symbol.name) === name,
    ),
  );
}

function rerun(subject: PreparedCase, { steps }: Prediction, arithmetic: Arithmetic): Prediction | undefined {
  try {
    return predict(subject, { arithmetic, stepLimit: 4 * steps + 1e6 });
  } catch (error) {
    // A loop that waits for two floats to be equal need not end in such a run, which then shows nothing.
    if (!(error instanceof NotSupportedError)) throw error;
    return undefined;
  }
}

function nearPoles(subject: PreparedCase, prediction: Prediction): readonly Float32Array[] {
  const earlier = knownPoles.get(prediction);
  if (earlier) return earlier;
  const { allocations } = prediction;
  const spreads = allocations.map(
    ({ written }, i) => new Float32Array(isWritable(subject, i) ? written.length : 0),
  );
  for (const sign of [1, -1] as const)
    rerun(subject, prediction, cancelling(sign))?.allocations.forEach((other, i) => {
      if (spreads[i]?.length) widen(spreads[i], allocations[i]!, other, true);
    });
  knownPoles.set(prediction, spreads);
  return spreads;
}

/**
 * Runs the case again several times with perturbed arithmetic, and if `thorough` as often as for a small case. The
 * same case always gives the same spreads.
 */
export function spreadsOf(subject: PreparedCase, prediction: Prediction, thorough = false): Spreads {
  const { allocations, totalSteps } = prediction;
  const runs = Math.max(
    RUNS.least,
    Math.min(RUNS.most, thorough ? Infinity : Math.floor(STEPS / totalSteps)),
  );
  const earlier = known.get(prediction) ?? new Map<number, Spreads>();
  if (earlier.has(runs)) return earlier.get(runs)!;
  const spreads = allocations.map(({ written }, i) => {
    const nearPole = (): Float32Array => nearPoles(subject, prediction)[i]!;
    const zeros = (): Float32Array => new Float32Array(written.length);
    return isWritable(subject, i) ? { all: zeros(), sampled: zeros(), early: zeros(), nearPole } : undefined;
  });
  const perturbed = Array.from({ length: runs }, (_, run) => perturbedArithmetic(run));
  for (const [run, arithmetic] of [...perturbed, fusing('left'), fusing('right')].entries()) {
    const other = rerun(subject, prediction, arithmetic);
    if (!other) continue;
    spreads.forEach((spread, i) => {
      if (spread) widen(spread.all, allocations[i]!, other.allocations[i]!);
      if (run < runs) spread?.sampled.set(spread.all);
      if (run < runs / 2) spread?.early.set(spread.all);
    });
  }
  known.set(prediction, earlier.set(runs, spreads));
  return spreads;
}

/** Shrinks a failing case while it stays valid, determined and failing in the same way. */
import { createTrial, type Trial } from '../engine/trial.ts';
import { gistOf, type Verdict } from '../engine/verdict.ts';
import type { Case } from '../kernel/case.ts';
import { InputError } from '../kernel/errors.ts';
import { isByValue } from '../results/status.ts';
import { type Draft, draftOf, mapModules } from './draft.ts';
import { hasRandomInputs, shrinkInputs } from './inputs.ts';
import type { Pass } from './launch.ts';
import { impatient, type Oracle } from './oracle.ts';
import { canShrink, keyOf, OPENING, PASSES, POLISH } from './shrink.ts';
import { deleteLines } from './spelling.ts';
import { type Rank, traitsOf } from './traits.ts';

export interface Failure {
  readonly subject: Case;
  readonly verdict: Verdict;
}

export interface Reduction extends Failure {
  readonly attempts: number;
  /** No pass could shrink it further; otherwise the budget ended it, the backend failed, or the case cannot be shrunk. */
  readonly minimal: boolean;
  /** The runs of a reduction that counts as none, since the backend answered no step. */
  readonly wasted?: number;
}

/** A refusal or a crash must keep its message. A wrong value need only stay wrong. */
export function failsAlike(first: Verdict, second: Verdict): boolean {
  return (
    first.status === second.status &&
    (isByValue(first) || gistOf(first.message ?? '') === gistOf(second.message ?? ''))
  );
}

/** The trial of a case that is valid and ends soon, and is no less determined than `original`. */
export function soundTrial(subject: Case, original: Trial): Trial | undefined {
  const before = original.prediction();
  try {
    const trial = createTrial(subject, { stepLimit: 2 * before.steps + 10_000 });
    const after = trial.prediction();
    const hasNew = (list: 'defects' | 'causes'): boolean =>
      after[list].length > 0 && before[list].length === 0;
    return hasNew('defects') || hasNew('causes') ? undefined : trial;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function traitsIn({ modules }: Draft): [string, Rank][] {
  return [...modules.values()].flatMap((module) => [...traitsOf(module)]);
}

function failingRow({ differences }: Verdict): number | undefined {
  const row = /^[^[.]+\[(\d+)\]/.exec(differences?.[0]?.name ?? '')?.[1];
  return row === undefined ? undefined : Number(row);
}

/** The case with what ties it to one kernel taken off, if the reference alone still shows the failure. */
async function untied({ subject, verdict }: Failure, oracle: Oracle): Promise<Failure | undefined> {
  const whole = { ...subject, parts: undefined };
  if (canShrink(whole)) return { subject: whole, verdict };
  const buffers = subject.buffers.map((buffer) => ({ ...buffer, expect: undefined }));
  const loose = {
    ...whole,
    buffers,
    dispatches: subject.dispatches.map((dispatch) => ({ ...dispatch, native: undefined })),
  };
  if (!canShrink(loose)) return undefined;
  const again = await oracle(createTrial(loose));
  return failsAlike(verdict, again) ? { subject: loose, verdict: again } : undefined;
}

const statesTolerance = ({ buffers }: Case): boolean => buffers.some(({ tolerance }) => tolerance);

function withoutTolerances(subject: Case): Case {
  return { ...subject, buffers: subject.buffers.map((buffer) => ({ ...buffer, tolerance: undefined })) };
}

/**
 * A stated tolerance suits only the values of the kernel that it was chosen for: once a scale factor is gone, rounding
 * alone may miss it. The default one follows the kernel.
 */
async function outlastsRounding(subject: Case, oracle: Oracle): Promise<boolean> {
  return isByValue(await oracle(createTrial({ ...withoutTolerances(subject), defaultTolerance: true })));
}

const staysFinite = ({ errors = [] }: Verdict): boolean => errors.every(({ maxAbs }) => maxAbs !== undefined);

/** The relative error of the buffers that miss their tolerance. Neither a scale factor nor a value near zero sways it. */
function driftOf({ errors = [] }: Verdict): number {
  return Math.max(0, ...errors.flatMap(({ met, nmse = Infinity }) => (met ? [] : Math.sqrt(nmse))));
}

/** A step that leaves less of a small drift than this share has probably removed its cause. */
const LEAST_DRIFT_KEPT = 0.25;

/** Each attempt runs the reference on the whole case, so a large one gets few. */
const INPUT_LIMITS = { attempts: 100, steps: 2e9 };

async function reduceInputs(failure: Failure, oracle: Oracle, budget: number): Promise<Reduction> {
  const original = createTrial(failure.subject);
  const affordable = Math.floor(INPUT_LIMITS.steps / original.prediction().totalSteps);
  let smallest = failure;
  let attempts = 0;
  const minimal = await shrinkInputs(
    failure.subject,
    Math.min(budget, affordable, INPUT_LIMITS.attempts),
    async (subject) => {
      const trial = soundTrial(subject, original);
      if (!trial) return false;
      attempts += 1;
      const verdict = await oracle(trial);
      if (failsAlike(failure.verdict, verdict)) smallest = { subject, verdict };
      return smallest.subject === subject;
    },
  );
  return { ...smallest, attempts, minimal };
}

export const isUnanswered = ({ status }: Verdict): boolean => status === 'timeout' || status === 'error';

/** The most steps that a backend gets before it answers one. More would only spend the budget, or wait. */
const MOST_STEPS_UNHEARD = 12;

async function shrink(failure: Failure, oracle: Oracle, budget: number): Promise<Reduction> {
  const start = budget > 0 ? await untied(failure, oracle) : undefined;
  if (!start && budget > 0 && hasRandomInputs(failure.subject)) return reduceInputs(failure, oracle, budget);
  if (!start) return { ...failure, attempts: 0, minimal: false };
  let { verdict } = start;
  let draft = draftOf(start.subject);
  let trial = createTrial(start.subject);
  let attempts = 0;
  const seen = new Set([keyOf(draft.subject)]);
  let latest = verdict;
  let limit = Math.min(budget, MOST_STEPS_UNHEARD);
  const attempt: Oracle = async (each) => {
    attempts += 1;
    latest = await oracle(each);
    if (!isUnanswered(latest)) limit = budget;
    return latest;
  };
  const isBeyondRounding =
    verdict.status === 'drift' &&
    statesTolerance(start.subject) &&
    (await outlastsRounding(start.subject, attempt));
  const keepsFault = async ({ subject }: Draft, outcome: Verdict): Promise<boolean> => {
    if (verdict.status !== 'drift') return failsAlike(verdict, outcome);
    if (outcome.status !== 'drift') return outcome.status === 'mismatch';
    // Without a guard such as `max(0, x)`, rounding gives a NaN that the user's kernel cannot.
    if (staysFinite(verdict) && !staysFinite(outcome)) return false;
    if (isBeyondRounding) return outlastsRounding(subject, attempt);
    return !statesTolerance(subject) || driftOf(outcome) >= LEAST_DRIFT_KEPT * driftOf(start.verdict);
  };
  // A step that brings in another mechanism could slide from this fault to a more common one.
  const slides = (next: Draft): boolean => {
    const now = new Map(traitsIn(draft));
    return traitsIn(next).some(([name, rank]) => rank === 'mechanism' && !now.has(name));
  };

  const accept = async (next: Draft | undefined): Promise<boolean> => {
    if (!next || seen.size === seen.add(keyOf(next.subject)).size) return false;
    if (isByValue(verdict) && slides(next)) return false;
    const nextTrial = soundTrial(next.subject, trial);
    if (!nextTrial) return false;
    // So could one that drops the first store to workgroup memory, which some backends do not zero.
    const exposes = nextTrial.prediction().readsZeroedMemory && !trial.prediction().readsZeroedMemory;
    if (isByValue(verdict) && exposes) return false;
    const outcome = await attempt(nextTrial);
    if (!(await keepsFault(next, outcome))) return false;
    [draft, trial, verdict] = [next, nextTrial, outcome];
    return true;
  };
  const apply = async (passes: readonly Pass[]): Promise<boolean> => {
    const before = draft;
    for (const pass of passes) {
      let candidates = pass(draft, failingRow(verdict));
      for (let i = 0; i < candidates.length && attempts < limit; i++) {
        if (!(await accept(candidates[i]!()))) continue;
        candidates = pass(draft, failingRow(verdict));
        i -= 1;
      }
    }
    return draft !== before;
  };

  const reprinted = mapModules(draft, (module) => module);
  let survivesPrinting = (reprinted && seen.has(keyOf(reprinted.subject))) || (await accept(reprinted));
  // This step chooses the passes, so one stall must not decide it.
  if (!survivesPrinting && reprinted && isUnanswered(latest)) {
    seen.delete(keyOf(reprinted.subject));
    survivesPrinting = await accept(reprinted);
  }
  const isSettled = survivesPrinting || !isUnanswered(latest);
  if (survivesPrinting) await apply(OPENING);
  while (await apply(survivesPrinting ? PASSES : [deleteLines]));
  const minimal = isSettled && attempts < limit;
  if (survivesPrinting) await apply(POLISH);
  if (verdict.status === 'mismatch' && statesTolerance(draft.subject))
    await accept({ ...draft, subject: withoutTolerances(draft.subject) });
  return { subject: draft.subject, verdict, attempts, minimal };
}

/** `budget` counts runs on the backend, so that the outcome does not depend on the machine's speed. */
export async function reduce(failure: Failure, backend: Oracle, budget: number): Promise<Reduction> {
  const unanswered: Verdict[] = [];
  const oracle = impatient(async (trial, patienceMs) => {
    const verdict = await backend(trial, patienceMs);
    if (isUnanswered(verdict)) unanswered.push(verdict);
    return verdict;
  });
  const reduction = await shrink(failure, oracle, budget);
  const hasErred = unanswered.some(({ status }) => status === 'error');
  if ((hasErred || reduction.attempts > 0) && unanswered.length >= reduction.attempts)
    return { ...failure, attempts: 0, minimal: false, wasted: unanswered.length };
  // An error, as of a backend that has been given up, does not show that the fault needs what the step took out.
  return hasErred ? { ...reduction, minimal: false } : reduction;
}

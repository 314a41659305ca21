/** Runs a fast-check arbitrary of cases on one backend, and shrinks the first failure. */
import { type Arbitrary, asyncProperty, check } from 'fast-check';
import type { Backend } from '../../harness/engine/protocol.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { impatient, oracleOn } from '../../harness/reduce/oracle.ts';
import { type Failure, failsAlike, reduce, soundTrial } from '../../harness/reduce/reduce.ts';
import { ATTEMPTS_PER_FAILURE } from '../../harness/reduce/triage.ts';
import { withWitness } from '../../harness/reduce/witness.ts';
import { isFailure, type Result } from '../../harness/results/schema.ts';
import { DEFAULT_SEED } from '../options.ts';
import { confirmedResult } from './flakes.ts';

export interface PropertyOptions {
  /** How many cases to draw. By default 100. */
  readonly numRuns?: number;
  /** By default 1, so that a test gives the same verdict every time. */
  readonly seed?: number;
  /** How many runs on the backend shrinking may take. By default 800. */
  readonly shrinkBudget?: number;
}

export const PROPERTY_OPTIONS = ['numRuns', 'seed', 'shrinkBudget'];

/** In place of what `fc.configureGlobal` sets: a time limit would abandon a kernel, and so its verdict. */
const WHOLE_RUN = {
  timeout: undefined,
  interruptAfterTimeLimit: undefined,
  skipAllAfterTimeLimit: undefined,
  path: undefined,
  examples: undefined,
  plugins: undefined,
  noGlobalPlugins: true,
};

export interface Counterexample {
  /** The smallest case found that fails in the same way as the first. */
  readonly subject: Case;
  readonly result: Result;
}

export interface PropertyOutcome {
  /** One for each case that was drawn, up to the first failure or `error`. */
  readonly results: readonly Result[];
  readonly counterexample?: Counterexample;
}

/** The arbitrary's own shrinker goes first, since it knows the inputs; then the reducer takes on the kernel. */
export async function checkProperty(
  arbitrary: Arbitrary<Case>,
  backend: Backend,
  timeoutMs: number,
  { numRuns = 100, seed = DEFAULT_SEED, shrinkBudget = ATTEMPTS_PER_FAILURE }: PropertyOptions,
): Promise<PropertyOutcome> {
  const results: Result[] = [];
  let failure: Failure | undefined;
  let budget = 0;
  let thrown: { readonly error: unknown } | undefined;
  const oracle = oracleOn(backend, timeoutMs);
  const attempt = impatient(oracle);

  const holds = async (subject: Case): Promise<boolean> => {
    const result = await confirmedResult(subject, backend, timeoutMs);
    results.push(result);
    if (!isFailure(result.status) && result.status !== 'error') return true;
    failure = { subject, verdict: result };
    // Every attempt at the others would wait out the timeout, or prove nothing.
    budget = ['timeout', 'flaky', 'error'].includes(result.status) ? 0 : shrinkBudget;
    return false;
  };
  const holdsWhenShrunk = async (subject: Case, larger: Failure): Promise<boolean> => {
    if (budget <= 0) return true;
    const trial = subject.invalid ? createTrial(subject) : soundTrial(subject, createTrial(larger.subject));
    if (!trial) return true;
    budget -= 1;
    const verdict = await attempt(trial);
    if (!failsAlike(larger.verdict, verdict)) return true;
    failure = { subject, verdict };
    return false;
  };
  // fast-check would take an exception, such as that for a case that is not valid, as a counterexample.
  const predicate = async (subject: Case): Promise<boolean> =>
    thrown !== undefined ||
    (failure ? holdsWhenShrunk(subject, failure) : holds(subject)).catch((error: unknown) => {
      thrown = { error };
      return true;
    });

  try {
    await check(asyncProperty(arbitrary, predicate), { ...WHOLE_RUN, numRuns, seed });
    if (thrown) throw thrown.error;
  } catch (error) {
    // The arbitrary may shrink to what is no case, such as an empty buffer. The failure stands.
    if (!failure || !(error instanceof InputError)) throw error;
  }
  if (!failure) return { results };
  const { subject, verdict } = await withWitness(await reduce(failure, oracle, budget), oracle);
  return {
    results,
    counterexample: { subject, result: { ...verdict, case: subject.id, backend: backend.id } },
  };
}

/** One unit of a run's work: a batch or a single case, on every backend. */
import type { Case } from '../kernel/case.ts';
import type { CaseInfo, Result } from '../results/schema.ts';
import { type Batch, type BatchOptions, runBatch } from './batch.ts';
import { timed } from './effort.ts';
import type { PlannedBatch } from './plan.ts';
import type { Backend } from './protocol.ts';
import type { Lender } from './roster.ts';
import { generateUnit, type Suite } from './suite.ts';
import { createTrial, describeCases, type Trial } from './trial.ts';
import { bareVerdict } from './verdict.ts';

export interface Evaluation {
  readonly cases: readonly CaseInfo[];
  readonly results: readonly Result[];
}

function memoize<Key, Value>(keyOf: (key: Key) => string, make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const text = keyOf(key);
    if (!known.has(text)) known.set(text, make(key));
    return known.get(text)!;
  };
}

/** Generates and predicts each kernel once, and only when it is asked for. */
export function generatedBatch(suite: Suite, planned: PlannedBatch): Batch {
  const unit = memoize(String, (id: string) => generateUnit(suite, id, planned.seed));
  const subject = memoize(String, (ids: readonly string[]) =>
    timed('generation', () => suite.assemble(ids.map(unit))),
  );
  const trial = memoize(String, (ids: readonly string[]): Trial => {
    const made = createTrial(subject(ids), { measure: suite.measure });
    const { invalid, outOfBounds } = made.subject;
    const [defect] = invalid || outOfBounds ? [] : made.prediction().defects;
    if (defect)
      throw new Error(`the generated kernel has a defect at line ${defect.line}: ${defect.message}`);
    return made;
  });
  return { ids: planned.ids, wanted: new Set(planned.wanted), subject, trial };
}

/** What stands for cases whose kernel was not generated. */
export function undescribed(ids: Iterable<string>): CaseInfo[] {
  return [...ids].map((id) => ({ id, tags: [] }));
}

function describeBatch(batch: Batch, abandoned: boolean): CaseInfo[] {
  const bare = undescribed(batch.wanted);
  if (abandoned) return bare;
  try {
    return describeCases(batch.trial(batch.ids)).filter(({ id }) => batch.wanted.has(id));
  } catch {
    // The results carry the error.
    return bare;
  }
}

/**
 * Evaluates a batch on one worker of each of `backends`, in whatever order they are free. It is generated and
 * predicted before any is asked for, while they work on other batches. A backend that is not free by
 * `deadline`, a time as `performance.now` gives it, has no results.
 */
export async function evaluateOnLoan(
  suite: Suite,
  planned: PlannedBatch,
  backends: readonly string[],
  lender: Lender,
  options: BatchOptions & { readonly deadline?: number },
): Promise<Evaluation> {
  const batch = generatedBatch(suite, planned);
  const cases = describeBatch(
    batch,
    backends.every((id) => lender.hasGivenUp(id)),
  );
  const resultsOn = async (backend: Backend): Promise<Result[]> => {
    if (performance.now() > (options.deadline ?? Infinity)) return [];
    if (!suite.languages || suite.languages.includes(backend.info.languages[0]!))
      return runBatch(batch, backend, options);
    const reason = `the suite is for backends that compile ${suite.languages.join(' or ')}`;
    const verdict = bareVerdict('unsupported', reason);
    return planned.wanted.map((id) => ({ case: id, backend: backend.id, ...verdict }));
  };
  const results = await Promise.all(backends.map((id) => lender.lend(id, resultsOn)));
  return { cases, results: results.flat() };
}

export function evaluateBatch(
  suite: Suite,
  planned: PlannedBatch,
  backends: readonly Backend[],
  options: BatchOptions,
): Promise<Evaluation> {
  const ids = backends.map(({ id }) => id);
  const named = (id: string): Backend => backends[ids.indexOf(id)]!;
  const lender: Lender = {
    lend: (id, work) => work(named(id)),
    hasGivenUp: (id) => named(id).abandoned !== undefined,
  };
  return evaluateOnLoan(suite, planned, ids, lender, options);
}

/** Evaluates a user's case. Throws `InputError` if it is not valid. */
export async function evaluateCase(
  subject: Case,
  backends: readonly Backend[],
  options: BatchOptions,
): Promise<Evaluation> {
  const trial = createTrial(subject, { detailed: true });
  const batch: Batch = {
    ids: [subject.id],
    wanted: new Set([subject.id]),
    subject: () => subject,
    trial: () => trial,
  };
  const results: Result[] = [];
  for (const backend of backends) results.push(...(await runBatch(batch, backend, options)));
  return { cases: describeCases(trial), results };
}

import { confirm } from '../../harness/engine/batch.ts';
import { evaluateCase } from '../../harness/engine/evaluate.ts';
import type { Backend } from '../../harness/engine/protocol.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { isFailure, type Result } from '../../harness/results/schema.ts';

/** The results, once the failures that are not known have been rerun in a fresh worker. */
export async function withFlakesTold(
  results: readonly Result[],
  subjectOf: (result: Result) => Case,
  backend: Backend,
  timeoutMs: number,
): Promise<Result[]> {
  const failures = results.filter(({ status, known }) => isFailure(status) && !known);
  const suspects = failures.map((result) => ({ result, subject: () => subjectOf(result) }));
  const confirmed = suspects.length > 0 ? await confirm(suspects, backend, timeoutMs) : [];
  return results.map((result) => confirmed[failures.indexOf(result)] ?? result);
}

/** Throws `InputError` if the case is not valid. */
export async function confirmedResult(subject: Case, backend: Backend, timeoutMs: number): Promise<Result> {
  if (!Array.isArray(subject?.dispatches) || !Array.isArray(subject.buffers))
    throw new InputError('expected a case, as `loadCase` and `createCase` give');
  const { results } = await evaluateCase(subject, [backend], { timeoutMs });
  return (await withFlakesTold(results, () => subject, backend, timeoutMs))[0]!;
}

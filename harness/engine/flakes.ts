/** Tells flakes where one thread holds both the results and the backend, as in the library and the exported page. */
import type { Case } from '../kernel/case.ts';
import { isFailure, type Result } from '../results/schema.ts';
import { confirm } from './batch.ts';
import type { Backend } from './protocol.ts';

/** The results, once the failures that are not `spared` have been rerun in a fresh worker. */
export async function withFlakesTold(
  results: readonly Result[],
  subjectOf: (result: Result) => Case,
  backend: Backend,
  timeoutMs: number,
  spared = ({ known }: Result): boolean => !!known,
): Promise<Result[]> {
  const failures = results.filter((result) => isFailure(result.status) && !spared(result));
  const suspects = failures.map((result) => ({ result, subject: () => subjectOf(result) }));
  const confirmed = suspects.length > 0 ? await confirm(suspects, backend, timeoutMs) : [];
  return results.map((result) => confirmed[failures.indexOf(result)] ?? result);
}

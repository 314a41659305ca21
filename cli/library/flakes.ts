import { evaluateCase } from '../../harness/engine/evaluate.ts';
import { withFlakesTold } from '../../harness/engine/flakes.ts';
import type { Backend } from '../../harness/engine/protocol.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Result } from '../../harness/results/schema.ts';

/** Throws `InputError` if the case is not valid. */
export async function confirmedResult(subject: Case, backend: Backend, timeoutMs: number): Promise<Result> {
  if (!Array.isArray(subject?.dispatches) || !Array.isArray(subject.buffers))
    throw new InputError('expected a case, as `loadCase` and `createCase` give');
  const { results } = await evaluateCase(subject, [backend], { timeoutMs });
  return (await withFlakesTold(results, () => subject, backend, timeoutMs))[0]!;
}

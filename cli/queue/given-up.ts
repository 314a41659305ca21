/** What stands for the replies of a backend that its last agent has given up, so that the other backends go on. */
import type { Evaluation } from '../../harness/engine/evaluate.ts';
import { abandonedVerdict } from '../../harness/engine/verdict.ts';
import type { Result } from '../../harness/results/schema.ts';
import { Withdrawal } from './counter.ts';

/** For a promise's `catch`. */
export function ifWithdrawn<Reply>(standIn: (reason: string) => Reply): (error: unknown) => Reply {
  return (error) => {
    if (error instanceof Withdrawal) return standIn(error.message);
    throw error;
  };
}

export function abandonedResult(id: string, backend: string, reason: string): Result {
  return { case: id, backend, ...abandonedVerdict(reason) };
}

export function abandonedBatch(ids: readonly string[], backend: string, reason: string): Evaluation {
  return { cases: [], results: ids.map((id) => abandonedResult(id, backend, reason)) };
}

/** Statuses for the library's users. */
import type { Result, Status } from '../../harness/results/schema.ts';
import { isFailure as isFailureStatus } from '../../harness/results/status.ts';

/** Whether a result, or a status, is a fault of the backend. `unsupported`, `undetermined` and `error` prove nothing. */
export function isFailure(given: Status | Pick<Result, 'status'>): boolean {
  return isFailureStatus((given as Partial<Result> | undefined)?.status ?? (given as Status));
}

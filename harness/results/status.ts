/** The statuses of results. They are apart from the schemas, so that a page can use them without zod. */
import type { Result, Signature } from './schema.ts';

export const FAILURES = ['mismatch', 'drift', 'rejected', 'accepted', 'crash', 'timeout', 'flaky'] as const;
export const STATUSES = ['pass', ...FAILURES, 'unsupported', 'undetermined', 'error'] as const;
export type Status = (typeof STATUSES)[number];

export function isFailure(status: Status): boolean {
  return (FAILURES as readonly Status[]).includes(status);
}

export function isFailureOrError({ status }: Pick<Result, 'status'>): boolean {
  return isFailure(status) || status === 'error';
}

export function isByValue({ status }: Pick<Result, 'status'>): boolean {
  return status === 'mismatch' || status === 'drift';
}

export function countResults(results: readonly Result[]): number {
  return results.reduce((total, result) => total + (result.count ?? 1), 0);
}

/** How a baseline writes a failure. */
export function expectationFor({ status, digest }: Result): string {
  return digest ? `${status} ${digest}` : status;
}

export const UNZEROED_MEMORY = 'initial value of workgroup memory';

/** Whether a finding's cases read what earlier work left in memory, which may even be the right value. */
export function readsGarbage(signature: Signature | undefined): boolean {
  return signature?.trigger[0] === UNZEROED_MEMORY;
}

export function withNote<T extends Pick<Result, 'notes'>>(result: T, note: string): T {
  return { ...result, notes: [...(result.notes ?? []), note] };
}

/** Garbage, such as memory that was not zeroed, has no digest that a later run could be held to. */
export function withoutDigest(result: Result, reason: string): Result {
  return withNote({ ...result, digest: undefined }, reason);
}

/** How the note begins on a failure whose rerun gave another status. */
export const RERUN_GAVE = 'When rerun in a fresh worker, it gave ';

/** How the note begins on a result that was judged by another backend's output. That one's id follows, and a comma. */
export const HELD_TO = 'it is held to the output of ';

/** How the symptom begins of a finding that holds a suite's unreduced wrong values, whatever their faults. */
export const NOT_REDUCED = 'not reduced: ';

export function isUnreduced(signature: Signature | undefined): boolean {
  return !!signature?.symptom?.startsWith(NOT_REDUCED);
}

/** The faults that have a case whose wrong values vary. Garbage can repeat by chance, so all their cases may. */
export function varyingFindings(
  results: readonly Result[],
  findings: readonly { readonly id?: string; readonly signature?: Signature }[],
): Set<string | undefined> {
  const varying = new Set<string | undefined>(
    results.flatMap(({ status, digest, finding }) => (status === 'mismatch' && !digest && finding) || []),
  );
  for (const { id, signature } of findings) if (isUnreduced(signature)) varying.delete(id);
  return varying;
}

/** Whether a result says anything about its backend. */
export function wasChecked({ status }: Pick<Result, 'status'>): boolean {
  return status === 'pass' || isFailure(status);
}

/** Holds one run against another. */

import { InputError } from '../kernel/errors.ts';
import { type Conclusion, EXIT, reasonForErrors } from './exit-code.ts';
import type { Result, Run } from './schema.ts';
import { isFailure, readsGarbage, varyingFindings, wasChecked } from './status.ts';

export const CHANGE_KINDS = ['regressed', 'changed', 'missing', 'fixed', 'added'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const GATING: readonly ChangeKind[] = ['regressed', 'changed', 'missing'];

export interface Change {
  readonly kind: ChangeKind;
  /** Its name in the newer run, if that has it. */
  readonly backend: string;
  readonly case: string;
  readonly before?: Result;
  readonly after?: Result;
}

/** Why the same id means another case in the two runs, if it does. */
export function incomparability(before: Run, after: Run): string | undefined {
  if (before.command === 'hunt' || after.command === 'hunt') return 'a hunt has no fixed set of cases';
  if (before.generator !== after.generator)
    return `they were made with versions ${before.generator} and ${after.generator} of the generator`;
  if (before.seed !== after.seed) return `they were made with --seed ${before.seed} and --seed ${after.seed}`;
  return undefined;
}

/** The failures whose digests another run of the same backend would repeat, as far as the run can tell. */
function steadyFailuresIn({ results, findings }: Run): Result[] {
  const varying = varyingFindings(results, findings);
  for (const { id, signature } of findings) if (readsGarbage(signature)) varying.add(id);
  return results.filter(({ digest, expected, finding }) => digest && !expected && !varying.has(finding));
}

function kindOf(
  before: Result,
  after: Result | undefined,
  steady: ReadonlySet<Result>,
): ChangeKind | undefined {
  if (!after) return 'missing';
  if (before.status === 'error' || after.status === 'error') return undefined;
  if (after.status === 'pass') return before.status === 'pass' ? undefined : 'fixed';
  if (before.expected && before.expected === after.expected) return undefined;
  if (before.status === 'pass') return 'regressed';
  if (!isFailure(before.status)) return isFailure(after.status) ? 'regressed' : undefined;
  if (before.status !== after.status) return 'changed';
  return steady.has(before) && steady.has(after) && before.digest !== after.digest ? 'changed' : undefined;
}

/**
 * Backends are paired by name, but two runs of one backend each are paired whatever the names. A result that is an
 * `error` in either run is no change.
 * @throws InputError if the same id means another case in the two runs.
 */
export function changesBetween(before: Run, after: Run): Change[] {
  const obstacle = incomparability(before, after);
  if (obstacle) throw new InputError(`the runs cannot be compared: ${obstacle}`);
  const sole =
    before.backends.length === 1 && after.backends.length === 1 ? after.backends[0]!.id : undefined;
  const keyOf = (result: Result): string => `${sole ?? result.backend} ${result.case}`;
  const unpaired = new Map(after.results.map((result) => [keyOf(result), result]));
  const steady = new Set([before, after].flatMap(steadyFailuresIn));
  const changes = before.results.flatMap((old): Change[] => {
    const current = unpaired.get(keyOf(old));
    unpaired.delete(keyOf(old));
    const kind = kindOf(old, current, steady);
    return kind ? [{ kind, backend: sole ?? old.backend, case: old.case, before: old, after: current }] : [];
  });
  const added = [...unpaired.values()]
    .filter(({ status }) => isFailure(status))
    .map((result): Change => ({ kind: 'added', backend: result.backend, case: result.case, after: result }));
  return [...changes, ...added];
}

/** The exit code of a comparison, and why. */
export function concludeComparison(before: Run, after: Run, changes: readonly Change[]): Conclusion {
  const results = [...before.results, ...after.results];
  const error = reasonForErrors(results);
  const untested = (reason: string): Conclusion => ({ code: EXIT.couldNotTest, reason });
  if (before.partial || after.partial) return untested('one of the runs was interrupted');
  if (before.unusable || after.unusable) return untested('one of the runs had a file that it could not use');
  if (error) return untested(error);
  if (!results.some(wasChecked)) return untested('nothing was checked');
  const counts = CHANGE_KINDS.flatMap((kind) => {
    const { length } = changes.filter((change) => change.kind === kind);
    return length > 0 ? [`${length} ${kind}`] : [];
  });
  const code = changes.some(({ kind }) => GATING.includes(kind)) ? EXIT.failed : EXIT.ok;
  return { code, reason: counts.join(', ') || 'no changes' };
}

/** Several sets of inputs give one result for each backend. */
import type { BufferErrors, CaseInfo, Cause, Result } from '../results/schema.ts';
import { isFailureOrError, withNote } from '../results/status.ts';
import { uncheckedIn } from './drift.ts';
import type { Evaluation } from './evaluate.ts';

/** No later set could make up for this one. */
export function isFinal({ cases, results }: Evaluation): boolean {
  return cases.some(({ defects }) => defects) || results.some(isFailureOrError);
}

/** Marks the backends that were not the reason why the last sets did not run. */
export function withUnrunSets(results: readonly Result[], unrunSets: number): readonly Result[] {
  if (unrunSets === 0 || !results.some(isFailureOrError)) return results;
  return results.map((each) =>
    isFailureOrError(each) || each.status === 'unsupported' ? each : { ...each, unrunSets },
  );
}

function bothErrors(a: BufferErrors | undefined, b: BufferErrors): BufferErrors {
  if (!a) return b;
  const larger = (key: 'maxAbs' | 'maxRel' | 'maxUlp' | 'nmse'): number | undefined =>
    a[key] === undefined || b[key] === undefined ? undefined : Math.max(a[key], b[key]);
  const unstable = (a.unstableShare ?? 0) * a.compared + (b.unstableShare ?? 0) * b.compared;
  return {
    ...(larger('maxAbs') === b.maxAbs ? b : a),
    compared: a.compared + b.compared,
    outside: a.outside + b.outside,
    unstableShare: unstable / (a.compared + b.compared) || undefined,
    maxAbs: larger('maxAbs'),
    maxRel: larger('maxRel'),
    maxUlp: larger('maxUlp'),
    nmse: larger('nmse'),
  };
}

/** The first of each kind, whatever its counts and its example. */
function bothNotes({ notes: a = [] }: Result, { notes: b = [] }: Result): Result['notes'] {
  const kindOf = (note: string): string => note.replace(/ \d+ (\w+?)s?\b/g, ' $1').replace(/: .*/s, '');
  const known = new Set(a.map(kindOf));
  const notes = [...a, ...b.filter((note) => !known.has(kindOf(note)))];
  return notes.length > 0 ? notes : undefined;
}

/** One set of inputs that checks a buffer, or an array in it, is enough. */
function uncheckedInBoth(a: CaseInfo, b: CaseInfo): string[] | undefined {
  const among = (names: readonly string[] = [], others: readonly string[] = []): string[] =>
    names.filter((name) => others.some((other) => `${name}.`.startsWith(`${other}.`)));
  const names = new Set([...among(b.unchecked, a.unchecked), ...among(a.unchecked, b.unchecked)]);
  return names.size > 0 ? [...names] : undefined;
}

function bothResults(a: Result, b: Result): Result {
  const errorsBefore = (buffer: string) => a.errors?.find((each) => each.buffer === buffer);
  const errors = b.errors?.map((each) => bothErrors(errorsBefore(each.buffer), each)) ?? a.errors;
  return {
    ...b,
    status: a.status === 'pass' && b.status === 'undetermined' ? 'pass' : b.status,
    checked: a.checked + b.checked,
    undetermined: a.undetermined + b.undetermined,
    errors,
    notes: bothNotes(a, b),
    unchecked: uncheckedIn(errors ?? []),
  };
}

function bothInfos(a: CaseInfo, b: CaseInfo): CaseInfo {
  const causes = new Map<string, Cause>();
  for (const each of [...(a.causes ?? []), ...(b.causes ?? [])]) {
    const key = `${each.line} ${each.cause}`;
    causes.set(key, { ...each, count: each.count + (causes.get(key)?.count ?? 0) });
  }
  const missedBefore = new Set(a.unexecuted?.map((place) => JSON.stringify(place)));
  const unexecuted = b.unexecuted?.filter((place) => missedBefore.has(JSON.stringify(place)));
  return {
    ...b,
    unchecked: uncheckedInBoth(a, b),
    causes: causes.size > 0 ? [...causes.values()].sort((x, y) => y.count - x.count) : undefined,
    unexecuted: unexecuted?.length ? unexecuted : undefined,
  };
}

/** What the sets so far and the one at `index` give together. A set that ends the case speaks for itself. */
export function withInputSet(before: Evaluation | undefined, next: Evaluation, index: number): Evaluation {
  const noted = (result: Result): Result =>
    withNote(result, `this is input set ${index + 1}; any later ones were not run`);
  const cases = before ? next.cases.map((info, i) => bothInfos(before.cases[i]!, info)) : next.cases;
  if (isFinal(next)) return { cases, results: next.results.map(noted) };
  return {
    cases,
    results: next.results.map((result, i) => (before ? bothResults(before.results[i]!, result) : result)),
  };
}

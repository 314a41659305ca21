/** What tolerances add to a verdict. */
import type { Drift } from '../reference/tolerance.ts';
import { plural } from '../results/exit-code.ts';
import type { BufferErrors } from '../results/schema.ts';
import type { Verdict } from './verdict.ts';

function errorsOf({
  gained: _gained,
  excused: _excused,
  unstable: _unstable,
  worst,
  ...rest
}: Drift): BufferErrors {
  return { ...rest, worst: worst[0]?.name };
}

function excuses({ buffer, excused, unstable }: Drift): string[] {
  if (excused === 0) return [];
  const uncounted = unstable > 0 ? `; ${unstable} too unstable to count as checked` : '';
  return [
    `${buffer} misses the default tolerance in ${plural(excused, 'value')}, by what rounding can explain${uncounted}`,
  ];
}

function outliers({ buffer, byDefault, met, outside, worst: [worst] }: Drift): string[] {
  if (!byDefault || !met || outside === 0) return [];
  const example = `${worst!.name} is ${worst!.actual}, not ${worst!.allowed}`;
  return [
    `${buffer} has ${plural(outside, 'outlier')} that rounding might cause, left unchecked: ${example}`,
  ];
}

function complaint({ buffer, byDefault, tolerance }: Drift): string {
  return `${buffer} is outside ${byDefault ? 'the default' : 'its'} tolerance, ${JSON.stringify(tolerance)}`;
}

/** Of unstable values, a few match by chance. */
const LEAST_SHARE_HOLLOW = 0.99;

export function uncheckedIn(errors: readonly Omit<BufferErrors, 'worst'>[]): string[] | undefined {
  const hollow = errors.filter(({ unstableShare = 0 }) => unstableShare >= LEAST_SHARE_HOLLOW);
  return hollow.length > 0 ? hollow.map(({ buffer }) => buffer) : undefined;
}

/** A tolerance judges values that the spec cannot bound, and holds the others closer than the spec does. */
export function withDrift(verdict: Verdict, drifts: readonly Drift[]): Verdict {
  if (drifts.length === 0) return verdict;
  const gained = drifts.reduce((sum, drift) => sum + drift.gained, 0);
  // The outliers may be the very values that are outside their bounds.
  const spared = verdict.status === 'mismatch' ? [] : drifts.flatMap(outliers);
  const notes = [...(verdict.notes ?? []), ...drifts.flatMap(excuses), ...spared];
  const measured = {
    ...verdict,
    checked: verdict.checked + gained,
    undetermined: verdict.undetermined - gained,
    errors: drifts.map(errorsOf),
    notes: notes.length > 0 ? notes : undefined,
    unchecked: uncheckedIn(drifts),
  };
  const unmet = drifts.filter(({ met }) => !met);
  if (unmet.length === 0 && verdict.status === 'mismatch') return measured;
  if (unmet.length === 0) return { ...measured, status: measured.checked > 0 ? 'pass' : 'undetermined' };
  const message = unmet.map(complaint).join('\n');
  if (verdict.status === 'mismatch') return { ...measured, message };
  return {
    ...measured,
    status: 'drift',
    wrong: unmet.reduce((sum, { outside }) => sum + outside, 0),
    differences: unmet.flatMap(({ worst }) => worst),
    message,
    digest: verdict.output,
  };
}

/** What some results of one backend add up to, in the words that every report uses. */
import type { Result } from '../harness/results/schema.ts';
import { isFailure } from '../harness/results/status.ts';
import { checkedShare } from './summary.ts';

/** From the most pressing to the least: the first that occurs names the whole. */
export const KINDS = ['fail', 'error', 'pass', 'undetermined', 'unsupported', 'not run'] as const;
export type Kind = (typeof KINDS)[number];

export interface Standing {
  readonly kind: Kind;
  readonly counts: Readonly<Record<Kind, number>>;
  readonly total: number;
  /** Failures that the baseline lists. */
  readonly known: number;
  readonly checked: number;
  readonly undetermined: number;
}

type Judged = Pick<Result, 'status' | 'tooLittle'>;

export function kindOf({ status, tooLittle }: Judged): Kind {
  return isFailure(status) || tooLittle ? 'fail' : (status as Kind);
}

export function isTrouble(result: Judged): boolean {
  return kindOf(result) === 'fail' || result.status === 'error';
}

export function standingOf(results: readonly Result[], notRun = 0): Standing {
  const counts = { fail: 0, error: 0, pass: 0, undetermined: 0, unsupported: 0, 'not run': notRun };
  const sum = { total: notRun, known: 0, checked: 0, undetermined: 0 };
  for (const result of results) {
    const { status, count = 1, known, checked, undetermined } = result;
    counts[kindOf(result)] += count;
    sum.total += count;
    sum.known += known && isFailure(status) ? count : 0;
    sum.checked += checked;
    sum.undetermined += undetermined;
  }
  return { kind: KINDS.find((kind) => counts[kind] > 0) ?? 'not run', counts, ...sum };
}

const WHOLE = new Intl.NumberFormat('en-US');
const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export function figure(count: number): string {
  return WHOLE.format(count);
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as `3 fail`, `120 pass` and `4 unsupported`, the most pressing first. */
export function countPhrases({ counts, known }: Standing): string[] {
  return KINDS.filter((kind) => counts[kind] > 0).map(
    (kind) =>
      `${figure(counts[kind])} ${kind}${kind === 'fail' && known > 0 ? ` (${figure(known)} known)` : ''}`,
  );
}

/** How much was really checked. */
export function evidenceOf(sum: Pick<Standing, 'checked' | 'undetermined'>): string {
  const written = sum.checked + sum.undetermined;
  if (written === 0) return 'no values compared';
  if (written === 1 && sum.checked === 1) return '1 value checked';
  if (sum.undetermined === 0) return `${SHORT.format(written)} values checked`;
  return `${checkedShare(sum)} of ${SHORT.format(written)} values checked`;
}

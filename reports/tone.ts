/** One colour for some results, as a badge and a comment's heading show it. */
import { type Kind, type Standing, standingOf } from './standing.ts';
import { type Column, isPartial, surprisesIn } from './survey.ts';

/** `qualified` is neither a failure nor a whole pass. */
export type Tone = Kind | 'qualified';

/** Known failures must not hide that the harness failed. */
export function toneOf({ kind, known, counts }: Standing): Tone {
  if (kind !== 'fail' || known < counts.fail) return kind;
  return counts.error > 0 ? 'error' : 'qualified';
}

/** `pass` is for a whole run on a real backend with no failure. */
export function columnTone(column: Column): Tone {
  const tone = toneOf(standingOf(column.results));
  if (tone !== 'error' && surprisesIn(column).length > 0) return 'fail';
  return tone === 'pass' && (column.backend.emulated || isPartial(column)) ? 'qualified' : tone;
}

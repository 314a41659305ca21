import { idlePartsOf } from '../harness/engine/patterns.ts';
import { type PlannedBatch, plan, type Selection } from '../harness/engine/plan.ts';
import { warn } from './print.ts';
import { ALL_SUITES } from './suites.ts';

type Request = Pick<Selection, 'patterns' | 'profile'>;

/** A slip in a list or an exclusion would go unnoticed. It is no error, since the part may match in a larger profile. */
function warnOfIdleParts({ patterns, profile }: Request): void {
  const compound = patterns.filter((pattern) => /^!|[{|]/.test(pattern));
  const ids = compound.length > 0 ? ALL_SUITES.flatMap((suite) => suite.batches(profile).flat()) : [];
  for (const pattern of compound) {
    for (const part of idlePartsOf(pattern, ids))
      warn(`"${part}", of "${pattern}", matches no case of the ${profile} profile`);
  }
}

/** Brackets hold one character, so `[0-30]` is 0 to 3. */
function warnOfLongRanges(patterns: readonly string[]): void {
  for (const [brackets, first, last] of patterns.join(' ').matchAll(/\[!?(\d+)-(\d\d+)\]/g))
    warn(`${brackets} is one character; a range of numbers is {${first}..${last}}`);
}

export function warnOfSlips(request: Request): void {
  warnOfIdleParts(request);
  warnOfLongRanges(request.patterns);
}

export const noCaseLeftBy = (patterns: readonly string[]): string =>
  `the exclusions of ${patterns.join(' ')} leave no case`;

/** The batches of the cases that a user has asked for. */
export function planSelection(selection: Selection): PlannedBatch[] {
  const batches = plan(ALL_SUITES, selection);
  warnOfSlips(selection);
  return batches;
}

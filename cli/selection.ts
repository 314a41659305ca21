import { idlePartsOf } from '../harness/engine/patterns.ts';
import { type PlannedBatch, plan, type Selection } from '../harness/engine/plan.ts';
import { plainText } from '../reports/text.ts';
import { ALL_SUITES } from './suites.ts';

/** A slip in a list or an exclusion would go unnoticed. It is no error, since the part may match in a larger profile. */
export function warnOfIdleParts({ patterns, profile }: Pick<Selection, 'patterns' | 'profile'>): void {
  const compound = patterns.filter((pattern) => /^!|\{/.test(pattern));
  const ids = compound.length > 0 ? ALL_SUITES.flatMap((suite) => suite.batches(profile).flat()) : [];
  for (const pattern of compound) {
    for (const part of idlePartsOf(pattern, ids))
      console.error(
        plainText(`warning: "${part}", of "${pattern}", matches no case of the ${profile} profile`),
      );
  }
}

/** The batches of the cases that a user has asked for. */
export function planSelection(selection: Selection): PlannedBatch[] {
  const batches = plan(ALL_SUITES, selection);
  warnOfIdleParts(selection);
  return batches;
}

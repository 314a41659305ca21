import { InputError } from '../kernel/errors.ts';
import { idMatcher, isNamedIn, selector } from './patterns.ts';
import type { Profile, Suite } from './suite.ts';

/** A batch to run. It is data, from which any thread or machine generates the same kernel. */
export interface PlannedBatch {
  readonly suite: string;
  readonly seed: number;
  readonly ids: readonly string[];
  /** Those of `ids` that the patterns select. */
  readonly wanted: readonly string[];
}

export interface Selection {
  /** Globs over case ids. One that matches a prefix selects all below it; one that starts with `!` leaves out. */
  readonly patterns: readonly string[];
  readonly profile: Profile;
  readonly seed: number;
}

function hintFor(suites: readonly Suite[], pattern: string): string {
  if (/\.(wgsl|json)$/i.test(pattern)) return '`gpuconform check` runs a file';
  const matches = idMatcher(pattern);
  const inFull = suites.some((suite) => suite.batches('full').some((ids) => ids.some(matches)));
  return inFull ? 'try --profile full' : `the suites are ${suites.map(({ name }) => name).join(', ')}`;
}

/** The batches that hold the selected cases. A pattern that matches nothing is an `InputError`. */
export function plan(suites: readonly Suite[], { patterns, profile, seed }: Selection): PlannedBatch[] {
  const all = suites
    .filter((suite) => !suite.onlyWhenNamed || isNamedIn(patterns, suite.name))
    .flatMap((suite) => suite.batches(profile).map((ids) => ({ suite: suite.name, seed, ids })));
  for (const pattern of patterns.filter((each) => !each.startsWith('!'))) {
    const matches = idMatcher(pattern);
    if (!all.some(({ ids }) => ids.some(matches)))
      throw new InputError(
        `"${pattern}" matches no case of the ${profile} profile; ${hintFor(suites, pattern)}`,
      );
  }
  const selected = selector(patterns);
  return all
    .map((batch) => ({ ...batch, wanted: batch.ids.filter(selected) }))
    .filter(({ wanted }) => wanted.length > 0);
}

/** Baselines on disk, and what a run needs of one. */
import { selector } from '../harness/engine/patterns.ts';
import { PROFILES } from '../harness/engine/suite.ts';
import { type Baseline, baselineSchema, listingsFor } from '../harness/results/baseline.ts';
import { backendsOf, type Scope } from '../harness/results/gate.ts';
import { parseJson } from '../harness/results/json.ts';
import type { BackendInfo } from '../harness/results/schema.ts';
import { readText } from '../suites/files/files.ts';
import { disk } from './disk.ts';
import type { Work } from './lane.ts';
import { warn } from './print.ts';
import { ALL_SUITES } from './suites.ts';

export function readBaseline(path: string): Baseline {
  return parseJson(readText(disk, path), baselineSchema, path);
}

export function warnOfUnrecorded(
  baseline: Baseline,
  path: string,
  backends: readonly { id: string }[],
): void {
  const recorded = backendsOf(baseline);
  for (const { id } of backends.filter(({ id }) => !recorded.has(id)))
    warn(`${path} has no record of ${id}, so none of its cases can be lost or missing`);
}

/** The cases that the baseline marks as not to be run. */
export function skipsIn(baseline: Baseline | undefined, backends: readonly BackendInfo[]): Work['skip'] {
  const skipped = (backend: BackendInfo): Set<string> =>
    new Set(
      [...listingsFor(baseline!, backend)]
        .filter(([, { expectation }]) => expectation === 'skip')
        .map(([id]) => id),
    );
  return baseline && new Map(backends.map((backend) => [backend.id, skipped(backend)]));
}

export function scopeOf(patterns: readonly string[], allBackends: boolean): Scope {
  let existing: ReadonlySet<string> | undefined;
  const exists = (id: string): boolean => {
    existing ??= new Set(ALL_SUITES.flatMap((suite) => suite.batches(PROFILES.at(-1)!).flat()));
    return existing.has(id);
  };
  const selected = selector(patterns);
  return { isGone: (id) => !exists(id) && selected(id), allBackends };
}

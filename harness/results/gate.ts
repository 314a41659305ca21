/** Holds a run against a baseline. */
import { type Baseline, type Listing, listingsFor, meets } from './baseline.ts';
import { unpackIds } from './id-set.ts';
import { isFailure, type Result, type Run, type Surprise } from './schema.ts';
import { expectationFor } from './status.ts';

/** What the run set out to cover. */
export interface Scope {
  /** Whether a case was selected by the patterns but exists in no profile any more. */
  isGone(id: string): boolean;
  /** The user did not name the backends, so all those of the baseline are due. */
  readonly allBackends: boolean;
}

const ABSENT = 'the backend did not run; if it is retired, delete its entries by hand';

/** The backends that a baseline has a record of. */
export function backendsOf({ passed, known }: Baseline): Set<string> {
  return new Set([...Object.keys(passed), ...known.map(({ backend }) => backend)]);
}

/** Why a baseline says nothing about a run, if that is so. */
export function mismatchOf(baseline: Baseline, run: Pick<Run, 'generator' | 'seed'>): string | undefined {
  if (baseline.generator !== run.generator) {
    return `it was made with version ${baseline.generator} of the generator, and this release has version ${run.generator}`;
  }
  return baseline.seed === run.seed
    ? undefined
    : `it was made with --seed ${baseline.seed}, and this run has --seed ${run.seed}`;
}

function surpriseIn(
  result: Result,
  listing: Listing | undefined,
  passedBefore: boolean,
): Pick<Surprise, 'kind' | 'detail'> | undefined {
  if (result.status === 'error' || meets(result, listing?.expectation)) return undefined;
  const detail = `expected ${listing?.expectation ?? 'pass'}, got ${expectationFor(result)}`;
  if (isFailure(result.status)) return { kind: listing ? 'changed' : 'new', detail };
  if (result.status === 'pass') return listing && { kind: 'fixed', detail };
  const mustRun = listing ? listing.expectation === 'garbage' : passedBefore;
  return mustRun ? { kind: 'lost', detail } : undefined;
}

export function surprisesOf(
  run: Pick<Run, 'backends' | 'results'>,
  baseline: Baseline,
  scope: Scope,
): Surprise[] {
  const passedBy = new Map(Object.entries(baseline.passed));
  const present = new Set(run.results.map((result) => result.case));
  const surprises = run.backends.flatMap((backend): Surprise[] => {
    const listings = listingsFor(baseline, backend);
    const passed = unpackIds(passedBy.get(backend.id) ?? []);
    const unexpected = run.results.flatMap((result) => {
      const surprise =
        result.backend === backend.id &&
        surpriseIn(result, listings.get(result.case), passed.has(result.case));
      return surprise ? [{ ...surprise, backend: backend.id, case: result.case }] : [];
    });
    const gone = [...new Set([...passed, ...listings.keys()])].filter(
      (id) => !present.has(id) && scope.isGone(id),
    );
    return [
      ...unexpected,
      ...gone.map(
        (id): Surprise => ({
          kind: 'missing',
          backend: backend.id,
          case: id,
          detail: 'there is no such case',
        }),
      ),
    ];
  });
  const due = scope.allBackends ? backendsOf(baseline) : [];
  const absent = [...due].filter((id) => !run.backends.some((backend) => backend.id === id));
  return [...absent.map((backend): Surprise => ({ kind: 'missing', backend, detail: ABSENT })), ...surprises];
}

/** Marks the results that meet an entry of the baseline, and gives each failure the finding of its block. */
export function markKnown(run: Pick<Run, 'backends' | 'results'>, baseline: Baseline): Result[] {
  const listings = new Map(run.backends.map((backend) => [backend.id, listingsFor(baseline, backend)]));
  return run.results.map((result) => {
    const listing = listings.get(result.backend)!.get(result.case);
    if (!listing || !meets(result, listing.expectation)) return result;
    return {
      ...result,
      ...(isFailure(result.status) && { known: true, finding: listing.block.finding }),
      ...(!listing.expectation.includes(' ') && { expected: listing.expectation }),
    };
  });
}

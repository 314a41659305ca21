/** Puts the shards of a run together again. */
import { InputError } from '../kernel/errors.ts';
import { type Baseline, listingsFor } from './baseline.ts';
import { deviceKey } from './device.ts';
import type { Finding, Run, Surprise } from './schema.ts';

export interface Part {
  /** As the user named it. */
  readonly path: string;
  readonly run: Run & Required<Pick<Run, 'shard'>>;
}

/** What all shards of one run have alike. */
const SHARED: Readonly<Record<string, (run: Part['run']) => unknown>> = {
  release: ({ tool, generator }) => `${tool}, generator ${generator}`,
  seed: ({ seed }) => seed,
  profile: ({ profile }) => profile,
  'number of shards': ({ shard }) => shard.count,
  patterns: ({ shard }) => shard.patterns,
  cases: ({ shard }) => shard.plan,
  baseline: ({ shard }) => shard.baseline ?? 'none',
  backends: ({ backends }) => backends.map(({ id }) => id),
};

const nameOf = ({ run: { shard } }: Part): string => `shard ${shard.index}/${shard.count}`;

function differenceOf({ run }: Part, first: Part): string | undefined {
  for (const [what, read] of Object.entries(SHARED)) {
    const [own, other] = [run, first.run].map((each) => JSON.stringify(read(each)));
    if (own !== other) return `its ${what}: ${own}, not ${other}`;
  }
  const place = run.backends.findIndex((own, i) => deviceKey(own) !== deviceKey(first.run.backends[i]!));
  const backend = run.backends[place];
  return backend && `the device, driver, libraries or flags of ${backend.id} (${backend.device})`;
}

/** The parts in order, if they are each shard of one finished run once. Otherwise an `InputError` names the odd one. */
export function wholeSet(parts: readonly Part[]): Part[] {
  const first = parts[0]!;
  const byIndex = new Map<number, Part>();
  for (const part of parts) {
    const refusal = (reason: string) => new InputError(`${nameOf(part)} ${reason}`, part.path);
    if (part.run.partial) throw refusal('was interrupted; finish it with --resume');
    const difference = differenceOf(part, first);
    if (difference) throw refusal(`does not match ${nameOf(first)} in ${first.path}, in ${difference}`);
    const twin = byIndex.get(part.run.shard.index);
    if (twin) throw refusal(`is repeated: it is also in ${twin.path}`);
    byIndex.set(part.run.shard.index, part);
  }
  const { count } = first.run.shard;
  const indices = Array.from({ length: count }, (_, i) => i + 1);
  const missing = indices.filter((index) => !byIndex.has(index)).map((index) => `${index}/${count}`);
  if (missing.length > 0)
    throw new InputError(
      `missing: shard ${missing.slice(0, 20).join(', ')}${missing.length > 20 ? ', ...' : ''}`,
    );
  return indices.map((index) => byIndex.get(index)!);
}

/** The merged run has the first shard's devices, and a software device's name may differ between shards. */
export function requireSameListings(parts: readonly Part[], baseline: Baseline): void {
  const first = parts[0]!;
  for (const part of parts)
    part.run.backends.forEach((backend, place) => {
      const other = first.run.backends[place]!;
      if (backend.device === other.device) return;
      const [own, merged] = [backend, other].map((each) => listingsFor(baseline, each));
      const odd = part.run.cases.find(({ id }) => own!.get(id)?.expectation !== merged!.get(id)?.expectation);
      if (!odd) return;
      throw new InputError(
        `${nameOf(part)} ran ${backend.id} on ${backend.device}, and ${nameOf(first)} on ${other.device}, ` +
          `of which the baseline expects different results for ${odd.id}; run the shards on one kind of processor`,
        part.path,
      );
    });
}

function distinct<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

function withoutShard(argv: readonly string[]): string[] {
  return argv.filter((word, i) => !/^--shard(=|$)/.test(word) && argv[i - 1] !== '--shard');
}

/** `parts` is a whole set. `batchOf` gives the place in the plan of each case's batch, which restores the order. */
export function merge(parts: readonly Part[], batchOf: ReadonlyMap<string, number>): Run {
  const runs = parts.map(({ run }) => run);
  const { shard: _, ...first } = runs[0]!;
  const placeOf = (id?: string): number => (id === undefined ? -1 : (batchOf.get(id) ?? batchOf.size));
  const inPlanOrder = <T>(items: T[], idOf: (item: T) => string | undefined): T[] =>
    items.sort((a, b) => placeOf(idOf(a)) - placeOf(idOf(b)));
  const backendPlace = ({ backend }: Finding | Surprise) =>
    first.backends.findIndex(({ id }) => id === backend);
  const byBackend = <T extends Finding | Surprise>(items: T[]): T[] =>
    inPlanOrder(items, (item) => item.case).sort((a, b) => backendPlace(a) - backendPlace(b));
  // Each shard reduces its own failures, and each reports what the baseline has but the run lacks.
  const findings = distinct(byBackend(runs.flatMap((run) => run.findings)), ({ id }) => id);
  const surprises = distinct(byBackend(runs.flatMap(({ gate }) => gate?.surprises ?? [])), JSON.stringify);
  return {
    ...first,
    argv: withoutShard(first.argv),
    started: runs.map(({ started }) => started).sort()[0]!,
    seconds: Math.max(...runs.map(({ seconds }) => seconds)),
    cases: inPlanOrder(
      runs.flatMap(({ cases }) => cases),
      ({ id }) => id,
    ),
    results: inPlanOrder(
      runs.flatMap(({ results }) => results),
      (result) => result.case,
    ),
    findings,
    gate: first.gate && { ...first.gate, surprises },
    effort: runs.flatMap(({ effort }) => effort ?? []),
  };
}

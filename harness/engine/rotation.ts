import { InputError } from '../kernel/errors.ts';
import { groupBy } from '../kernel/group-by.ts';
import { isNamedIn } from './patterns.ts';
import { type PlannedBatch, plan } from './plan.ts';
import { randomFor, type Suite } from './suite.ts';

interface Track {
  readonly suite: Suite;
  /** The same for every seed. */
  readonly batches: readonly PlannedBatch[];
  seed: number;
  pending: PlannedBatch[];
  spent: number;
}

/** An endless supply of batches for a hunt. Each suite goes through seed after seed, and gets its share of time. */
export class Rotation {
  private readonly tracks: Track[];

  constructor(suites: readonly Suite[], patterns: readonly string[], firstSeed: number) {
    const selected = groupBy(
      plan(suites, { patterns, profile: 'gate', seed: firstSeed }),
      ({ suite }) => suite,
    );
    this.tracks = suites
      .filter(
        (suite) => selected.has(suite.name) && (suite.huntShare !== 0 || isNamedIn(patterns, suite.name)),
      )
      .map((suite) => ({
        suite,
        batches: selected.get(suite.name)!,
        seed: firstSeed - 1,
        pending: [],
        spent: 0,
      }));
    if (this.tracks.length === 0) throw new InputError('the patterns leave no suite to hunt in');
  }

  get hunted(): Suite[] {
    return this.tracks.map(({ suite }) => suite);
  }

  next(): PlannedBatch {
    const track = this.tracks.reduce((least, each) => (each.spent < least.spent ? each : least));
    if (track.pending.length === 0) {
      track.seed += 1;
      const random = randomFor(track.suite.name, track.seed);
      const own = track.batches.map((batch) => ({ batch, order: random.nextInt() }));
      track.pending = own.sort((a, b) => a.order - b.order).map(({ batch }) => batch);
    }
    return { ...track.pending.pop()!, seed: track.seed };
  }

  /** Records what a batch cost. */
  charge({ suite }: PlannedBatch, milliseconds: number): void {
    const track = this.tracks.find((each) => each.suite.name === suite)!;
    track.spent += milliseconds / (track.suite.huntShare || 1);
  }
}

/**
 * One invocation, and how it follows a branch whose condition is inexact: it takes both paths.
 *
 * Generated code is nested blocks with forward jumps to their ends. A block's *depth* counts the blocks
 * around it, those of callers included. On an inexact condition one path is *parked* at the end of its block
 * while the other runs on; the two merge when execution gets there. The path that the nominal values take is
 * the *nominal* one, and any other is a *ghost*.
 *
 * A write to something that a parked path can still see is *weak*: it may or may not have happened, so it
 * leaves the value undetermined. Ghosts never change a nominal value.
 */
import { type Datum, type Inexact, nominalOf, type Origin } from '../datum.ts';
import type { Cells } from './cells.ts';
import { originOf, unknown } from './origin.ts';
import type { Site, Sites } from './sites.ts';

interface ParkedPath {
  readonly depth: number;
  readonly origin: Origin;
  nominal: boolean;
}

/** How far a ghost has got in one run of a loop. */
export interface Laps {
  count: number;
  /** Once the loop's variables are weak: how many values had been given up when the last lap ended. */
  losses?: number;
}

/** The `doubt` while no path runs, which makes the end of every block look for a parked one. */
const NO_PATH = 0x3fff_ffff;
/** Ghosts follow a loop exactly for this many laps. */
const FREE_LAPS = 2;
/** Further laps for each invocation in loops that store to buffers, where a lost index loses a whole array. */
const SPARE_LAPS = 1024;
/** What a lap costs that reaches nothing new in a buffer, as in a compare-exchange loop. */
const BARREN_LAP = 32;

export class Invocation {
  /** `local_invocation_index`. */
  index = 0;
  privates: readonly Cells[] = [];
  /** The depth of the deepest parked path, or 0. What is declared at a lesser depth is written weakly. */
  doubt = 0;
  ghost = false;
  /** Ghosts pass barriers alone, and so can no longer tell what other invocations have written. */
  missedBarrier = false;
  /** Why the deepest path was parked. */
  origin: Origin | undefined;
  /** Set where it runs without bounds: why whatever it stores to a buffer is undetermined. */
  blur: Origin | undefined;
  private readonly parked: ParkedPath[] = [];
  /** How many values weak writes have given up, by the depth of their variable. */
  private readonly losses: number[] = [];
  private spareLaps = SPARE_LAPS;
  private lostByLastLap = 0;

  constructor(readonly sites: Sites) {}

  start(index: number, privates: readonly Cells[]): void {
    this.index = index;
    this.privates = privates;
    this.missedBarrier = false;
    this.spareLaps = SPARE_LAPS;
  }

  /** Parks the path that jumps to `depth`, which is taken when `condition` is `when`; the other one runs on. */
  fork(condition: Inexact, when: boolean, depth: number, site: Site): void {
    const jumps = condition.nominal === when;
    this.add(depth, jumps && !this.ghost, originOf(condition) ?? this.sites.origin('branch', site));
    this.ghost ||= jumps;
  }

  /** The running path jumps to `depth`, but must wait there for the paths that are parked deeper. */
  park(depth: number): void {
    this.add(depth, !this.ghost, this.origin!);
    this.doubt = NO_PATH;
  }

  /** Execution reaches the end of a block. False if no path goes on from there. */
  arrive(depth: number): boolean {
    const path = this.parked.at(-1)!;
    if (path.depth !== depth) return false;
    this.parked.pop();
    this.ghost = (this.ghost || this.doubt === NO_PATH) && !path.nominal;
    this.settle();
    return true;
  }

  /**
   * A ghost is about to repeat the loop at `depth`; no result means that it should stop. After some laps it
   * writes the loop's variables weakly, and stops when a whole lap has changed nothing.
   */
  lap(before: Laps | undefined, depth: number, stores: boolean): Laps | undefined {
    const laps = before ?? { count: 0 };
    if (laps.losses === undefined) {
      if (laps.count++ < FREE_LAPS || (stores && this.spendLap())) return laps;
      this.add(depth, false, this.origin!);
    }
    // Past its first barrier, a ghost loads other values.
    let losses = Number(this.missedBarrier);
    for (let outer = 0; outer < depth; outer++) losses += this.losses[outer] ?? 0;
    if (losses === laps.losses) return undefined;
    laps.losses = losses;
    return laps;
  }

  /** What a variable declared at `depth` holds after a weak write. */
  blend(old: Datum, next: Datum, depth: number, origin = this.origin!): Datum {
    if (old === next) return old;
    const earlier = originOf(old);
    // Of a subgroup's reduction, something is still known that a write takes away.
    const isLost = earlier !== undefined && !('share' in earlier);
    if (isLost && this.ghost) return old;
    if (!isLost) this.lose(depth);
    return unknown(nominalOf(this.ghost ? old : next), earlier ?? origin);
  }

  /** A function's result, when paths that were parked may each have returned one. */
  either(old: Datum | Datum[], next: Datum | Datum[], depth: number): Datum | Datum[] {
    if (!Array.isArray(old)) return this.blend(old, next as Datum, depth);
    return old.map((part, i) => this.blend(part, (next as Datum[])[i]!, depth));
  }

  /** Notes that a value became undetermined, so that ghosts go round their loops again. */
  lose(depth: number): void {
    this.losses[depth] = (this.losses[depth] ?? 0) + 1;
  }

  private spendLap(): boolean {
    const lost = this.losses[0] ?? 0;
    this.spareLaps -= lost === this.lostByLastLap ? BARREN_LAP : 1;
    this.lostByLastLap = lost;
    return this.spareLaps >= 0;
  }

  private add(depth: number, nominal: boolean, origin: Origin): void {
    const { parked } = this;
    let i = parked.length;
    while (i > 0 && parked[i - 1]!.depth > depth) i--;
    if (i > 0 && parked[i - 1]!.depth === depth) parked[i - 1]!.nominal ||= nominal;
    else if (i === parked.length) parked.push({ depth, nominal, origin });
    else parked.splice(i, 0, { depth, nominal, origin });
    this.settle();
  }

  private settle(): void {
    const deepest = this.parked.at(-1);
    this.doubt = deepest?.depth ?? 0;
    this.origin = deepest?.origin;
  }
}

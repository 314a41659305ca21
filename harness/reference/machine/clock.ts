import type { Origin } from '../datum.ts';
import type { Invocation } from './invocation.ts';

/**
 * Tells which accesses to an address space are ordered. Barriers cut a workgroup's run into *epochs*; each
 * invocation has a stamp for each epoch, and stamps grow as the dispatch goes on. 0 stands for no access.
 */
export class Clock {
  /** The first stamp of this epoch. */
  epoch = 1;
  /** The first stamp of this workgroup, where workgroups share the address space. */
  private workgroup = 1;
  /** Why another execution may not reach a barrier that this one did. */
  doubt: Origin | undefined;

  /** To a `wary` clock, such a barrier orders nothing. */
  constructor(
    private readonly invocations: number,
    private readonly acrossWorkgroups: boolean,
    readonly wary: boolean,
  ) {}

  barrier(doubt?: Origin): void {
    this.doubt = doubt ?? this.doubt;
    if (!doubt || !this.wary) this.epoch += this.invocations + 1;
  }

  nextWorkgroup(): void {
    this.barrier();
    if (this.acrossWorkgroups) this.workgroup = this.epoch;
  }

  now(self: Invocation): number {
    return this.epoch + self.index;
  }

  /** A stamp for several invocations of this epoch, which is ordered with none of them. */
  get several(): number {
    return this.epoch + this.invocations;
  }

  isOtherWorkgroup(stamp: number): boolean {
    return stamp !== 0 && stamp < this.workgroup;
  }

  /** Whether nothing orders an earlier access before one made `now`. */
  unordered(stamp: number, now: number): boolean {
    return stamp >= this.epoch ? stamp !== now : this.isOtherWorkgroup(stamp);
  }

  /** One stamp that is unordered with every later access that either of the two is. */
  merge(stamp: number, now: number): number {
    if (!this.unordered(stamp, now)) return now;
    return stamp >= this.epoch ? this.several : stamp;
  }
}

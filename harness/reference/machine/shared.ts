import { locate, runtimeLength } from '../../kernel/layout.ts';
import type { Type } from '../../kernel/types.ts';
import { type Datum, nominalOf, type Origin } from '../datum.ts';
import { type Address, forEachCandidate, type Stray } from './address.ts';
import type { Allocation } from './allocation.ts';
import type { Access, Defects } from './defects.ts';
import type { Accesses, History } from './history.ts';
import type { Invocation } from './invocation.ts';
import { originOf, unknown } from './origin.ts';
import { type Kind, type Leaf, sizeOfKind } from './scalars.ts';
import type { Site } from './sites.ts';

export interface Binding {
  readonly name: string;
  readonly type: Type;
  readonly allocation: Allocation;
  readonly offset: number;
  readonly size: number;
  /** It is workgroup memory. */
  readonly scratch?: boolean;
}

/** The last write that went over some places, and whose write it was not ordered with. */
interface Scatter {
  readonly stamp: number;
  readonly after?: 'invocation' | 'workgroup';
}

/** A `uniform`, `storage` or `workgroup` variable during one dispatch. Addresses count bytes. */
export class Shared {
  /** What `arrayLength` gives. */
  readonly length: number;
  readonly allocation: Allocation;
  readonly base: number;
  /** Stray writes that are still in force, so that a million invocations need not each go over the array. */
  private readonly scatters = new Map<string, Scatter>();

  /** Only a writable variable has a `history`. */
  constructor(
    private readonly binding: Binding,
    readonly history: History | undefined,
    private readonly defects: Defects,
  ) {
    this.length = runtimeLength(binding.type, binding.size) ?? 0;
    this.allocation = binding.allocation;
    this.base = binding.offset;
  }

  load(self: Invocation, at: Address, offset: number, site: Site, kind: Kind): Datum {
    if (typeof at !== 'number') {
      if (!this.reaches(self, at, 'read', site)) return this.anything(at, offset, kind);
      return unknown(nominalOf(this.load(self, at.nominal, offset, site, kind)), at.origin);
    }
    const byte = this.base + at + offset;
    const value = this.allocation.get(byte, kind);
    return this.history ? this.observe(self, byte, site, value, this.history) : value;
  }

  store(self: Invocation, at: Address, offset: number, site: Site, kind: Kind, value: Datum): void {
    const byte = this.target(self, at, offset, site, kind);
    if (byte < 0) return;
    this.claim(self, byte, site);
    const infinite = typeof value === 'number' && !Number.isFinite(value);
    this.commit(
      self,
      at,
      byte,
      site,
      kind,
      infinite ? unknown(value, self.sites.origin('notFinite', site)) : value,
    );
  }

  loadAll(self: Invocation, at: Address, offset: number, site: Site, leaves: readonly Leaf[]): Datum[] {
    return leaves.map((leaf) => this.load(self, at, offset + leaf.offset, site, leaf.kind));
  }

  storeAll(
    self: Invocation,
    at: Address,
    offset: number,
    site: Site,
    leaves: readonly Leaf[],
    values: readonly Datum[],
  ): void {
    for (let i = 0; i < leaves.length; i++) {
      this.store(self, at, offset + leaves[i]!.offset, site, leaves[i]!.kind, values[i]!);
    }
  }

  /** Writing one component may access the whole vector (WGSL, "Memory Operation"). */
  claimVector(self: Invocation, at: Address, offset: number, site: Site, kind: Kind, width: number): void {
    if (self.ghost || (typeof at !== 'number' && at.fault)) return;
    const first = this.base + (typeof at === 'number' ? at : at.nominal) + offset;
    for (let i = 0; i < width; i++) this.claim(self, first + i * sizeOfKind(kind), site);
  }

  /** Gives up on whatever a write might hit, and gives the byte that it hits nominally, or -1. */
  target(self: Invocation, at: Address, offset: number, site: Site, kind: Kind): number {
    if (typeof at === 'number') {
      if (!self.ghost) return this.base + at + offset;
      this.mayWrite(self, this.base + at + offset, kind, self.origin!, this.history!.clock.now(self));
      return -1;
    }
    this.allocation.isShuffled = true;
    const reached = this.reaches(self, at, 'written', site);
    if (reached || self.ghost) this.scatter(self, at, offset, kind);
    return reached ? this.base + at.nominal + offset : -1;
  }

  /** Stores a value at the `target` of `at`, once the access has been recorded. */
  commit(self: Invocation, at: Address, byte: number, site: Site, kind: Kind, value: Datum): void {
    const { allocation } = this;
    const history = this.history!;
    const slot = byte >> allocation.shift;
    history.stored[slot] = 1;
    history.stored[(byte + sizeOfKind(kind) - 1) >> allocation.shift] = 1;
    if (typeof at !== 'number' || history.mayBeOverwritten(slot, history.clock.now(self))) {
      const origin = allocation.originAt(slot) ?? self.sites.origin('possibleRace', site);
      allocation.set(byte, kind, unknown(nominalOf(value), origin));
    } else if (self.blur && !this.binding.scratch && !originOf(value)) {
      allocation.set(byte, kind, unknown(nominalOf(value), self.blur));
    } else {
      allocation.set(byte, kind, self.doubt === 0 ? value : self.blend(allocation.get(byte, kind), value, 0));
    }
  }

  /** Whether the nominal execution accesses a valid place here. Reports it if it accesses an invalid one. */
  reaches(self: Invocation, at: Stray, verb: Access['verb'], site: Site): boolean {
    if (self.ghost) return false;
    if (at.fault) this.defects.outOfBounds(this.binding.name, { verb, site }, at.fault);
    return !at.fault;
  }

  /** Gives up on all that this dispatch has not written. */
  forgetUntouched(origin: Origin): void {
    const { allocation, base, history, binding } = this;
    if (!history || binding.scratch) return;
    for (let byte = base; byte < base + binding.size; byte += 1 << allocation.shift) {
      const slot = byte >> allocation.shift;
      if (!history.stored[slot] && !allocation.originAt(slot)) allocation.forget(byte, byte + 1, origin);
    }
  }

  anything(at: Stray, offset: number, kind: Kind): Datum {
    return unknown(nominalOf(this.allocation.get(this.base + at.first + offset, kind)), at.origin);
  }

  private observe(self: Invocation, byte: number, site: Site, value: Datum, history: History): Datum {
    const slot = byte >> this.allocation.shift;
    const now = history.clock.now(self);
    const racy = history.writes.conflicts(slot, now);
    if (self.ghost) {
      if (racy || self.missedBarrier) return unknown(nominalOf(value), self.origin!);
    } else {
      if (racy && history.clock.wary) return unknown(nominalOf(value), history.clock.doubt!);
      if (racy) this.race(byte, history.writes, 'written', { verb: 'read', site });
      history.reads.record(slot, now, site);
    }
    const origin = history.contestedAt(slot);
    return origin ? unknown(nominalOf(value), origin) : value;
  }

  private claim(self: Invocation, byte: number, site: Site): void {
    const history = this.history!;
    const { reads, writes, clock } = history;
    const slot = byte >> this.allocation.shift;
    const now = clock.now(self);
    if (clock.wary) {
      if (writes.conflicts(slot, now)) history.recordPossibleWrite(slot, clock.several);
      history.contestReads(slot, now, clock.doubt!);
    } else {
      if (writes.conflicts(slot, now)) this.race(byte, writes, 'written', { verb: 'written', site });
      if (reads.conflicts(slot, now)) this.race(byte, reads, 'read', { verb: 'written', site });
    }
    writes.record(slot, now, site);
  }

  private mayWrite(self: Invocation, byte: number, kind: Kind, origin: Origin, stamp: number): void {
    const { allocation } = this;
    const history = this.history!;
    const slot = byte >> allocation.shift;
    history.contestReads(slot, history.clock.now(self), origin);
    history.recordPossibleWrite(slot, stamp);
    allocation.labelPossible(slot, kind);
    if (allocation.originAt(slot)) return;
    allocation.forget(byte, byte + sizeOfKind(kind), origin);
    self.lose(0);
  }

  private scatter(self: Invocation, at: Stray, offset: number, kind: Kind): void {
    const { clock } = this.history!;
    const narrow = at.axes.every(({ indices }) => indices);
    if (!narrow && this.isCovered(at, offset, clock.now(self))) return;
    // A wide one stays in force against this invocation too, as it will not be gone over again.
    const stamp = narrow ? clock.now(self) : clock.several;
    forEachCandidate(at, (candidate) =>
      this.mayWrite(self, this.base + candidate + offset, kind, at.origin, stamp),
    );
  }

  /** Whether an earlier scatter over the same places has done all that this one would. Notes it if not. */
  private isCovered(at: Stray, offset: number, now: number): boolean {
    const key = `${at.first + offset} ${at.axes.map(({ indices, count, stride }) => `${indices} ${count} ${stride}`)}`;
    const last = this.scatters.get(key);
    if (last?.stamp === now || last?.after === 'workgroup') return true;
    // A second invocation, and a second workgroup, must still go over them, to contest what the first one did.
    const { clock } = this.history!;
    let after: Scatter['after'];
    if (last && clock.unordered(last.stamp, now))
      after = clock.isOtherWorkgroup(last.stamp) ? 'workgroup' : 'invocation';
    if (after && after === last!.after) return true;
    this.scatters.set(key, { stamp: now, after });
    return false;
  }

  private race(byte: number, earlier: Accesses, verb: Access['verb'], later: Access): void {
    const { name, type, size } = this.binding;
    const slot = byte >> this.allocation.shift;
    this.defects.race(
      () => name + (locate(type, byte - this.base, size) ?? []).map(({ step }) => step).join(''),
      { verb, site: earlier.sites[slot]! },
      later,
      !this.history!.clock.isOtherWorkgroup(earlier.stamps[slot]!),
    );
  }
}

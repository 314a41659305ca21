import type { Origin } from '../datum.ts';
import type { Clock } from './clock.ts';
import type { Site } from './sites.ts';

/**
 * Slots whose value was read as exact and then changed by an invocation that might as well have run first.
 * A dispatch that finds any runs again, and now knows them beforehand.
 */
export class Contested {
  /** Set when a slot is added. */
  grew = false;
  /** By the epoch in which they are contested; under 0, those that are throughout. */
  private readonly slots = new Map<number, Map<number, Origin>>();

  add(epoch: number, slot: number, origin: Origin): void {
    const slots = this.slots.get(epoch) ?? new Map<number, Origin>();
    if (slots.has(slot)) return;
    this.slots.set(epoch, slots.set(slot, origin));
    this.grew = true;
  }

  originAt(epoch: number, slot: number): Origin | undefined {
    if (this.slots.size === 0) return undefined;
    return this.slots.get(0)?.get(slot) ?? this.slots.get(epoch)?.get(slot);
  }
}

/** For each slot, one stamp that stands for all the accesses of one sort so far, and where one was made. */
export class Accesses {
  readonly stamps: Uint32Array;
  readonly sites: Uint32Array;

  constructor(
    slots: number,
    private readonly clock: Clock,
  ) {
    this.stamps = new Uint32Array(slots);
    this.sites = new Uint32Array(slots);
  }

  conflicts(slot: number, now: number): boolean {
    return this.clock.unordered(this.stamps[slot]!, now);
  }

  record(slot: number, now: number, site: Site): void {
    const stamp = this.clock.merge(this.stamps[slot]!, now);
    this.stamps[slot] = stamp;
    if (stamp === now) this.sites[slot] = site;
  }
}

/** Who has touched each slot of a writable variable during one dispatch. */
export class History {
  readonly reads: Accesses;
  readonly writes: Accesses;
  /** 1 where a value was stored. `writes` also has the other components of its vector. */
  readonly stored: Uint8Array;
  /** Writes that the nominal execution does not make, but another might. */
  private possibleWrites: Accesses | undefined;
  /** The families of the atomic operations on each slot, as bits: in this epoch, and in the whole dispatch. */
  private families: { readonly epoch: Uint8Array; readonly ever: Uint8Array } | undefined;

  constructor(
    private readonly slots: number,
    readonly clock: Clock,
    private readonly contested: Contested,
  ) {
    this.reads = new Accesses(slots, clock);
    this.writes = new Accesses(slots, clock);
    this.stored = new Uint8Array(slots);
  }

  contestedAt(slot: number): Origin | undefined {
    return this.contested.originAt(this.clock.epoch, slot);
  }

  /** The slot changes `now`: whoever else has read it may have seen either value. */
  contestReads(slot: number, now: number, origin: Origin): void {
    if (!this.reads.conflicts(slot, now)) return;
    const throughout = this.clock.isOtherWorkgroup(this.reads.stamps[slot]!);
    this.contested.add(throughout ? 0 : this.clock.epoch, slot, origin);
  }

  recordPossibleWrite(slot: number, stamp: number): void {
    this.possibleWrites ??= new Accesses(this.slots, this.clock);
    this.possibleWrites.record(slot, stamp, 0);
  }

  mayBeOverwritten(slot: number, now: number): boolean {
    return this.possibleWrites?.conflicts(slot, now) === true;
  }

  /** Records an atomic update, and gives the families of those that it is not ordered with. */
  recordUpdate(slot: number, now: number, family: number, site: Site): number {
    this.families ??= { epoch: new Uint8Array(this.slots), ever: new Uint8Array(this.slots) };
    const { epoch, ever } = this.families;
    const last = this.writes.stamps[slot]!;
    if (last < this.clock.epoch) epoch[slot] = 0;
    const rivals = this.clock.isOtherWorkgroup(last) ? ever[slot]! : last === now ? 0 : epoch[slot]!;
    epoch[slot]! |= family;
    ever[slot]! |= family;
    this.writes.record(slot, now, site);
    return rivals;
  }
}

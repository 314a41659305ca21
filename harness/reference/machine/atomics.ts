/**
 * Atomics. Unordered updates of one *family* commute, so the value that they leave is exact. What an
 * invocation sees on the way is exact only if no update by another is unordered with it.
 */
import { type Datum, nominalOf } from '../datum.ts';
import type { Address } from './address.ts';
import type { Invocation } from './invocation.ts';
import { originOf, unknown } from './origin.ts';
import type { Kind } from './scalars.ts';
import type { Shared } from './shared.ts';
import type { Site } from './sites.ts';

const STORES = 1;
const ALL_FAMILIES = 0xff;

/** Each update's family, as a bit, and the operation that gives its new value; a store has none. */
export const UPDATES: ReadonlyMap<string, { readonly family: number; readonly operation?: string }> = new Map(
  [
    ['atomicStore', { family: STORES }],
    ['atomicExchange', { family: STORES }],
    ['atomicAdd', { family: 2, operation: 'add' }],
    ['atomicSub', { family: 2, operation: 'subtract' }],
    ['atomicMin', { family: 4, operation: 'min' }],
    ['atomicMax', { family: 8, operation: 'max' }],
    ['atomicAnd', { family: 16, operation: 'and' }],
    ['atomicOr', { family: 32, operation: 'or' }],
    ['atomicXor', { family: 64, operation: 'xor' }],
  ],
);

export interface Update {
  readonly family: number;
  readonly operation?: string;
  readonly combine: ((old: Datum, operand: Datum) => Datum) | undefined;
}

export function atomicLoad(
  memory: Shared,
  self: Invocation,
  at: Address,
  offset: number,
  site: Site,
  kind: Kind,
): Datum {
  const { allocation, base } = memory;
  if (typeof at !== 'number') {
    if (!memory.reaches(self, at, 'read', site)) return memory.anything(at, offset, kind);
    return unknown(nominalOf(allocation.get(base + at.nominal + offset, kind)), at.origin);
  }
  const history = memory.history!;
  const slot = (base + at + offset) >> allocation.shift;
  const now = history.clock.now(self);
  const value = allocation.get(base + at + offset, kind);
  const origin = history.writes.conflicts(slot, now)
    ? self.sites.origin('atomicOrder', site)
    : (history.contestedAt(slot) ?? (self.ghost && self.missedBarrier ? self.origin : undefined));
  if (origin) return unknown(nominalOf(value), origin);
  if (!originOf(value)) history.reads.record(slot, now, site);
  return value;
}

/** The write half of a read-modify-write. Where its result is used, `atomicLoad` comes first. */
export function atomicUpdate(
  memory: Shared,
  self: Invocation,
  at: Address,
  offset: number,
  site: Site,
  kind: Kind,
  { family, combine }: Update,
  operand: Datum,
): void {
  const byte = memory.target(self, at, offset, site, kind);
  if (byte < 0) return;
  const history = memory.history!;
  const slot = byte >> memory.allocation.shift;
  const now = history.clock.now(self);
  const order = self.sites.origin('atomicOrder', site);
  history.contestReads(slot, now, order);
  const rivals = history.recordUpdate(slot, now, family, site);
  const old = memory.allocation.get(byte, kind);
  const next = combine ? combine(old, operand) : operand;
  const commutes = rivals === 0 || (rivals === family && (combine !== undefined || next === old));
  if (family === STORES && (!commutes || self.doubt > 0 || originOf(next)))
    memory.allocation.isShuffled = true;
  memory.commit(
    self,
    at,
    byte,
    site,
    kind,
    commutes ? next : unknown(nominalOf(next), originOf(next) ?? order),
  );
}

const REPLACE: Update = { family: ALL_FAMILIES, combine: undefined };

/** Gives `old_value` and `exchanged`. Only a comparison that fails has one outcome. */
export function compareExchange(
  memory: Shared,
  self: Invocation,
  at: Address,
  offset: number,
  site: Site,
  kind: Kind,
  expected: Datum,
  value: Datum,
): Datum[] {
  const old = atomicLoad(memory, self, at, offset, site, kind);
  const equal = nominalOf(old) === nominalOf(expected);
  if (!equal && typeof old !== 'object' && typeof expected !== 'object') return [old, false];
  const origin = originOf(old) ?? originOf(expected) ?? self.sites.origin('spurious', site);
  const next = unknown(nominalOf(equal ? value : old), origin);
  atomicUpdate(memory, self, at, offset, site, kind, REPLACE, next);
  return [old, unknown(equal, origin)];
}

import { FORMATS, roundDown, roundUp } from '../../kernel/formats.ts';
import type { Type } from '../../kernel/types.ts';
import { type Datum, fromBits, type Inexact, type Origin, range, settle, undetermined } from '../datum.ts';
import { originOf } from './origin.ts';
import {
  F16,
  forEachLeaf,
  isFloatKind,
  type Kind,
  nameOfKind,
  readBits,
  readKind,
  writeBits,
  writeKind,
} from './scalars.ts';
import { CAUSES } from './sites.ts';

/** What is known of a slot. A greater mark says that it is undetermined, and why. */
const EXACT = 0;
const OBJECT = 1;
const RANGE = 2;
const FIRST_ORIGIN = 3;

/**
 * What a buffer or a workgroup variable may hold: its nominal bytes, and beside them what is known of each
 * value that is not exact. That is kept by *slots* of four bytes, or of two where there are f16 values, and
 * mostly in typed arrays, since an image has millions of them.
 */
export class Allocation {
  readonly view: DataView;
  /** The kind of the scalar that was last written at each slot, or 0. */
  readonly written: Uint8Array;
  /** The type of the variable that it was last bound to, by preference a writable one. */
  type: Type | undefined;
  /** Whether a slot has been read before it was written. */
  wasReadUnwritten = false;
  /** Whether a write went to an inexact place, or an atomic store may leave one of several values. */
  isShuffled = false;
  /** 1 for each slot that is `written` only because an execution other than the nominal one may write it. */
  spared: Uint8Array | undefined;
  private marks: Uint32Array | undefined;
  private origins: Origin[] = [];
  private objects: (Inexact | undefined)[] | undefined;
  /** The low and the high end for each slot. */
  private ranges: Float32Array | undefined;
  /** The slots that were given an object since the last `settle`. */
  private readonly unsettled: number[] = [];
  private lastOrigin = 0;

  /** A slot is `1 << shift` bytes. */
  constructor(
    readonly bytes: Uint8Array,
    readonly shift: 1 | 2,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.written = new Uint8Array(Math.ceil(bytes.length / (1 << shift)));
  }

  clone(): Allocation {
    const copy = new Allocation(new Uint8Array(this.bytes), this.shift);
    copy.written.set(this.written);
    copy.type = this.type;
    copy.isShuffled = this.isShuffled;
    copy.spared = this.spared?.slice();
    copy.marks = this.marks?.slice();
    copy.origins = this.origins.slice();
    copy.objects = this.objects?.slice();
    copy.ranges = this.ranges?.slice();
    return copy;
  }

  get(offset: number, kind: Kind): Datum {
    const slot = offset >> this.shift;
    if (this.written[slot] === 0) this.wasReadUnwritten = true;
    const mark = this.marks === undefined ? EXACT : this.marks[slot]!;
    if (mark === OBJECT) return this.objects![slot]!;
    const nominal = readKind(this.view, offset, kind);
    if (Number.isNaN(nominal)) return fromBits(readBits(this.view, offset, kind), nameOfKind(kind));
    if (mark === EXACT) return nominal;
    if (mark === RANGE) return range(nominal as number, this.ranges![2 * slot]!, this.ranges![2 * slot + 1]!);
    const { cause, line } = this.origins[mark - FIRST_ORIGIN]!;
    return undetermined(nominal, cause, line);
  }

  /** Notes what is written at a slot. An f16 in the upper half of a wider value leaves mere bits in the lower. */
  private label(slot: number, kind: Kind): void {
    this.written[slot] = kind;
    if (kind === F16 && slot % 2 === 1 && this.written[slot - 1] !== F16) this.written[slot - 1] = 0;
  }

  /** Notes a write that the nominal execution may not make. */
  labelPossible(slot: number, kind: Kind): void {
    this.spared ??= new Uint8Array(this.written.length);
    if (this.written[slot] === 0) this.spared[slot] = 1;
    this.label(slot, kind);
  }

  set(offset: number, kind: Kind, value: Datum): void {
    const slot = offset >> this.shift;
    this.label(slot, kind);
    if (this.spared) this.spared[slot] = 0;
    writeKind(this.view, offset, kind, typeof value === 'object' ? value.nominal : value);
    if (typeof value !== 'object') {
      if (this.marks) this.marks[slot] = EXACT;
      return;
    }
    this.marks ??= new Uint32Array(this.written.length);
    if (value.kind === 'undetermined') {
      if (value.bits !== undefined) writeBits(this.view, offset, kind, value.bits);
      this.marks[slot] = this.markFor(value);
      return;
    }
    if (this.marks[slot] !== OBJECT) this.unsettled.push(slot);
    this.marks[slot] = OBJECT;
    this.objects ??= new Array(this.written.length);
    this.objects[slot] = value;
  }

  /** Why the slot may hold anything, if it may. */
  originAt(slot: number): Origin | undefined {
    const mark = this.marks === undefined ? EXACT : this.marks[slot]!;
    return mark < FIRST_ORIGIN ? undefined : this.origins[mark - FIRST_ORIGIN];
  }

  /** The bytes from `start` to `end` may hold anything. Their nominal values stay. */
  forget(start: number, end: number, origin: Origin): void {
    this.marks ??= new Uint32Array(this.written.length);
    this.marks.fill(this.markFor(origin), start >> this.shift, ((end - 1) >> this.shift) + 1);
  }

  /** Reduces floats to their ranges, once no compiler can reorder arithmetic across the stores that made them. */
  settle(): void {
    for (const slot of this.unsettled) {
      const kind = this.written[slot]!;
      if (this.marks![slot] !== OBJECT || !isFloatKind(kind)) continue;
      const value = settle(this.objects![slot]!);
      if (typeof value === 'object' && value.kind !== 'range') continue;
      this.objects![slot] = undefined;
      this.marks![slot] = typeof value === 'object' ? RANGE : EXACT;
      if (typeof value !== 'object') continue;
      const format = kind === F16 ? FORMATS.f16 : FORMATS.f32;
      this.ranges ??= new Float32Array(2 * this.written.length);
      this.ranges[2 * slot] = roundUp(format, value.low);
      this.ranges[2 * slot + 1] = roundDown(format, value.high);
    }
    this.unsettled.length = 0;
  }

  zero(): void {
    this.bytes.fill(0);
    this.written.fill(0);
    this.spared?.fill(0);
    this.marks?.fill(EXACT);
    this.unsettled.length = 0;
  }

  /** Forgets each inexact value that a variable of `type` would see as another kind of scalar. */
  reinterpret(type: Type, start: number, size: number): void {
    const seenAs = new Uint8Array(this.written.length);
    forEachLeaf(type, size, start, (offset, kind) => {
      seenAs[offset >> this.shift] = kind;
    });
    this.written.forEach((kind, slot) => {
      // A load of a whole word looks only at its first slot.
      const isUpperHalf = this.shift === 1 && slot % 2 === 1 && seenAs[slot - 1] && seenAs[slot - 1] !== F16;
      const origin = isUpperHalf && this.originAt(slot);
      if (origin) this.forget((slot - 1) << 1, slot << 1, origin);
      if (kind === 0 || kind === seenAs[slot]) return;
      const value = this.get(slot << this.shift, kind);
      // A zero may have been stored with either sign.
      if (typeof value === 'object' || (isFloatKind(kind) && value === 0)) {
        const word = (slot << this.shift) & ~2;
        this.forget(word, word + 4, originOf(value) ?? { cause: CAUSES.reinterpreted });
      }
    });
  }

  private markFor({ cause, line }: Origin): number {
    const last = this.origins[this.lastOrigin];
    if (last?.cause !== cause || last.line !== line) {
      const index = this.origins.findIndex((origin) => origin.cause === cause && origin.line === line);
      this.lastOrigin = index >= 0 ? index : this.origins.push({ cause, line }) - 1;
    }
    return FIRST_ORIGIN + this.lastOrigin;
  }
}

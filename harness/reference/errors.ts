/** The errors of one buffer's values, summed up and held against a tolerance. */
import type { Tolerance } from '../kernel/case.ts';
import { formatOf, spacing } from '../kernel/formats.ts';
import { isFloatKind, type Kind, nameOfKind } from './machine/scalars.ts';
import { MOST_DIFFERENCES } from './tally.ts';

export interface Miss {
  readonly slot: number;
  readonly kind: Kind;
  readonly abs: number;
  readonly rel: number;
  readonly ulp: number;
  /** The error as a multiple of what the tolerance allows, or in absolute terms if it allows none. */
  readonly excess: number;
  /** It meets none of `abs`, `rel` and `ulp`. */
  readonly isOutside: boolean;
}

/** The gap between values of this kind around `value`. */
export function unitAt(value: number, kind: Kind): number {
  const format = formatOf(nameOfKind(kind));
  return format ? spacing(format, value) : 1;
}

export class Errors {
  compared = 0;
  /** How many met none of `abs`, `rel` and `ulp`. */
  outside = 0;
  maxAbs = 0;
  /** A wanted zero has no relative error, and is left out of these two. */
  maxRel = 0;
  maxUlp = 0;
  /** The values that are furthest off, worst first. */
  readonly worst: Miss[] = [];
  /** The channels of a pixel count as one value. */
  private lastSlot = -1;
  private lastOutside = -1;
  private readonly squares = { error: 0, wanted: 0 };
  private readonly floatSquares = { error: 0, wanted: 0 };
  /** `nmse` alone judges only the buffer as a whole. */
  private readonly limitsValues: boolean;

  constructor(private readonly tolerance: Tolerance) {
    const { abs, rel, ulp, nmse, outliers } = tolerance;
    this.limitsValues = nmse === undefined || (abs ?? rel ?? ulp ?? outliers) !== undefined;
  }

  /** The sum of squared errors over the sum of squared wanted values. An id beside a float must not hide its error. */
  get nmse(): number {
    return Math.max(...[this.squares, this.floatSquares].map(({ error, wanted }) => error && error / wanted));
  }

  /** `outliers` below 1 is a share of the values, and otherwise a count. */
  get met(): boolean {
    const { outliers = 0, nmse = Infinity } = this.tolerance;
    return this.outside <= (outliers < 1 ? outliers * this.compared : outliers) && this.nmse <= nmse;
  }

  /** `slack` is an absolute error that this one value is allowed besides. */
  add(slot: number, kind: Kind, wanted: number, got: number, slack: number): void {
    if (slot !== this.lastSlot) this.compared++;
    this.lastSlot = slot;
    const isFloat = isFloatKind(kind);
    const square = Number.isFinite(wanted) ? wanted * wanted : 0;
    this.squares.wanted += square;
    if (isFloat) this.floatSquares.wanted += square;
    if (got === wanted || Object.is(got, wanted)) return;
    const { tolerance, worst } = this;
    const finite = Number.isFinite(got - wanted);
    const abs = finite ? Math.abs(got - wanted) : Infinity;
    const rel = finite ? abs / Math.abs(wanted) : Infinity;
    const ulp = finite ? abs / unitAt(wanted, kind) : Infinity;
    this.squares.error += abs * abs;
    if (isFloat) this.floatSquares.error += abs * abs;
    this.maxAbs = Math.max(this.maxAbs, abs);
    if (wanted !== 0) {
      this.maxRel = Math.max(this.maxRel, rel);
      this.maxUlp = Math.max(this.maxUlp, ulp);
    }
    if (slack === Infinity) return;
    const multiple = Math.min(
      abs / Math.max(tolerance.abs ?? 0, slack),
      rel / (tolerance.rel ?? 0),
      ulp / (tolerance.ulp ?? 0),
    );
    const isOutside = multiple > 1 && this.limitsValues;
    if (isOutside && slot !== this.lastOutside) {
      this.outside++;
      this.lastOutside = slot;
    }
    const excess = tolerance.abs || tolerance.rel || tolerance.ulp ? multiple : abs;
    if (worst.length === MOST_DIFFERENCES && excess <= worst.at(-1)!.excess) return;
    const same = worst.findIndex((miss) => miss.slot === slot);
    if (same >= 0 && excess <= worst[same]!.excess) return;
    worst[same < 0 ? worst.length : same] = { slot, kind, abs, rel, ulp, excess, isOutside };
    worst.sort((a, b) => b.excess - a.excess).splice(MOST_DIFFERENCES);
  }
}

/** Whether one value meets `abs`, `rel` or `ulp`, or is equal. */
export function isNear({ abs, rel, ulp }: Tolerance, kind: Kind, wanted: number, got: number): boolean {
  const errors = new Errors({ abs, rel, ulp });
  errors.add(0, kind, wanted, got, 0);
  return errors.met;
}

/**
 * Where terms cancel, another order or a fused product may leave any residue up to the size of their rounding errors.
 * A very small one shows what the kernel makes of a divisor that comes close to zero.
 */
import type { Format } from '../../kernel/formats.ts';
import { type Arithmetic, NominalMachine } from './nominal.ts';

/** A sum within so many roundings of its terms has cancelled. */
const ROUNDINGS = 16;
const REMEMBERED = 32;

/** Exact terms leave no residue. A recent inexact result is known again by its magnitude. */
class Cancelling extends NominalMachine {
  private readonly inexact = new Float64Array(REMEMBERED);
  private count = 0;

  constructor(
    format: Format,
    private readonly sign: number,
  ) {
    super(format);
  }

  private isInexact(x: number): boolean {
    return x !== 0 && this.inexact.includes(Math.abs(x));
  }

  private marked(x: number): number {
    if (x && !this.isInexact(x)) this.inexact[this.count++ % REMEMBERED] = Math.abs(x);
    return x;
  }

  protected override round(x: number): number {
    const rounded = super.round(x);
    return rounded === x ? x : this.marked(rounded);
  }

  override multiply(x: number, y: number): number {
    return this.isInexact(x) || this.isInexact(y) ? this.marked(super.multiply(x, y)) : super.multiply(x, y);
  }

  override add(x: number, y: number): number {
    if (!this.isInexact(x) && !this.isInexact(y)) return super.add(x, y);
    const { epsilon } = this.format;
    const [sum, rounding] = [super.add(x, y), epsilon * Math.abs(x)];
    // The least that an exact product can leave.
    const residue = this.sign * rounding * epsilon;
    return this.marked(Math.abs(sum) < ROUNDINGS * rounding ? this.round(residue) : sum);
  }
}

export function cancelling(sign: 1 | -1): Arithmetic {
  return (format) => new Cancelling(format, sign);
}

/**
 * Where terms cancel, another order or a fused product may leave any residue up to the size of their rounding errors.
 * A very small one shows what the kernel makes of a divisor that comes close to zero.
 */
import type { Format } from '../../kernel/formats.ts';
import { type Arithmetic, NominalMachine } from './nominal.ts';

/** A sum within so many roundings of its terms has cancelled. */
const ROUNDINGS = 16;

class Cancelling extends NominalMachine {
  constructor(
    format: Format,
    private readonly sign: number,
  ) {
    super(format);
  }

  override add(x: number, y: number): number {
    const sum = super.add(x, y);
    const rounding = this.format.epsilon * Math.abs(x);
    // The least that an exact product can leave.
    return Math.abs(sum) < ROUNDINGS * rounding
      ? this.round(this.sign * rounding * this.format.epsilon)
      : sum;
  }
}

export function cancelling(sign: 1 | -1): Arithmetic {
  return (format) => new Cancelling(format, sign);
}

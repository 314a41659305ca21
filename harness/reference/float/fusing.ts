/**
 * A fused multiply-add does not round its product. Where terms cancel, that leaves a residue which may be far smaller
 * than any that a rounding leaves, and so comes nearer to a pole.
 */
import type { Format } from '../../kernel/formats.ts';
import { type Arithmetic, NominalMachine } from './nominal.ts';

/** Enough for the products between the first and the last term of a 4x4 determinant. */
const REMEMBERED = 32;

/** Which term of a sum is fused, if both are products. */
export type Side = 'left' | 'right';

/** A recent product that was rounded is known again by its value. */
class Fusing extends NominalMachine {
  private readonly rounded = new Float64Array(REMEMBERED);
  private readonly exact = new Float64Array(REMEMBERED);
  private count = 0;

  constructor(
    format: Format,
    private readonly side: Side,
  ) {
    super(format);
  }

  override multiply(x: number, y: number): number {
    const product = super.multiply(x, y);
    if (product && product !== x * y && Number.isFinite(product)) {
      const place = this.count++ % REMEMBERED;
      this.rounded[place] = Math.abs(product);
      this.exact[place] = Math.abs(x * y);
    }
    return product;
  }

  /** The last product that was rounded to `x` or its negative, or with `isEarlier` the last but one, if there are two. */
  private unrounded(x: number, isEarlier: boolean): number | undefined {
    let found: number | undefined;
    for (let age = 1; age <= Math.min(this.count, REMEMBERED); age++) {
      const place = (this.count - age) % REMEMBERED;
      if (this.rounded[place] !== Math.abs(x)) continue;
      const isWanted = !isEarlier || found !== undefined;
      found = Math.sign(x) * this.exact[place]!;
      if (isWanted) break;
    }
    return found;
  }

  override add(x: number, y: number): number {
    const left = this.unrounded(x, Math.abs(x) === Math.abs(y));
    const right = this.unrounded(y, false);
    const fusesLeft = left !== undefined && (this.side === 'left' || right === undefined);
    return fusesLeft ? super.add(left, y) : super.add(x, right ?? y);
  }
}

export function fusing(side: Side): Arithmetic {
  return (format) => new Fusing(format, side);
}

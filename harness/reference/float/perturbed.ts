/** Arithmetic that errs as another correct device might, to see how far that moves a kernel's results. */
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { type Format, formatOf, isSubnormal, nearest } from '../../kernel/formats.ts';
import { ATAN2, QUOTIENT } from '../../kernel/operations/functions.ts';
import type { FloatFunction } from '../../kernel/operations/meaning.ts';
import type { ScalarName } from '../../kernel/types.ts';
import type { ScalarValue } from '../../kernel/values.ts';
import { type Arithmetic, NOMINAL, NominalMachine } from './nominal.ts';
import { reordering } from './reordering.ts';

/** Gives numbers from -1 to 1. */
type Noise = () => number;

/** The error assumed where WGSL sets none, as for `sin` beyond π: the bound that `sin` has within it. */
const ASSUMED_ERROR = 2 ** -11;

const flushed = (format: Format, x: number): number => (isSubnormal(format, x) ? 0 : x);

/** With no rounding at all, it shows the error of the nominal result itself. */
class Unrounded extends NominalMachine {
  protected override round(x: number): number {
    return x;
  }
}

/**
 * Rounds to nearest, and takes every subnormal operand and result for zero. It is for f32 alone: everyday scales and
 * epsilons are subnormal in f16, and all that they contribute would go unchecked.
 */
class Flushing extends NominalMachine {
  private flush(x: number): number {
    return flushed(this.format, x);
  }

  protected override round(x: number): number {
    return this.flush(super.round(x));
  }

  override add(x: number, y: number): number {
    return super.add(this.flush(x), this.flush(y));
  }

  override multiply(x: number, y: number): number {
    return super.multiply(this.flush(x), this.flush(y));
  }

  override divide(x: number, y: number): number {
    // NVIDIA's Vulkan driver multiplies by the reciprocal.
    return super.divide(isSubnormal(this.format, 1 / y) ? 0 : this.flush(x), this.flush(y));
  }

  override call(fn: FloatFunction, x: number, y = 0): number {
    return super.call(fn, this.flush(x), this.flush(y));
  }

  override compare(test: (x: number, y: number) => boolean, x: number, y: number): boolean {
    return test(this.flush(x), this.flush(y));
  }

  override convert(x: ScalarValue, from: ScalarName, to: ScalarName): ScalarValue {
    return super.convert(from === 'f32' ? this.flush(x as number) : x, from, to);
  }
}

/**
 * Rounds at random and flushes subnormal results. A builtin errs by `lean` times half of what WGSL allows it. `lean` also
 * settles what WGSL leaves open: whether a zero keeps its minus sign, and what a NaN compares or converts to.
 */
class Perturbed extends NominalMachine {
  constructor(
    format: Format,
    private readonly noise: Noise,
    private readonly lean: Noise,
  ) {
    super(format);
  }

  private nudge(x: number, format = this.format): number {
    return x * (1 + this.noise() * format.epsilon);
  }

  private shake(x: number, format = this.format): number {
    return flushed(format, nearest(format, this.nudge(x, format)));
  }

  protected override round(x: number): number {
    if (Object.is(x, -0)) return 0 * this.lean();
    return nearest(this.format, x) === x && !isSubnormal(this.format, x) ? x : this.shake(x);
  }

  override negate(x: number): number {
    return this.round(-x);
  }

  override add(x: number, y: number): number {
    // A compiler may drop either zero, and keep the sign of the other.
    if (x === 0 && y === 0 && (Object.is(x, -0) || Object.is(y, -0))) return this.round(-0);
    // Even a double can lose the smaller term whole.
    const sum = x + y;
    return sum - x === y && sum - y === x ? this.round(sum) : this.shake(sum);
  }

  override divide(x: number, y: number): number {
    return this.call(QUOTIENT, x, y);
  }

  override call(fn: FloatFunction, x: number, y = 0): number {
    // A function with both kinds of bound may meet either.
    if (fn.inherited && (!fn.error || this.lean() > 0)) return fn.inherited(this, x, y) as number;
    if (!fn.error) return super.call(fn, x, y);
    // The origin has no angle, and subnormals may be taken for it.
    if (fn === ATAN2 && Math.max(Math.abs(x), Math.abs(y)) < this.format.minNormal)
      return this.round(this.lean() * Math.PI);
    const value = fn.real(x, y);
    if (!Number.isFinite(value)) return value;
    const allowed = fn.error(this.format, value, x, y);
    if (allowed < Infinity) return this.round(value + (this.lean() * allowed) / 2);
    // Not rounded, or the sine of a huge angle could take only the few values of its neighbours.
    const near = (operand: number): number => flushed(this.format, this.nudge(operand));
    return this.round(fn.real(near(x), near(y)) + this.lean() * ASSUMED_ERROR);
  }

  override compare(test: (x: number, y: number) => boolean, x: number, y: number): boolean {
    return Number.isNaN(x) || Number.isNaN(y) ? this.lean() > 0 : test(x, y);
  }

  override either(usual: number, other: number): number {
    return this.lean() > 0 ? other : usual;
  }

  override convert(x: ScalarValue, from: ScalarName, to: ScalarName): ScalarValue {
    const format = formatOf(to);
    if (!format && Number.isNaN(x)) return super.convert(this.lean() > 0 ? Infinity : -Infinity, from, to);
    const converted = super.convert(x, from, to);
    return format && converted !== Number(x) ? this.shake(Number(x), format) : converted;
  }
}

/**
 * Run 0 does not round. In runs 1 and 2 all builtins err one way, as a device's do; from run 4, at random. Odd runs from
 * 3 reorder terms, and run 3 only flushes besides, since rounding to nearest may err the same way all along a sum.
 */
export function perturbedArithmetic(run: number): Arithmetic {
  if (run === 0) return (format) => new Unrounded(format);
  if (run === 3)
    return reordering((format) => (format.name === 'f32' ? new Flushing(format) : NOMINAL(format)));
  const generator = xoroshiro128plus(run);
  generator.jump();
  const noise: Noise = () => generator.next() / 2 ** 31;
  const lean = run > 2 ? noise : () => (run === 1 ? 1 : -1);
  const perturbed: Arithmetic = (format) => new Perturbed(format, noise, lean);
  return run > 3 && run % 2 === 1 ? reordering(perturbed) : perturbed;
}

/** Arithmetic on nominal values alone, which is many times quicker than on their bounds. */
import { convertScalar } from '../../kernel/conversion.ts';
import { type Format, nearest, scalarFromBits, scalarToBits } from '../../kernel/formats.ts';
import type { Discrete, FloatFunction, Machine } from '../../kernel/operations/meaning.ts';
import type { ScalarName } from '../../kernel/types.ts';
import type { ScalarValue } from '../../kernel/values.ts';

/** Computes on plain values, as if each were exact. */
export interface Arithmetic {
  (format: Format): Machine;
  /** Takes the magnitudes of a kernel's constants, as the kernel is compiled. */
  readonly constants?: Set<number>;
}

/** Written order, rounding to nearest. */
export class NominalMachine implements Machine {
  constructor(readonly format: Format) {}

  protected round(x: number): number {
    return nearest(this.format, x);
  }

  negate(x: number): number {
    return -x;
  }

  add(x: number, y: number): number {
    return this.round(x + y);
  }

  subtract(x: number, y: number): number {
    return this.add(x, -y);
  }

  multiply(x: number, y: number): number {
    return this.round(x * y);
  }

  divide(x: number, y: number): number {
    return this.round(x / y);
  }

  sum(terms: readonly number[]): number {
    return terms.reduce((x, y) => this.add(x, y));
  }

  call(fn: FloatFunction, x: number, y = 0): number {
    return this.round(fn.real(x, y));
  }

  compare(test: (x: number, y: number) => boolean, x: number, y: number): boolean {
    return test(x, y);
  }

  select(ifFalse: ScalarValue, ifTrue: ScalarValue, condition: boolean): ScalarValue {
    return condition ? ifTrue : ifFalse;
  }

  either(usual: number, _other: number): number {
    return usual;
  }

  discrete(fn: Discrete, a: ScalarValue, b?: ScalarValue, c?: ScalarValue, d?: ScalarValue): ScalarValue {
    return fn(a as never, b as never, c as never, d as never);
  }

  convert(x: ScalarValue, from: ScalarName, to: ScalarName): ScalarValue {
    return convertScalar(x, from, to);
  }

  toBits(x: number, scalar: ScalarName): number {
    return scalarToBits(x, scalar);
  }

  fromBits(bits: number, scalar: ScalarName): number {
    return scalarFromBits(bits, scalar);
  }
}

export const NOMINAL: Arithmetic = (format) => new NominalMachine(format);

/** The same, but what is computed from an undetermined value stays undetermined. */
export const TRACING: Arithmetic = (format) => new NominalMachine(format);

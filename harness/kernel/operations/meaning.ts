/**
 * How the table says what an operation computes. A meaning is written once, against a `Machine`. The constant
 * evaluator's machine works on values; the reference's works on the sets of values that WGSL allows.
 */
import type { Format } from '../formats.ts';
import { countOf, elementOf, type ScalarName, scalarOf, type Type } from '../types.ts';
import type { ScalarValue } from '../values.ts';
import type { Overload } from './operation.ts';

/** A scalar: a plain value, or whatever else the machine has made. */
export type Operand = ScalarValue | { readonly nominal: ScalarValue };
export type Vector = readonly Operand[];
export type Matrix = readonly Vector[];
export type Operands = Operand | readonly Operands[];

/** A function of integers and booleans. */
export type Discrete = (...values: never[]) => ScalarValue;

/** The absolute error allowed in the true result `y`; `Infinity` where WGSL sets no bound. */
export type ErrorBound = (format: Format, y: number, first: number, second: number) => number;

/** A function of one or two floats, with its row of WGSL's "Floating Point Accuracy". */
export interface FloatFunction {
  readonly real: (x: number, y: number) => number;
  /** With neither `error` nor `inherited` it is correctly rounded. With both, the worse one applies. */
  readonly error?: ErrorBound;
  readonly inherited?: (m: Machine, x: Operand, y: Operand) => Operand;
  /** Operands at which the function turns or its bound jumps. Between them it is monotonic. */
  readonly turns?: readonly number[];
  /** Results that are allowed besides. */
  readonly also?: (format: Format, x: number, y: number) => readonly number[] | undefined;
}

export interface Machine {
  /** The type of the floats that it computes with. */
  readonly format: Format;
  negate(x: Operand): Operand;
  add(x: Operand, y: Operand): Operand;
  subtract(x: Operand, y: Operand): Operand;
  multiply(x: Operand, y: Operand): Operand;
  divide(x: Operand, y: Operand): Operand;
  /** Adds in no set order. */
  sum(terms: Vector): Operand;
  call(fn: FloatFunction, x: Operand, y?: Operand): Operand;
  compare(test: (x: number, y: number) => boolean, x: Operand, y: Operand): Operand;
  /** Chooses between floats, unless `scalar` says otherwise. */
  select(ifFalse: Operand, ifTrue: Operand, condition: Operand, scalar?: ScalarName): Operand;
  /** Where WGSL allows two results. */
  either(usual: Operand, other: Operand): Operand;
  discrete(fn: Discrete, a: Operand, b?: Operand, c?: Operand, d?: Operand): Operand;
  convert(x: Operand, from: ScalarName, to: ScalarName): Operand;
  toBits(x: Operand, scalar: ScalarName): Operand;
  fromBits(bits: Operand, scalar: ScalarName): Operand;
}

export type Formula = (m: Machine, x: Operand, y: Operand, z: Operand) => Operand;

export type Meaning =
  | { readonly kind: 'discrete'; readonly apply: Discrete }
  | {
      /** Applied to each component, or to the arguments as they are. */
      readonly kind: 'each' | 'whole';
      readonly apply: (m: Machine, ...args: never[]) => Operands;
      /** Several float operations that, on their own, have no other order but that of a `sum`. */
      readonly ordered?: boolean;
      /** Its last step is a `call`, so no later arithmetic can be reordered with its own. */
      readonly opaque?: boolean;
      /** The same in another order, which drivers are known to take. */
      readonly factored?: Formula;
    };

/** A scalar counts as a vector of one. */
export const components = (x: Operand | Vector): Vector => (Array.isArray(x) ? x : [x as Operand]);

export const each = (apply: Formula): Meaning => ({ kind: 'each', apply });
export const whole = (apply: (m: Machine, ...args: never[]) => Operands): Meaning => ({
  kind: 'whole',
  apply,
});
export const ordered = (meaning: Meaning, { opaque = false } = {}): Meaning =>
  meaning.kind === 'discrete' ? meaning : { ...meaning, ordered: true, opaque };
export const calling = (fn: FloatFunction): Meaning => each((m, x, y) => m.call(fn, x, y));

type OnNumbers = (a: number, b: number, c: number, d: number) => ScalarValue;

export interface ByScalar {
  readonly bool?: (a: boolean, b: boolean) => boolean;
  readonly i32?: OnNumbers;
  readonly u32?: OnNumbers;
  readonly abstract?: (a: bigint, b: bigint, c: bigint) => ScalarValue;
  readonly float?: Meaning;
}

/** A component-wise meaning that goes by the scalar type of the first argument. */
export function byScalar(rules: ByScalar): (overload: Overload) => Meaning {
  return ({ parameters }) => {
    const { name } = scalarOf(parameters[0]!)!;
    if (name === 'f32' || name === 'f16' || name === 'abstract-float') return rules.float!;
    return { kind: 'discrete', apply: rules[name === 'abstract-int' ? 'abstract' : name]! };
  };
}

type Applied<T> = (a: T, b: T, c: T, d: T) => T;

/** Extends a function of scalars to the overload's shapes. A scalar argument goes with every component. */
export function componentwise<T>(scalar: Applied<T>, { parameters, result }: Overload): Applied<T> {
  const element = elementOf(result);
  if (!element) return scalar;
  const count = countOf(result)!;
  const inner = componentwise(scalar, {
    parameters: parameters.map((type: Type) => elementOf(type) ?? type),
    result: element,
  });
  const [splitA, splitB, splitC] = parameters.map((type) => type.kind !== 'scalar');
  const at = (value: T, i: number) => (value as readonly T[])[i]!;
  return (a, b, c, d) => {
    const parts = new Array<T>(count);
    for (let i = 0; i < count; i++) {
      parts[i] = inner(splitA ? at(a, i) : a, splitB ? at(b, i) : b, splitC ? at(c, i) : c, d);
    }
    return parts as T;
  };
}

/** The float type that an overload takes or, failing that, gives. */
export function floatNameOf({ parameters, result }: Overload): Format['name'] | undefined {
  return [...parameters, result]
    .map((type) => scalarOf(type)?.name)
    .find((name) => name === 'f32' || name === 'f16' || name === 'abstract-float');
}

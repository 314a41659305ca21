/** WGSL, "Numeric Built-in Functions": those that work on each component. */
import { resultStruct } from '../conversion.ts';
import { FORMATS } from '../formats.ts';
import { abstractInt, i32, isAbstract, scalarOf, withScalar } from '../types.ts';
import { ABSTRACT_MIN } from '../values.ts';
import * as fn from './functions.ts';
import { transpose } from './linear.ts';
import {
  byScalar,
  calling,
  each,
  type FloatFunction,
  type Formula,
  floatNameOf,
  type Machine,
  type Meaning,
  type Operand,
  ordered,
  type Vector,
  whole,
} from './meaning.ts';
import { family, inSomeComponent, type Operation } from './operation.ts';
import { closed, FLOATS, NUMBERS, overload, SIGNED, shapesOf, vectorsOf } from './overloads.ts';

const numeric = family('numeric');
const FLOAT_SHAPES = shapesOf(FLOATS);

function float(name: string, arity: number, accuracy: Operation['accuracy'], meaning: Meaning): Operation {
  return numeric(name, { overloads: closed(arity, FLOAT_SHAPES), accuracy, meaning: () => meaning });
}

const ROUNDINGS = { ceil: fn.CEIL, floor: fn.FLOOR, round: fn.ROUND, trunc: fn.TRUNC };

const APPROXIMATIONS: Readonly<Record<string, FloatFunction>> = {
  acos: fn.ACOS,
  acosh: fn.ACOSH,
  asin: fn.ASIN,
  asinh: fn.ASINH,
  atan: fn.ATAN,
  atanh: fn.ATANH,
  cos: fn.COS,
  cosh: fn.COSH,
  exp: fn.EXP,
  exp2: fn.EXP2,
  inverseSqrt: fn.INVERSE_SQRT,
  log: fn.LOG,
  log2: fn.LOG2,
  sin: fn.SIN,
  sinh: fn.SINH,
  sqrt: fn.SQRT,
  tan: fn.TAN,
  tanh: fn.TANH,
};

const lesser = <T extends number | bigint>(x: T, y: T): T => (y < x ? y : x);
const greater = <T extends number | bigint>(x: T, y: T): T => (x < y ? y : x);
const between = <T extends number | bigint>(x: T, low: T, high: T): T => lesser(greater(x, low), high);

export const clamp: Formula = (m, x, low, high) => m.call(fn.MIN, m.call(fn.MAX, x, low), high);

/** Differs from `clamp` where `low > high`, and WGSL allows both. */
const median: Formula = (m, x, y, z) => m.call(fn.MAX, m.call(fn.MIN, x, y), clamp(m, x, y, z));

const scaling = (factor: number): Meaning =>
  each((m, x) => m.multiply(x, m.convert(factor, 'abstract-float', m.format.name)));

const mix: Formula = (m, x, y, t) => m.add(m.multiply(x, m.subtract(1, t)), m.multiply(y, t));
const MIX: Meaning = {
  kind: 'each',
  apply: mix,
  factored: (m, x, y, t) => m.add(x, m.multiply(m.subtract(y, x), t)),
};

const smoothstep: Formula = (m, low, high, x) => {
  const t = clamp(m, m.divide(m.subtract(x, low), m.subtract(high, low)), 0, 1);
  return m.multiply(m.multiply(t, t), m.subtract(3, m.multiply(2, t)));
};

/** A builtin that splits each component in two, and returns a struct of the two parts. */
function splitting(name: 'frexp' | 'modf', split: (m: Machine, x: Operand) => Vector): Operation {
  const ofScalar = whole(split);
  const ofVector = whole((m, x: Vector) => transpose(x.map((component) => split(m, component))));
  return numeric(name, {
    overloads: FLOAT_SHAPES.map((type) => overload([type], resultStruct(name, type))),
    meaning: ({ parameters }) => (parameters[0]!.kind === 'vector' ? ofVector : ofScalar),
  });
}

export const NUMERIC: readonly Operation[] = [
  numeric('abs', {
    overloads: closed(1, shapesOf(NUMBERS)),
    meaning: byScalar({
      i32: (x) => Math.abs(x) | 0,
      u32: (x) => x,
      abstract: (x) => (x < 0n && x !== ABSTRACT_MIN ? -x : x),
      float: calling(fn.ABS),
    }),
  }),
  numeric('sign', {
    overloads: closed(1, shapesOf(SIGNED)),
    meaning: byScalar({ i32: Math.sign, abstract: (x) => between(x, -1n, 1n), float: calling(fn.SIGN) }),
  }),
  numeric('min', {
    overloads: closed(2, shapesOf(NUMBERS)),
    meaning: byScalar({ i32: lesser, u32: lesser, abstract: lesser, float: calling(fn.MIN) }),
  }),
  numeric('max', {
    overloads: closed(2, shapesOf(NUMBERS)),
    meaning: byScalar({ i32: greater, u32: greater, abstract: greater, float: calling(fn.MAX) }),
  }),
  numeric('clamp', {
    overloads: closed(3, shapesOf(NUMBERS)),
    check: ([, low, high]) =>
      inSomeComponent(low, high, (a, b) => a > b)
        ? 'the low bound of clamp is above its high bound'
        : undefined,
    meaning: byScalar({
      i32: between,
      u32: between,
      abstract: between,
      float: each((m, x, low, high) => m.either(clamp(m, x, low, high), median(m, x, low, high))),
    }),
  }),
  ...Object.entries(ROUNDINGS).map(([name, rounding]) => float(name, 1, 'exact', calling(rounding))),
  ...Object.entries(APPROXIMATIONS).map(([name, row]) => float(name, 1, 'bounded', calling(row))),
  float('atan2', 2, 'bounded', calling(fn.ATAN2)),
  float('pow', 2, 'bounded', calling(fn.POW)),
  float('degrees', 1, 'bounded', scaling(180 / Math.PI)),
  float('radians', 1, 'bounded', scaling(Math.PI / 180)),
  float(
    'saturate',
    1,
    'exact',
    each((m, x) => clamp(m, x, 0, 1)),
  ),
  float(
    'fract',
    1,
    'exact',
    each((m, x) => m.subtract(x, m.call(fn.FLOOR, x))),
  ),
  float(
    'step',
    2,
    'exact',
    each((m, edge, x) =>
      m.select(
        0,
        1,
        m.compare((a, b) => a <= b, edge, x),
      ),
    ),
  ),
  float('fma', 3, 'bounded', ordered(each((m, x, y, z) => m.add(m.multiply(x, y), z)))),
  numeric('mix', {
    overloads: [...closed(3, FLOAT_SHAPES), ...vectorsOf(FLOATS).map((v) => overload([v, v, v.element], v))],
    accuracy: 'bounded',
    meaning: () => MIX,
  }),
  {
    ...float('smoothstep', 3, 'bounded', each(smoothstep)),
    check: ([low, high]) =>
      inSomeComponent(low, high, (a, b) => a === b) ? 'the two edges of smoothstep are equal' : undefined,
  },
  numeric('ldexp', {
    overloads: FLOAT_SHAPES.map((type) =>
      overload([type, withScalar(type, isAbstract(type) ? abstractInt : i32)], type),
    ),
    check: ([, exponent], chosen) => {
      const limit = FORMATS[floatNameOf(chosen)!].bias + 1;
      return inSomeComponent(exponent, limit, (n) => n > limit)
        ? `the exponent of ldexp must be at most ${limit} for ${scalarOf(chosen.result)!.name}`
        : undefined;
    },
    meaning: (chosen) => {
      // Any lower exponent gives the same results, and would underflow a double.
      const lowest = -3 * FORMATS[floatNameOf(chosen)!].bias;
      const limited = (n: number | bigint) => Math.max(Number(n), lowest);
      return each((m, x, n) => m.call(fn.LDEXP, x, m.discrete(limited, n)));
    },
  }),
  splitting('frexp', (m, x) => {
    const exponent = m.call(fn.EXPONENT, x);
    const integer = m.format.name === 'abstract-float' ? 'abstract-int' : 'i32';
    return [m.call(fn.SCALE, x, m.negate(exponent)), m.convert(exponent, m.format.name, integer)];
  }),
  splitting('modf', (m, x) => {
    const part = m.call(fn.TRUNC, x);
    return [m.subtract(x, part), part];
  }),
];

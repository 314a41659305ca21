/** WGSL, "Arithmetic Expressions". */
import { isInteger, matrix, scalarOf, vector, WIDTHS } from '../types.ts';
import { ABSTRACT_MIN, I32_MIN } from '../values.ts';
import { TRUNC } from './functions.ts';
import { matrixTimesMatrix, matrixTimesVector, vectorTimesMatrix } from './linear.ts';
import { type ByScalar, byScalar, each, type Meaning, ordered, whole } from './meaning.ts';
import { family, inSomeComponent, type Operation } from './operation.ts';
import { closed, MATRICES, NUMBERS, overload, SIGNED, shapesOf, vectorsOf } from './overloads.ts';

const arithmetic = family('arithmetic');

const BINARY = [
  ...closed(2, shapesOf(NUMBERS)),
  ...vectorsOf(NUMBERS).flatMap((v) => [overload([v, v.element], v), overload([v.element, v], v)]),
];

const MATRIX_PRODUCTS = MATRICES.flatMap((m) => {
  const [column, row] = [vector(m.rows, m.element), vector(m.columns, m.element)];
  return [
    overload([m, m.element], m),
    overload([m.element, m], m),
    overload([m, row], column),
    overload([column, m], row),
    ...WIDTHS.map((n) => overload([m, matrix(n, m.columns, m.element)], matrix(n, m.rows, m.element))),
  ];
});

const LINEAR_PRODUCTS: Readonly<Record<string, Meaning>> = {
  'matrix vector': ordered(whole(matrixTimesVector)),
  'vector matrix': ordered(whole(vectorTimesMatrix)),
  'matrix matrix': ordered(whole(matrixTimesMatrix)),
};

export const ADDITION: ByScalar = {
  i32: (x, y) => (x + y) | 0,
  u32: (x, y) => (x + y) >>> 0,
  abstract: (x, y) => x + y,
  float: each((m, x, y) => m.add(x, y)),
};

export const MULTIPLICATION: ByScalar = {
  i32: (x, y) => Math.imul(x, y),
  u32: (x, y) => Math.imul(x, y) >>> 0,
  abstract: (x, y) => x * y,
  float: each((m, x, y) => m.multiply(x, y)),
};

const checkDivision: Operation['check'] = ([dividend, divisor], { result }) => {
  if (!isInteger(result)) return undefined;
  if (inSomeComponent(divisor, 0, (y) => Number(y) === 0)) return 'integer division by zero';
  const lowest = scalarOf(result)!.name === 'i32' ? I32_MIN : ABSTRACT_MIN;
  const overflows = inSomeComponent(dividend, divisor, (x, y) => x === lowest && Number(y) === -1);
  return overflows ? `dividing ${lowest} by -1 overflows` : undefined;
};

export const ARITHMETIC: readonly Operation[] = [
  arithmetic('negate', {
    symbol: '-',
    overloads: closed(1, shapesOf(SIGNED)),
    meaning: byScalar({
      i32: (x) => -x | 0,
      abstract: (x) => (x === ABSTRACT_MIN ? x : -x),
      float: each((m, x) => m.negate(x)),
    }),
  }),
  arithmetic('add', {
    symbol: '+',
    overloads: [...BINARY, ...closed(2, MATRICES)],
    meaning: byScalar(ADDITION),
  }),
  arithmetic('subtract', {
    symbol: '-',
    overloads: [...BINARY, ...closed(2, MATRICES)],
    meaning: byScalar({
      i32: (x, y) => (x - y) | 0,
      u32: (x, y) => (x - y) >>> 0,
      abstract: (x, y) => x - y,
      float: each((m, x, y) => m.subtract(x, y)),
    }),
  }),
  arithmetic('multiply', {
    symbol: '*',
    overloads: [...BINARY, ...MATRIX_PRODUCTS],
    meaning: (chosen) =>
      LINEAR_PRODUCTS[chosen.parameters.map((type) => type.kind).join(' ')] ??
      byScalar(MULTIPLICATION)(chosen),
  }),
  // WGSL defines `x / 0` and `MIN / -1` as `x`, and their remainders as 0; C leaves them all undefined.
  arithmetic('divide', {
    symbol: '/',
    overloads: BINARY,
    accuracy: 'bounded',
    check: checkDivision,
    meaning: byScalar({
      i32: (x, y) => (y === 0 ? x : (x / y) | 0),
      u32: (x, y) => (y === 0 ? x : (x / y) >>> 0),
      abstract: (x, y) => (y === 0n ? x : x / y),
      float: each((m, x, y) => m.divide(x, y)),
    }),
  }),
  arithmetic('remainder', {
    symbol: '%',
    overloads: BINARY,
    accuracy: 'bounded',
    check: checkDivision,
    meaning: byScalar({
      i32: (x, y) => (y === 0 ? 0 : (x % y) | 0),
      u32: (x, y) => (y === 0 ? 0 : (x % y) >>> 0),
      abstract: (x, y) => (y === 0n ? 0n : x % y),
      float: ordered(each((m, x, y) => m.subtract(x, m.multiply(y, m.call(TRUNC, m.divide(x, y)))))),
    }),
  }),
];

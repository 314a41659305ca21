/** The float functions with their accuracy (WGSL, "Accuracy of Concrete Floating Point Expressions"). */
import { exponentOf, type Format, isSubnormal, powerOfTwo, ulp } from '../formats.ts';
import type { ErrorBound, FloatFunction, Machine, Operand } from './meaning.ts';

const by = (format: Format, f32: number, f16: number): number => (format.name === 'f16' ? f16 : f32);

export function ulps(f32: number, f16 = f32): ErrorBound {
  return (format, y) => by(format, f32, f16) * ulp(format, y);
}

function absolute(f32: number, f16 = f32): ErrorBound {
  return (format) => by(format, f32, f16);
}

/** Whether both `x` and its reciprocal are normal. */
function isDivisor(format: Format, x: number): boolean {
  return Math.abs(x) >= format.minNormal && Math.abs(x) * format.minNormal <= 1;
}

export const QUOTIENT: FloatFunction = {
  real: (x, y) => x / y,
  error: (format, q, _x, y) => (isDivisor(format, y) ? 2.5 * ulp(format, q) : Infinity),
  turns: [0],
};

export const ABS: FloatFunction = { real: Math.abs, turns: [0] };
export const SIGN: FloatFunction = { real: Math.sign };
export const CEIL: FloatFunction = { real: Math.ceil };
export const FLOOR: FloatFunction = { real: Math.floor };
export const TRUNC: FloatFunction = { real: Math.trunc };
export const ROUND: FloatFunction = {
  real: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
};

/** WebGPU's own tests count a zero as subnormal. In f16, where subnormals are everyday values, WGSL's letter holds. */
const isTiny = (format: Format, x: number): boolean =>
  x === 0 ? format.name === 'f32' : isSubnormal(format, x);

const eitherSubnormal: FloatFunction['also'] = (format, x, y) =>
  isTiny(format, x) && isTiny(format, y) ? [x, y] : undefined;

export const MIN: FloatFunction = { real: Math.min, also: eitherSubnormal };
export const MAX: FloatFunction = { real: Math.max, also: eitherSubnormal };

/** `x * 2 ** n` in two steps, as the power alone may be out of range. */
export const SCALE: FloatFunction = { real: (x, n) => x * powerOfTwo(n >> 1) * powerOfTwo(n - (n >> 1)) };

export const LDEXP: FloatFunction = {
  ...SCALE,
  also: (format, _x, n) => (n > format.bias + 1 ? [Number.NaN] : n + format.bias <= 0 ? [0] : undefined),
};

/** The exponent that `frexp` gives. */
export const EXPONENT: FloatFunction = {
  real: (x) => (x === 0 ? 0 : Math.abs(x) < 1 ? exponentOf(x * 2 ** 64) - 63 : exponentOf(x) + 1),
  error: (format, _y, x) => (isSubnormal(format, x) ? Infinity : 0),
  turns: [-Number.MIN_VALUE, Number.MIN_VALUE],
};

const exponentialError: ErrorBound = (format, y, x) => (by(format, 3, 1) + 2 * Math.abs(x)) * ulp(format, y);

export const EXP: FloatFunction = { real: Math.exp, error: exponentialError };
export const EXP2: FloatFunction = { real: (x) => 2 ** x, error: exponentialError };

const logarithm = (real: FloatFunction['real']): FloatFunction => ({
  real,
  error: (format, y, x) => (x >= 0.5 && x <= 2 ? by(format, 2 ** -21, 2 ** -7) : 3 * ulp(format, y)),
  turns: [0.5, 2],
});

export const LOG = logarithm(Math.log);
export const LOG2 = logarithm(Math.log2);

export const POW: FloatFunction = {
  real: (x, y) => (x < 0 || (x === 0 && y === 0) ? Number.NaN : x ** y),
  inherited: (m, x, y) => m.call(EXP2, m.multiply(y, m.call(LOG2, x))),
};

export const INVERSE_SQRT: FloatFunction = { real: (x) => 1 / Math.sqrt(x), error: ulps(2) };
export const SQRT: FloatFunction = {
  real: Math.sqrt,
  inherited: (m, x) => m.divide(1, m.call(INVERSE_SQRT, x)),
};

const waveError: ErrorBound = (format, _y, x) =>
  Math.abs(x) <= Math.PI ? by(format, 2 ** -11, 2 ** -7) : Infinity;

export const SIN: FloatFunction = { real: Math.sin, error: waveError, turns: [-Math.PI / 2, Math.PI / 2] };
export const COS: FloatFunction = { real: Math.cos, error: waveError, turns: [0] };
export const TAN: FloatFunction = {
  real: Math.tan,
  inherited: (m, x) => m.divide(m.call(SIN, x), m.call(COS, x)),
};

const arctangentError = ulps(4096, 5);

export const ATAN: FloatFunction = { real: Math.atan, error: arctangentError };
export const ATAN2: FloatFunction = {
  real: Math.atan2,
  error: (format, angle, y, x) =>
    isDivisor(format, x) && Math.abs(y) >= format.minNormal ? arctangentError(format, angle, y, x) : Infinity,
  turns: [0],
};

const otherLeg = (m: Machine, x: Operand) => m.call(SQRT, m.subtract(1, m.multiply(x, x)));

export const ACOS: FloatFunction = {
  real: Math.acos,
  error: absolute(6.77e-5, 3.91e-3),
  inherited: (m, x) => m.call(ATAN2, otherLeg(m, x), x),
};
export const ASIN: FloatFunction = {
  real: Math.asin,
  error: absolute(6.81e-5, 3.91e-3),
  inherited: (m, x) => m.call(ATAN2, x, otherLeg(m, x)),
};

export const COSH: FloatFunction = {
  real: Math.cosh,
  inherited: (m, x) => m.multiply(m.add(m.call(EXP, x), m.call(EXP, m.negate(x))), 0.5),
};
export const SINH: FloatFunction = {
  real: Math.sinh,
  inherited: (m, x) => m.multiply(m.subtract(m.call(EXP, x), m.call(EXP, m.negate(x))), 0.5),
};
export const TANH: FloatFunction = {
  real: Math.tanh,
  error: absolute(1e-5),
  inherited: (m, x) => m.divide(m.call(SINH, x), m.call(COSH, x)),
};

export const ACOSH: FloatFunction = {
  real: Math.acosh,
  inherited: (m, x) => m.call(LOG, m.add(x, m.call(SQRT, m.subtract(m.multiply(x, x), 1)))),
};
export const ASINH: FloatFunction = {
  real: Math.asinh,
  inherited: (m, x) => m.call(LOG, m.add(x, m.call(SQRT, m.add(m.multiply(x, x), 1)))),
};
export const ATANH: FloatFunction = {
  real: Math.atanh,
  inherited: (m, x) => m.multiply(m.call(LOG, m.divide(m.add(1, x), m.subtract(1, x))), 0.5),
};

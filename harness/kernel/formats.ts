/** The floating point formats, and where their values lie. */
import { f16round } from '@petamoriken/float16';
import type { ScalarName } from './types.ts';

export type FloatName = 'f32' | 'f16' | 'abstract-float';

export interface Format {
  readonly name: FloatName;
  /** Bits of the significand, the implicit one included. */
  readonly precision: number;
  readonly bias: number;
  readonly minNormal: number;
  readonly max: number;
  /** The distance from 1 to the next value. */
  readonly epsilon: number;
  readonly nearest: (x: number) => number;
}

const POWERS = Float64Array.from({ length: 2098 }, (_, i) => 2 ** (i - 1074));

/** `2 ** exponent`, several times faster, for a whole exponent. */
export function powerOfTwo(exponent: number): number {
  return POWERS[exponent + 1074] ?? (exponent < 0 ? 0 : Infinity);
}

function format(name: FloatName, precision: number, bias: number, nearest: Format['nearest']): Format {
  const epsilon = 2 ** (1 - precision);
  return {
    name,
    precision,
    bias,
    minNormal: 2 ** (1 - bias),
    max: (2 - epsilon) * 2 ** bias,
    epsilon,
    nearest,
  };
}

export const FORMATS: Readonly<Record<FloatName, Format>> = {
  f32: format('f32', 24, 127, Math.fround),
  f16: format('f16', 11, 15, f16round),
  'abstract-float': format('abstract-float', 53, 1023, (x) => x),
};

export function formatOf(scalar: ScalarName): Format | undefined {
  if (scalar === 'f32') return FORMATS.f32;
  return scalar === 'f16' || scalar === 'abstract-float' ? FORMATS[scalar] : undefined;
}

/** `format.nearest`, in a form that the JavaScript compiler can inline for f32. */
export function nearest(format: Format, x: number): number {
  return format.precision === 24 ? Math.fround(x) : format.nearest(x);
}

const scratch = new DataView(new ArrayBuffer(8));

/** `floor(log2(|x|))`, and -1023 for what is too small to be a normal double. */
export function exponentOf(x: number): number {
  scratch.setFloat64(0, x, true);
  return ((scratch.getInt32(4, true) >>> 20) & 0x7ff) - 1023;
}

/** The exponent of the lowest bit that is set in a normal double. */
export function lowestBitOf(x: number): number {
  scratch.setFloat64(0, x, true);
  const low = scratch.getInt32(0, true);
  const high = scratch.getInt32(4, true);
  const word = low || high | 0x10_0000;
  return ((high >>> 20) & 0x7ff) - 1023 - (low ? 52 : 20) + 31 - Math.clz32(word & -word);
}

/** The distance between the format's values, from `|x|` upwards. */
export function spacing(format: Format, x: number): number {
  return powerOfTwo(Math.max(exponentOf(x), 1 - format.bias) - format.precision + 1);
}

/** WGSL's ULP: the least distance between two values around `x`, so the lower spacing at a power of two. */
export function ulp(format: Format, x: number): number {
  return spacing(format, Math.min(Math.abs(x), format.max) * (1 - 2 ** -53));
}

export function roundDown(format: Format, x: number): number {
  const step = spacing(format, x);
  return Math.floor(x / step) * step;
}

export function roundUp(format: Format, x: number): number {
  return -roundDown(format, -x);
}

export function isSubnormal(format: Format, x: number): boolean {
  return x !== 0 && Math.abs(x) < format.minNormal;
}

/** The library's `setFloat16` and `getFloat16` take several times as long, and every f16 access needs one. */
export function halfToBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = f16round(Math.abs(value));
  if (magnitude === Infinity) return sign | 0x7c00;
  const exponent = Math.max(exponentOf(magnitude), -14);
  return sign | (((exponent + 14) << 10) + magnitude * powerOfTwo(10 - exponent));
}

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? fraction + 0x400 : 2 * fraction) * powerOfTwo(exponent - 25);
}

/** The bits of a concrete scalar, as an unsigned integer. */
export function scalarToBits(value: number, scalar: ScalarName): number {
  if (scalar !== 'f32') return scalar === 'f16' ? halfToBits(value) : value >>> 0;
  scratch.setFloat32(0, value, true);
  return scratch.getUint32(0, true);
}

export function scalarFromBits(bits: number, scalar: ScalarName): number {
  if (scalar === 'i32') return bits | 0;
  scratch.setUint32(0, bits, true);
  if (scalar === 'f32') return scratch.getFloat32(0, true);
  return scalar === 'f16' ? halfFromBits(bits) : bits >>> 0;
}

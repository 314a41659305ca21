/** What the reference knows of a scalar at run time: the set of values that WGSL allows, and a nominal one. */
import {
  type Format,
  formatOf,
  roundDown,
  roundUp,
  scalarFromBits,
  scalarToBits,
} from '../kernel/formats.ts';
import type { ScalarName } from '../kernel/types.ts';
import type { ScalarValue } from '../kernel/values.ts';
import { type Computed, highestOf, isExact, lowestOf } from './float/computed.ts';

/** Every value of the type from `low` to `high`, which need not be such values themselves. */
export interface Range {
  readonly kind: 'range';
  readonly nominal: number;
  readonly low: number;
  readonly high: number;
}

/** One of a few integers or booleans. */
export interface Choice {
  readonly kind: 'choice';
  readonly nominal: ScalarValue;
  readonly values: readonly ScalarValue[];
}

export interface Origin {
  readonly cause: string;
  readonly line?: number;
}

/** Any value at all. */
export interface Undetermined extends Origin {
  readonly kind: 'undetermined';
  readonly nominal: ScalarValue;
  /** Those of a nominal NaN, whose payload a number does not keep. */
  readonly bits?: number;
}

export type Inexact = Range | Computed | Choice | Undetermined;

/** A plain value is known exactly, but for the sign of a zero. A plain infinity or NaN is undetermined. */
export type Datum = ScalarValue | Inexact;

/** Nested like a `Value`. */
export type Data = Datum | readonly Data[];

export const NOT_FINITE = 'a possible overflow, infinity or NaN';
export const VARIES = 'a value that WGSL lets vary';

/** Larger sets of integers are not listed. */
export const MAX_CHOICES = 64;

export function nominalOf(datum: Datum): ScalarValue {
  return typeof datum === 'object' ? datum.nominal : datum;
}

export function undetermined(
  nominal: ScalarValue,
  cause: string,
  line?: number,
  bits?: number,
): Undetermined {
  return { kind: 'undetermined', nominal, cause, line, bits };
}

export function isUndetermined(datum: Datum): boolean {
  if (typeof datum === 'object') return datum.kind === 'undetermined';
  return typeof datum === 'number' && !Number.isFinite(datum);
}

/** Why a datum is not one known value. */
export function causeOf(datum: Datum): Origin {
  if (typeof datum !== 'object') return { cause: NOT_FINITE };
  return datum.kind === 'undetermined' ? datum : { cause: VARIES };
}

/** A result that is undetermined because `source`, an operand at `line`, is not known well enough. */
export function dependingOn(source: Datum, nominal: ScalarValue, line?: number, bits?: number): Undetermined {
  const origin = causeOf(source);
  return undetermined(nominal, origin.cause, origin.line ?? line, bits);
}

export function range(nominal: number, low: number, high: number): number | Range {
  return low === high ? nominal : { kind: 'range', nominal, low, high };
}

/** One of `values`, which are distinct. */
export function choice(nominal: ScalarValue, values: readonly ScalarValue[], line?: number): Datum {
  if (values.length > MAX_CHOICES) return undetermined(nominal, VARIES, line);
  return values.length === 1 ? nominal : { kind: 'choice', nominal, values };
}

/** The values of an integer or boolean, where they are few. */
export function possibleValues(datum: Datum): readonly ScalarValue[] | undefined {
  if (typeof datum !== 'object') return [datum];
  return datum.kind === 'choice' ? datum.values : undefined;
}

export function lowOf(datum: Datum): number {
  if (typeof datum !== 'object') return Number(datum);
  if (datum.kind === 'range') return datum.low;
  if (datum.kind === 'computed') return lowestOf(datum);
  return datum.kind === 'choice' ? Math.min(...datum.values.map(Number)) : -Infinity;
}

export function highOf(datum: Datum): number {
  if (typeof datum !== 'object') return Number(datum);
  if (datum.kind === 'range') return datum.high;
  if (datum.kind === 'computed') return highestOf(datum);
  return datum.kind === 'choice' ? Math.max(...datum.values.map(Number)) : Infinity;
}

/** The same set, once no later arithmetic can be reordered with the arithmetic that made it. */
export function settle(datum: Datum): Datum {
  if (typeof datum !== 'object' || datum.kind !== 'computed') return datum;
  return isExact(datum) ? datum.nominal : range(datum.nominal, lowestOf(datum), highestOf(datum));
}

/** Either of two values. The nominal one is the first's. */
export function join(a: Datum, b: Datum, scalar: ScalarName, line?: number): Datum {
  if (a === b) return a;
  const nominal = nominalOf(a);
  if (isUndetermined(a) || isUndetermined(b)) return dependingOn(isUndetermined(a) ? a : b, nominal, line);
  const [first, second] = [possibleValues(a), possibleValues(b)];
  if (first && second && !formatOf(scalar))
    return choice(nominal, [...first, ...second.filter((value) => !first.includes(value))], line);
  return range(nominal as number, Math.min(lowOf(a), lowOf(b)), Math.max(highOf(a), highOf(b)));
}

/** A scalar as it lies in memory. */
export function fromBits(bits: number, scalar: ScalarName): Datum {
  const value = scalarFromBits(bits, scalar);
  return Number.isFinite(value) ? value : undetermined(value, NOT_FINITE, undefined, bits >>> 0);
}

export function nominalBits(datum: Datum, scalar: ScalarName): number {
  const kept = typeof datum === 'object' && datum.kind === 'undetermined' ? datum.bits : undefined;
  return kept ?? scalarToBits(Number(nominalOf(datum)), scalar);
}

export function allows(datum: Datum, value: number): boolean {
  if (datum === value || isUndetermined(datum)) return true;
  if (typeof datum !== 'object') return false;
  return datum.kind === 'choice'
    ? datum.values.includes(value)
    : lowOf(datum) <= value && value <= highOf(datum);
}

export function allowsBits(datum: Datum, scalar: ScalarName, bits: number): boolean {
  return allows(datum, scalarFromBits(bits, scalar));
}

/** The shortest decimal that reads back as the same value of the format. */
export function describeFloat(format: Format, value: number): string {
  for (let digits = 1; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (format.nearest(short) === value && (short === value || !Number.isSafeInteger(value)))
      return `${short}`;
  }
  return `${value}`;
}

export function describeDatum(datum: Datum, scalar: ScalarName): string {
  if (isUndetermined(datum)) return `anything (${causeOf(datum).cause})`;
  const format = formatOf(scalar);
  if (!format) {
    const values = possibleValues(datum)?.toSorted((a, b) => Number(a) - Number(b));
    return values?.join(' or ') ?? `${lowOf(datum)} to ${highOf(datum)}`;
  }
  const ends = new Set([roundUp(format, lowOf(datum)), roundDown(format, highOf(datum))]);
  return [...ends].map((end) => describeFloat(format, end)).join(' to ');
}

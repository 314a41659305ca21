/** `+`, `-`, `*` and `/`, sound under WGSL's "Reassociation and Fusion". */
import { type Format, lowestBitOf, nearest, powerOfTwo } from '../../kernel/formats.ts';
import { QUOTIENT } from '../../kernel/operations/functions.ts';
import {
  type Datum,
  dependingOn,
  highOf,
  isUndetermined,
  join,
  lowOf,
  NOT_FINITE,
  type Range,
  undetermined,
} from '../datum.ts';
import { approximate } from './approximate.ts';
import {
  type Computed,
  type Expansion,
  flushHigh,
  flushLow,
  INEXACT,
  isExact,
  unitError,
} from './computed.ts';
import { nominalNumber, outcome, type Site } from './site.ts';

const REORDERED_OVERFLOW = 'float arithmetic that may overflow when reordered';
const TOO_LONG = 'float arithmetic too long to bound in every order';

/** The grain of zero, which is a multiple of everything. */
const ZERO_GRAIN = 100_000;
const MAX_STEPS = 2 ** 24;

/** A reciprocal errs by up to 2.5 ULP. */
const RECIPROCAL_STEPS = 3;

const blank = (): Expansion => ({
  nominal: 0.5,
  low: 0.5,
  high: 0.5,
  magnitude: 0.5,
  reach: 0.5,
  steps: 0,
  grain: 0,
  finest: 0,
});

// Reused, so that an operation allocates nothing but its result, not even boxes for its numbers.
const left = blank();
const right = blank();
const inverse = blank();
const next = blank();

export function isComputed(datum: Datum): datum is Computed {
  return typeof datum === 'object' && datum.kind === 'computed';
}

function expandLeaf(format: Format, datum: Datum, leaf: Expansion): Expansion | undefined {
  if (isUndetermined(datum)) return undefined;
  const value = datum as number | Range;
  leaf.nominal = typeof value === 'number' ? value : value.nominal;
  leaf.low = flushLow(format, typeof value === 'number' ? value : value.low);
  leaf.high = flushHigh(format, typeof value === 'number' ? value : value.high);
  leaf.magnitude = Math.max(-leaf.low, leaf.high);
  leaf.reach = Math.max(leaf.magnitude, 1);
  leaf.grain = leaf.low !== leaf.high ? INEXACT : leaf.low === 0 ? ZERO_GRAIN : lowestBitOf(leaf.low);
  leaf.finest = Math.min(leaf.grain, 0);
  return leaf;
}

/** Nothing for an undetermined value. */
function expand(format: Format, datum: Datum, leaf: Expansion): Readonly<Expansion> | undefined {
  return isComputed(datum) ? datum : expandLeaf(format, datum, leaf);
}

function computed(format: Format, from: Expansion, alone?: Computed['alone']): Computed {
  const { nominal, low, high, magnitude, reach, steps, grain, finest } = from;
  return { kind: 'computed', nominal, low, high, magnitude, reach, steps, grain, finest, format, alone };
}

/** Whether every partial result, in every order, fits the significand and is not subnormal. */
function fits(format: Format, { magnitude, grain, finest }: Expansion): boolean {
  return magnitude === 0 || (magnitude <= powerOfTwo(grain + format.precision) && finest >= 1 - format.bias);
}

/** Why some order of the arithmetic has no bound, if one has none. */
function obstacle(format: Format, value: Expansion): string | undefined {
  if (!(value.low >= -format.max && value.high <= format.max)) return NOT_FINITE;
  if (value.steps === 1) return undefined;
  if (isExact(value)) return value.reach <= format.max ? undefined : REORDERED_OVERFLOW;
  // The margin covers the rounding of partial results, and divisors too large to have a bound.
  if (!(value.reach <= format.max / 4)) return REORDERED_OVERFLOW;
  return value.steps * unitError(format) > 0.25 ? TOO_LONG : undefined;
}

function finish({ format, line }: Site, value: Expansion): Datum {
  if (isExact(value) && !fits(format, value)) value.grain = INEXACT;
  const cause = obstacle(format, value);
  return cause ? undetermined(value.nominal, cause, line) : computed(format, value);
}

/** A double on the given side of the real `x + y`, so that a term too small for a double still counts. */
export function sumTowards(side: 1 | -1, x: number, y: number): number {
  const sum = x + y;
  const part = sum - x;
  const lost = x - (sum - part) + (y - part);
  return lost * side > 0 ? sum + side * Math.abs(sum) * Number.EPSILON : sum;
}

/** `x + sign * y`. */
export function add(site: Site, x: Datum, y: Datum, sign: 1 | -1): Datum {
  const a = expand(site.format, x, left);
  const b = expand(site.format, y, right);
  if (!a || !b) {
    return dependingOn(a ? y : x, site.format.nearest(nominalNumber(x) + sign * nominalNumber(y)), site.line);
  }
  const low = sign > 0 ? b.low : -b.high;
  const high = sign > 0 ? b.high : -b.low;
  next.steps = Math.min(a.steps + b.steps + 1, MAX_STEPS);
  next.nominal = nearest(site.format, a.nominal + sign * b.nominal);
  next.low = next.steps > 1 ? a.low + low : sumTowards(-1, a.low, low);
  next.high = next.steps > 1 ? a.high + high : sumTowards(1, a.high, high);
  next.magnitude = a.magnitude + b.magnitude;
  next.reach = a.reach + b.reach;
  next.grain = Math.min(a.grain, b.grain);
  next.finest = Math.min(a.finest, b.finest);
  return finish(site, next);
}

function product(a: Readonly<Expansion>, b: Readonly<Expansion>): Expansion {
  const zero = a.grain === ZERO_GRAIN || b.grain === ZERO_GRAIN;
  next.low = Math.min(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
  next.high = Math.max(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
  next.magnitude = a.magnitude * b.magnitude;
  next.reach = a.reach * b.reach;
  next.steps = Math.min(a.steps + b.steps + 1, MAX_STEPS);
  next.grain = zero ? ZERO_GRAIN : isExact(a) && isExact(b) ? a.grain + b.grain : INEXACT;
  next.finest = zero ? 0 : Math.max(a.finest + b.finest, INEXACT);
  return next;
}

export function multiply(site: Site, x: Datum, y: Datum): Datum {
  const a = expand(site.format, x, left);
  const b = expand(site.format, y, right);
  if (!a || !b)
    return dependingOn(a ? y : x, site.format.nearest(nominalNumber(x) * nominalNumber(y)), site.line);
  next.nominal = nearest(site.format, a.nominal * b.nominal);
  return finish(site, product(a, b));
}

/** Multiplies by the reciprocal, whose factors a compiler may divide by one at a time. */
export function divide(site: Site, x: Datum, y: Datum): Datum {
  const { format } = site;
  const written = approximate(site, QUOTIENT, x, y);
  if (isUndetermined(written)) return written;
  const a = expand(format, x, left)!;
  const b = expand(format, y, right)!;
  inverse.low = 1 / highOf(y);
  inverse.high = 1 / lowOf(y);
  inverse.magnitude = Math.max(-inverse.low, inverse.high);
  inverse.reach = b.reach * Math.max(inverse.magnitude, 1);
  inverse.steps = RECIPROCAL_STEPS * (b.steps + 1);
  const quotient = product(a, inverse);
  quotient.nominal = nominalNumber(written);
  quotient.grain = INEXACT;
  if (a.steps + b.steps > 0) return finish(site, quotient);
  return computed(format, quotient, { low: lowOf(written), high: highOf(written) });
}

export function negate(site: Site, x: Datum): Datum {
  const nominal = -nominalNumber(x);
  if (isUndetermined(x)) return dependingOn(x, nominal, site.line);
  if (!isComputed(x)) return outcome(site, nominal, -highOf(x), -lowOf(x));
  const alone = x.alone && { low: -x.alone.high, high: -x.alone.low };
  const { magnitude, reach, steps, grain, finest } = x;
  return computed(
    site.format,
    { nominal, low: -x.high, high: -x.low, magnitude, reach, steps, grain, finest },
    alone,
  );
}

/** Either value, nominally `x`. A compiler that folds the choice may reorder later arithmetic with that of either. */
export function oneOf({ format, line }: Site, x: Datum, y: Datum): Datum {
  const alone = join(x, y, format.name, line);
  if (x === y || typeof alone !== 'object' || isUndetermined(alone)) return alone;
  if (!isComputed(x) && !isComputed(y)) return alone;
  const a = expand(format, x, left)!;
  const b = expand(format, y, right)!;
  const most = (key: keyof Expansion): number => Math.max(a[key], b[key]);
  const both = {
    nominal: a.nominal,
    low: Math.min(a.low, b.low),
    high: most('high'),
    magnitude: most('magnitude'),
    reach: most('reach'),
    steps: most('steps'),
    grain: INEXACT,
    finest: INEXACT,
  };
  // Beside a sentinel, all later arithmetic would seem to overflow.
  if (both.reach > format.max / 4) return alone;
  return computed(format, both, { low: lowOf(alone), high: highOf(alone) });
}

/**
 * Allows just the values of `alone`, while later arithmetic may still be reordered with that of `value`.
 * `slack` is an error that later arithmetic must allow for besides.
 */
export function restrict(value: Datum, alone: Datum, slack = 0): Datum {
  if (!isComputed(value)) return alone;
  if (isExact(value)) return value;
  if (isUndetermined(alone)) return alone;
  const { low, high, magnitude } = value;
  const expansion = slack
    ? { ...value, low: low - slack, high: high + slack, magnitude: magnitude + slack }
    : value;
  return computed(value.format, expansion, { low: lowOf(alone), high: highOf(alone) });
}

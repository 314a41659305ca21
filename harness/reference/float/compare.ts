/** Comparisons of floats. */
import { type Choice, type Datum, dependingOn, highOf, isUndetermined, lowOf } from '../datum.ts';
import { add, isComputed } from './arithmetic.ts';
import { flushHigh, flushLow, isExact, unitError } from './computed.ts';
import { nominalNumber, type Site } from './site.ts';

const either = (nominal: boolean): Choice => ({ kind: 'choice', nominal, values: [false, true] });
const [PROBABLY, PROBABLY_NOT] = [either(true), either(false)];

const isRounded = (datum: Datum): boolean => isComputed(datum) && !isExact(datum);

const magnitudeOf = (datum: Datum): number =>
  isComputed(datum) ? datum.magnitude : Math.max(-lowOf(datum), highOf(datum));

/** Even an exact sum can round once its terms are moved, as from `x - 1000 < 1e-5` to `x < 1000 + 1e-5`. */
function errorOfMoving(site: Site, x: Datum, y: Datum): number {
  if (x === 0 || y === 0 || !(isComputed(x) || isComputed(y))) return 0;
  const difference = add(site, x, y, -1);
  if (isComputed(difference) && isExact(difference)) return 0;
  return 2 * unitError(site.format) * (magnitudeOf(x) + magnitudeOf(y));
}

export function compare(site: Site, test: (x: number, y: number) => boolean, x: Datum, y: Datum): Datum {
  const { format, line } = site;
  const nominal = test(nominalNumber(x), nominalNumber(y));
  // Compilers move terms across a comparison, as from `a + b < a` to `b < 0`.
  const reorders = y !== 0 && (isRounded(x) || isRounded(y));
  const a = reorders ? add(site, x, y, -1) : x;
  const b = reorders ? 0 : y;
  if (isUndetermined(a) || isUndetermined(b)) return dependingOn(isUndetermined(a) ? a : b, nominal, line);

  const slack = errorOfMoving(site, a, b);
  const aLow = flushLow(format, lowOf(a) - slack);
  const aHigh = flushHigh(format, highOf(a) + slack);
  const bLow = flushLow(format, lowOf(b));
  const bHigh = flushHigh(format, highOf(b));
  // One value is equal to itself, wherever in its range it lies, unless one side is flushed.
  if (x === y && !isComputed(x) && (aLow > 0 || aHigh < 0)) return nominal;
  const differs =
    (aLow < bHigh && test(0, 1) !== nominal) ||
    (aHigh > bLow && test(1, 0) !== nominal) ||
    (aLow <= bHigh && aHigh >= bLow && test(0, 0) !== nominal);
  if (!differs) return nominal;
  return nominal ? PROBABLY : PROBABLY_NOT;
}

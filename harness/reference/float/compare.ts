/** Comparisons of floats. */
import { type Choice, culpritOf, type Datum, dependingOn, highOf, isUndetermined, lowOf } from '../datum.ts';
import { add, isComputed } from './arithmetic.ts';
import { flushHigh, flushLow } from './computed.ts';
import { nominalNumber, type Site } from './site.ts';

const either = (nominal: boolean): Choice => ({ kind: 'choice', nominal, values: [false, true] });
const [PROBABLY, PROBABLY_NOT] = [either(true), either(false)];

export function compare(site: Site, test: (x: number, y: number) => boolean, x: Datum, y: Datum): Datum {
  const { format, line } = site;
  const nominal = test(nominalNumber(x), nominalNumber(y));
  // Compilers move terms across a comparison, as from `a + b < a` to `b < 0`, which can make an exact sum round.
  const reorders = y !== 0 && (isComputed(x) || isComputed(y));
  const a = reorders ? add(site, x, y, -1) : x;
  const b = reorders ? 0 : y;
  if (isUndetermined(a) || isUndetermined(b)) return dependingOn(culpritOf(a, b), nominal, line);

  const aLow = flushLow(format, lowOf(a));
  const aHigh = flushHigh(format, highOf(a));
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

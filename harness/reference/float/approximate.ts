/** A function that has its own error bound, over intervals. */
import { nearest, roundDown, roundUp } from '../../kernel/formats.ts';
import type { FloatFunction } from '../../kernel/operations/meaning.ts';
import {
  type Datum,
  dependingOn,
  highOf,
  isUndetermined,
  lowOf,
  NOT_FINITE,
  undetermined,
} from '../datum.ts';
import { flushHigh, flushLow } from './computed.ts';
import { NO_BOUND, nominalNumber, outcome, type Site } from './site.ts';

const NO_TURNS: readonly number[] = [];

/** The places where a function can be extreme on an interval: the ends, then its turns. NaN for none. */
function place(low: number, high: number, turns: readonly number[], i: number): number {
  if (i === 0) return low;
  if (i === 1) return low < high ? high : Number.NaN;
  const turn = turns[i - 2]!;
  return low < turn && turn < high ? turn : Number.NaN;
}

export function approximate(site: Site, fn: FloatFunction, x: Datum, y: Datum): Datum {
  const { format, line } = site;
  const { real, error, also, turns = NO_TURNS } = fn;
  const central = real(nominalNumber(x), nominalNumber(y));
  const nominal = nearest(format, central);
  if (isUndetermined(x) || isUndetermined(y)) return dependingOn(isUndetermined(x) ? x : y, nominal, line);

  const xLow = flushLow(format, lowOf(x));
  const xHigh = flushHigh(format, highOf(x));
  const yLow = flushLow(format, lowOf(y));
  const yHigh = flushHigh(format, highOf(y));
  const xPlaces = xLow === xHigh ? 1 : turns.length + 2;
  const yPlaces = yLow === yHigh ? 1 : turns.length + 2;
  let low = Infinity;
  let high = -Infinity;
  let least = Infinity;
  let greatest = -Infinity;
  let worstError = 0;
  let doubledLow = Infinity;
  let doubledHigh = -Infinity;
  for (let i = 0; i < xPlaces * yPlaces; i++) {
    const a = place(xLow, xHigh, turns, i % xPlaces);
    const b = place(yLow, yHigh, turns, (i / xPlaces) | 0);
    if (Number.isNaN(a + b)) continue;
    const value = xPlaces * yPlaces === 1 ? central : real(a, b);
    if (!Number.isFinite(value)) return undetermined(nominal, NOT_FINITE, line);
    const allowed = error ? error(format, value, a, b) : 0;
    if (allowed === Infinity) return undetermined(nominal, NO_BOUND, line);
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    worstError = Math.max(worstError, allowed);
    doubledLow = Math.min(doubledLow, value - 2 * allowed);
    doubledHigh = Math.max(doubledHigh, value + 2 * allowed);
    const others = also?.(format, a, b);
    if (others) {
      low = Math.min(low, ...others);
      high = Math.max(high, ...others);
    }
  }
  // An error in ULP can double just inside an interval, but is never more than at its worst place.
  const lowest = worstError === 0 ? roundDown(format, least) : Math.max(least - worstError, doubledLow);
  const highest = worstError === 0 ? roundUp(format, greatest) : Math.min(greatest + worstError, doubledHigh);
  return outcome(site, nominal, Math.min(low, lowest), Math.max(high, highest));
}

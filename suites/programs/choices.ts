/** Weighted choices among the things that a generator could make next. */
import type { Random } from 'fast-check';
import { fraction } from '../draws.ts';

/** A weight of `false` rules the option out. `make` gives nothing when it turns out not to apply. */
export type Option<T> = readonly [weight: number | false, make: () => T | undefined];

/** Nothing, if no item has any weight. */
export function pickWeighted<T>(
  random: Random,
  items: readonly T[],
  weightOf: (item: T) => number | false,
): T | undefined {
  const weights = items.map((item) => Number(weightOf(item)));
  let rest = fraction(random) * weights.reduce((sum, weight) => sum + weight, 0);
  return items.find((_, i) => {
    rest -= weights[i]!;
    return rest < 0;
  });
}

/** Draws options until one applies. */
export function attempt<T>(random: Random, options: readonly Option<T>[]): T | undefined {
  const option = pickWeighted(random, options, ([weight]) => weight);
  if (!option) return undefined;
  const others = options.filter((other) => other !== option);
  return option[1]() ?? attempt(random, others);
}

/** As `attempt`, where some option always applies. */
export function choose<T>(random: Random, options: readonly Option<T>[]): T {
  const made = attempt(random, options);
  if (made === undefined) throw new Error('no option applies');
  return made;
}

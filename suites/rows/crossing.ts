import { times } from '../../harness/kernel/times.ts';

const product = (factors: readonly number[]): number => factors.reduce((a, b) => a * b, 1);

/**
 * Every tuple of one value from each list, or, where that would be more than `limit`, every tuple of the
 * first few of each. The longest list is cut first, so a list should start with what matters most.
 */
export function crossed<T>(lists: readonly (readonly T[])[], limit: number): T[][] {
  const lengths = lists.map((list) => list.length);
  while (product(lengths) > limit) {
    lengths[lengths.indexOf(Math.max(...lengths))]! -= 1;
  }
  const strides = lengths.map((_, i) => product(lengths.slice(i + 1)));
  return times(product(lengths), (place) =>
    lists.map((list, i) => list[Math.floor(place / strides[i]!) % lengths[i]!]!),
  );
}

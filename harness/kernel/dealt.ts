import { times } from './times.ts';

/** Deals the items like cards, so that neighbours go to different hands. */
export function dealt<T>(items: readonly T[], hands: number): T[][] {
  return times(hands, (hand) => items.filter((_item, place) => place % hands === hand));
}

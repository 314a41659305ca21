/** What batching needs to know of a case, without generating it. */
export interface Listing<Id = string> {
  readonly id: Id;
  /** Only cases with the same key share a kernel. */
  readonly key: string;
  /** The share of one kernel that the case takes up. */
  readonly share: number;
}

/** Fills kernels in order, so that neighbours, which tend to fail together, stay together. */
export function batchesOf<Id>(listings: readonly Listing<Id>[]): Id[][] {
  const batches: Id[][] = [];
  const open = new Map<string, { ids: Id[]; used: number }>();
  for (const { id, key, share } of listings) {
    let batch = open.get(key);
    if (!batch || batch.used + share > 1) {
      batch = { ids: [], used: 0 };
      open.set(key, batch);
      batches.push(batch.ids);
    }
    batch.ids.push(id);
    batch.used += share;
  }
  return batches;
}

import type { PlannedBatch } from './plan.ts';
import type { Suite } from './suite.ts';

/** Over how much of a run a suite is spread. What may take long is not left for the end. */
function spanOf(suite: Suite, batches: readonly PlannedBatch[]): number {
  if (suite.startsFirst) return 0.2;
  // A batch of many cases may be split into many kernels.
  return batches.some(({ ids }) => ids.length > 1) ? 0.6 : 1;
}

/** When each batch is begun, from 0 to 1. Mixing the suites keeps the load on each backend even, and crashes apart. */
export function turnsOf(
  batches: readonly PlannedBatch[],
  suites: readonly Suite[],
): Map<PlannedBatch, number> {
  const turns = new Map<PlannedBatch, number>();
  for (const suite of suites) {
    const own = batches.filter((batch) => batch.suite === suite.name);
    const span = spanOf(suite, own);
    for (const [rank, batch] of own.entries()) turns.set(batch, (span * (rank + 0.5)) / own.length);
  }
  return turns;
}

import type { PlannedBatch } from '../engine/plan.ts';
import { generateCase, type Suite } from '../engine/suite.ts';
import { hash32 } from '../kernel/hash.ts';
import { traitsOfCase } from './signature.ts';
import { RESULT_OF } from './suspicions.ts';

/** One in this many is run all the same, in case another fault has the same trigger. */
const LET_THROUGH = 8;

/** For each backend, the cases of a batch that hold all the traits of one of its triggers. */
export function steer(
  suite: Suite,
  { ids, seed }: PlannedBatch,
  triggers: ReadonlyMap<string, readonly (readonly string[])[]>,
): Map<string, Set<string>> {
  const matching = (among: readonly string[]): ((trigger: readonly string[]) => boolean) => {
    const traits = traitsOfCase(generateCase(suite, among, seed));
    return (trigger) =>
      trigger.length > 0 && trigger.every((name) => traits.has(name) && !name.startsWith(RESULT_OF));
  };
  const skips = new Map([...triggers.keys()].map((backend) => [backend, new Set<string>()]));
  const all = [...triggers.values()].flat();
  if (all.length === 0 || hash32(`${seed}:${ids[0]}`) % LET_THROUGH === 0) return skips;
  try {
    if (ids.length > 1 && !all.some(matching(ids))) return skips;
    for (const id of ids) {
      const matches = matching([id]);
      for (const [backend, own] of triggers) if (own.some(matches)) skips.get(backend)!.add(id);
    }
  } catch {
    // A case that cannot be generated is left in, to be reported when it runs.
  }
  return skips;
}

/** `merge --reduce`. A finding depends on the failures that were reduced before it, which no shard has all of. */
import { InputError } from '../harness/kernel/errors.ts';
import type { Baseline } from '../harness/results/baseline.ts';
import { deviceKey } from '../harness/results/device.ts';
import { plural } from '../harness/results/exit-code.ts';
import type { Run } from '../harness/results/schema.ts';
import { recordRun } from './campaign.ts';
import { explain } from './findings.ts';
import type { SharedOptions } from './options.ts';
import { claimFolder } from './out-folder.ts';
import { remark } from './print.ts';
import { Review } from './review.ts';

/** The merged run with the findings of the unsharded one. With nothing to reduce, it opens no backend. */
export async function reducedTogether(
  merged: Run,
  options: SharedOptions,
  baseline?: Baseline,
): Promise<Run> {
  const results = merged.results.map(({ finding: _, ...result }) => result);
  const run = { ...merged, argv: merged.argv.filter((word) => word !== '--no-reduce') };
  const review = new Review(run.backends, baseline);
  const unexpected = review.unexpectedIn(results);
  const [first] = unexpected;
  claimFolder(options.out);
  if (!first) return { ...run, ...review.outcomeOf(results) };

  // Before the backends are opened, so that a regression shows even if they cannot be.
  remark(
    `Reducing ${plural(unexpected.length, 'unexpected failure')}, from ${first.case} on ${first.backend}`,
  );
  const backend = run.backends.map(({ id }) => id);
  const {
    partial,
    seconds,
    effort = [],
  } = await recordRun(run, { ...options, backend }, (rig) => {
    const other = rig.backends.find((own, i) => deviceKey(own) !== deviceKey(run.backends[i]!));
    if (other)
      throw new InputError(
        `the shards were run with another device, driver, libraries or flags for ${other.id} (here ${other.device}); ` +
          'merge on a machine like theirs, or without --reduce',
      );
    return {
      // The shards have told flakes from failures.
      finished: review.examine(results, (own, known) => explain(rig, own, run.seed, { ...options, known })),
      outcome: () => ({ cases: run.cases, ...review.outcomeOf(results) }),
    };
  });
  return {
    ...run,
    ...review.outcomeOf(results),
    partial,
    seconds: run.seconds + seconds,
    effort: [...(run.effort ?? []), ...effort],
  };
}

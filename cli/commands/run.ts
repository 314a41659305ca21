import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { type Shard, shardOf } from '../../harness/engine/shard.ts';
import { turnsOf } from '../../harness/engine/turns.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { fingerprintOf } from '../../harness/kernel/hash.ts';
import type { Baseline } from '../../harness/results/baseline.ts';
import { deviceKey } from '../../harness/results/device.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import { GENERATOR_VERSION } from '../../suites/version.ts';
import { scopeOf, skipsIn } from '../baseline.ts';
import { campaign, type RunHeader, type Task } from '../campaign.ts';
import { type GateOptions, gated, openBaseline, withGateOptions } from '../gating.ts';
import { type Identity, type Journal, openJournal } from '../journal.ts';
import type { Work } from '../lane.ts';
import {
  flag,
  type SelectionOptions,
  type SharedOptions,
  withSelectionOptions,
  withSharedOptions,
} from '../options.ts';
import { JOURNAL } from '../out-folder.ts';
import { warn } from '../print.ts';
import { publish } from '../publish.ts';
import { queueOption } from '../queue/address.ts';
import type { Rig } from '../rig.ts';
import { noCaseLeftBy, planSelection } from '../selection.ts';
import { ALL_SUITES } from '../suites.ts';
import { VERSION } from '../version.ts';

interface RunOptions extends SharedOptions, SelectionOptions, GateOptions {
  readonly resume?: boolean;
  readonly shard?: Shard;
}

/** `work` is what tells this run's batches from any others. */
function journalOf(work: Identity, rig: Rig, baseline: Baseline | undefined, options: RunOptions): Journal {
  const skips = [...(skipsIn(baseline, rig.backends) ?? [])].flatMap(([id, cases]) =>
    [...cases].map((each) => `${id} ${each}`),
  );
  const programs = rig.backends.flatMap(({ id }) => rig.programs(id));
  const identity = {
    release: [VERSION, GENERATOR_VERSION],
    ...work,
    'backends, devices or drivers': rig.backends.map(deviceKey),
    config: rig.settings ?? [],
    'runner programs': programs.length > 0 ? programs : undefined,
    // Its other entries change no result of a batch.
    baseline: skips.length > 0 ? fingerprintOf(skips.sort()) : undefined,
  };
  const journal = openJournal(join(options.out, JOURNAL), identity, options);
  if (options.resume) console.error(`Resuming with ${journal.earlier.size} batches done`);
  return journal;
}

async function run(patterns: string[], options: RunOptions): Promise<void> {
  const { profile, seed, config, shard } = options;
  if (shard && options.updateBaseline)
    throw new InputError('a shard cannot update the baseline; give --update-baseline to merge');
  const baseline = openBaseline(options, seed);
  const batches = planSelection({ patterns, profile, seed });
  if (batches.length === 0) warn(noCaseLeftBy(patterns));
  let skip: Work['skip'];
  const share = shard ? shardOf(batches, shard) : batches;
  const turns = turnsOf(share, ALL_SUITES);
  const tasks = share.map(
    (planned): Task => ({
      cases: planned.wanted.length,
      turn: turns.get(planned),
      evaluate: ({ pool, backends }) => {
        skip ??= skipsIn(baseline, backends);
        return pool.call('batch', { planned, backends: backends.map(({ id }) => id), skip });
      },
    }),
  );
  const allBackends = options.backend === undefined;
  const inputs = { plan: fingerprintOf(batches), baseline: baseline && fingerprintOf(baseline) };
  const header: RunHeader = {
    command: 'run',
    seed,
    profile,
    replay: [...flag('profile', profile), ...flag('seed', seed), ...flag('config', config)],
    shard: shard && { ...shard, ...inputs, patterns, allBackends },
  };
  const identity = { seed, profile, cases: inputs.plan, shard };
  const suites = ALL_SUITES.filter(({ name }) => share.some(({ suite }) => suite === name));
  const workload = { batches: share.length, suites };
  let journal: Journal | undefined;
  const journalFor = (rig: Rig): Journal => {
    journal = journalOf(identity, rig, baseline, options);
    return journal;
  };
  const finished = await campaign(header, tasks, { ...options, journalFor, workload }, baseline);
  process.exitCode = publish(gated(finished, baseline, scopeOf(patterns, allBackends), options), options);
  if (process.exitCode === EXIT.ok || process.exitCode === EXIT.failed) journal?.finish();
}

function shardOption(): Option {
  return new Option('--shard <i/n>', 'run only this part; merge puts the parts together').argParser(
    (text) => {
      const [index = 0, count = 0] = /^(\d{1,5})\/(\d{1,5})$/.exec(text)?.slice(1).map(Number) ?? [];
      if (index >= 1 && index <= count) return { index, count };
      throw new InvalidArgumentError('Expected I/N, with I from 1 to N, such as 2/4.');
    },
  );
}

export function runCommand(): Command {
  return withGateOptions(withSharedOptions(withSelectionOptions(new Command('run'))))
    .description('run generated cases on the backends and judge them by the reference')
    .option('--resume', 'go on from where the run in the --out folder was stopped')
    .addOption(shardOption())
    .addOption(queueOption())
    .action(run);
}

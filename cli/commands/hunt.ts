import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { Rotation } from '../../harness/engine/rotation.ts';
import { readBaseline } from '../baseline.ts';
import { recordRun } from '../campaign.ts';
import { hunt } from '../hunt.ts';
import {
  duration,
  flag,
  integerFrom,
  type SharedOptions,
  withPatterns,
  withSharedOptions,
} from '../options.ts';
import { publish } from '../publish.ts';
import { queueOption } from '../queue/address.ts';
import { warnOfSlips } from '../selection.ts';
import { ALL_SUITES } from '../suites.ts';
import { tuneForHoursOfWork } from '../tuning.ts';

interface HuntCommandOptions extends SharedOptions {
  readonly budget: number;
  readonly seed?: number;
  readonly baseline?: string;
  readonly reportOnly?: boolean;
}

async function action(patterns: readonly string[], options: HuntCommandOptions): Promise<void> {
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  tuneForHoursOfWork(options.jobs);
  const seed = options.seed ?? randomInt(2 ** 31);
  const rotation = new Rotation(ALL_SUITES, patterns, seed);
  warnOfSlips({ patterns, profile: 'gate' });
  const header = { command: 'hunt', seed, profile: 'gate', replay: flag('config', options.config) } as const;
  const workload = { batches: Infinity, suites: rotation.hunted, frugal: true };
  const run = await recordRun(header, { ...options, workload }, (rig) => {
    console.error(`Hunting from seed ${seed} on ${rig.backends.map(({ id }) => id).join(', ')}`);
    return hunt(rig, rotation, options, baseline);
  });
  process.exitCode = publish(run, options);
}

export function huntCommand(): Command {
  return withSharedOptions(withPatterns(new Command('hunt')))
    .description('try fresh seeds until the budget ends, and reduce each new fault')
    .addOption(
      new Option('--budget <duration>', 'how long to go on').argParser(duration).default(600_000, '10m'),
    )
    .option('--seed <n>', 'the first seed (default: a random one)', integerFrom(0))
    .option('--baseline <file>', 'findings that are known already, and are steered away from')
    .option('--report-only', 'exit 0 whatever is found')
    .addOption(queueOption())
    .action(action);
}

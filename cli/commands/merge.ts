import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { Tally } from '../../harness/engine/effort.ts';
import { type PlannedBatch, plan } from '../../harness/engine/plan.ts';
import { shardOf } from '../../harness/engine/shard.ts';
import { PROFILES } from '../../harness/engine/suite.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { fingerprintOf } from '../../harness/kernel/hash.ts';
import { merge, type Part, requireSameListings, wholeSet } from '../../harness/results/merge.ts';
import type { FileSet } from '../../harness/results/save-case.ts';
import type { Finding, Run } from '../../harness/results/schema.ts';
import { GENERATOR_VERSION } from '../../suites/version.ts';
import { scopeOf } from '../baseline.ts';
import { disk, onDisk, realPathOf } from '../disk.ts';
import { type GateOptions, gated, openBaseline, withGateOptions } from '../gating.ts';
import { type SharedOptions, withOutputOptions, withWorkerOptions } from '../options.ts';
import { claimFolder, PLAIN_NAME, warnOfStaleBadges, writeFinding } from '../out-folder.ts';
import { publish } from '../publish.ts';
import { queueOption } from '../queue/address.ts';
import { readRun } from '../read-run.ts';
import { reducedTogether } from '../reduce-merged.ts';
import { ALL_SUITES } from '../suites.ts';
import { expanded } from '../wildcards.ts';

type MergeOptions = GateOptions & SharedOptions;

const FOR_REDUCING = ['reduce-budget', 'config', 'jobs', 'timeout', 'queue'];

const folderOf = (path: string): string => (/\.json(\.gz)?$/.test(path) ? dirname(path) : path);

function readPart(path: string, out: string): Part {
  const { shard, ...run } = readRun(path);
  if (!shard) throw new InputError('it is not a shard; `gpuconform report` shows whole runs together', path);
  if ([folderOf(path), folderOf(realPathOf(path))].map(realPathOf).includes(realPathOf(out)))
    throw new InputError('the merged run would replace this shard; name another --out', path);
  return { path, run: { ...run, shard } };
}

/** The plan that the shards divided, each of which must have all of its share. */
function planOf(parts: readonly Part[]): PlannedBatch[] {
  const [{ path, run }] = parts as [Part];
  const profile = PROFILES.find((each) => each === run.profile);
  const isOurs = profile && run.generator === GENERATOR_VERSION;
  const batches = isOurs ? plan(ALL_SUITES, { patterns: run.shard.patterns, profile, seed: run.seed }) : [];
  if (fingerprintOf(batches) !== run.shard.plan)
    throw new InputError(`it was made by another release (${run.tool}); merge with that one`, path);
  for (const part of parts) {
    const present = new Set(part.run.cases.map(({ id }) => id));
    const due = shardOf(batches, part.run.shard).flatMap(({ wanted }) => wanted);
    const absent = due.find((id) => !present.has(id));
    if (absent) throw new InputError(`the shard lacks its case ${absent}`, part.path);
  }
  return batches;
}

function filesOf(finding: Finding, parts: readonly Part[]): FileSet {
  const { path } = parts.find(({ run }) => run.findings.includes(finding))!;
  if (!PLAIN_NAME.test(finding.id)) throw new InputError(`"${finding.id}" is not the id of a finding`, path);
  const folder = join(folderOf(path), 'findings', finding.id);
  const entries = onDisk('read it', folder, () => readdirSync(folder, { withFileTypes: true }));
  return new Map(
    entries.filter((entry) => entry.isFile()).map(({ name }) => [name, disk.read(join(folder, name))]),
  );
}

/** Every shard's files are read before any is written. */
function withShardsFindings(run: Run, parts: readonly Part[], out: string): Run {
  const folders = run.findings.map((finding) => [finding.id, filesOf(finding, parts)] as const);
  claimFolder(out);
  warnOfStaleBadges(out);
  for (const [id, files] of folders) writeFinding(out, id, files);
  return run;
}

async function action(paths: readonly string[], options: MergeOptions, command: Command): Promise<void> {
  const stray = command.options.find(
    (option) =>
      FOR_REDUCING.includes(option.name()) && command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (stray && !options.reduce) throw new InputError(`${stray.long} needs --reduce`);
  const parts = wholeSet(expanded(paths).map((path) => readPart(path, options.out)));
  const { shard, seed } = parts[0]!.run;
  const batches = planOf(parts);
  const baseline = openBaseline(options, seed);
  // A baseline decides which cases a shard skips and which failures it reduces.
  if (shard.baseline && shard.baseline !== (baseline && fingerprintOf(baseline))) {
    if (options.baseline !== undefined)
      throw new InputError('the shards were run with another baseline', options.baseline);
    if (options.reduce) throw new InputError('--reduce needs the --baseline that the shards were run with');
  }
  if (baseline) requireSameListings(parts, baseline);
  const joined = merge(parts, new Map(batches.flatMap(({ ids }, place) => ids.map((id) => [id, place]))));
  const run = options.reduce
    ? await reducedTogether(joined, options, baseline)
    : withShardsFindings(joined, parts, options.out);
  const whole = { ...run, effort: new Tally().add(run.effort ?? []).rows };
  process.exitCode = publish(
    gated(whole, baseline, scopeOf(shard.patterns, shard.allBackends), options),
    options,
  );
}

export function mergeCommand(): Command {
  return withWorkerOptions(withOutputOptions(withGateOptions(new Command('merge'))))
    .description('put the shards of a run together')
    .argument('<dir...>', 'the --out folder of each shard')
    .option('--reduce', "reduce all the shards' failures together, on this machine's backends")
    .addOption(queueOption())
    .action(action);
}

/**
 * The speed of `run` on Dawn, beside a tenth of it, a bare loop over the same kernels, and a process for each case.
 *
 *     node dist/ci/benchmarks/speed.js [--sample 1] [--jobs CORES] [--processes 60] [--profile gate]
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serialize } from 'node:v8';
import { execaNode } from 'execa';
import pLimit from 'p-limit';
import { z } from 'zod';
import { DEFAULT_SEED } from '../../cli/options.ts';
import { readRun } from '../../cli/read-run.ts';
import { ALL_SUITES, suiteOf } from '../../cli/suites.ts';
import { evaluateBatch } from '../../harness/engine/evaluate.ts';
import { type PlannedBatch, plan } from '../../harness/engine/plan.ts';
import type { Backend, Job } from '../../harness/engine/protocol.ts';
import { shardOf } from '../../harness/engine/shard.ts';
import { PROFILES } from '../../harness/engine/suite.ts';
import { dealt } from '../../harness/kernel/dealt.ts';
import { times } from '../../harness/kernel/times.ts';
import type { BackendInfo, Result } from '../../harness/results/schema.ts';
import { openBackend } from '../../runners/session.ts';
import { NO_DISK_CACHES } from '../../runners/worker/environment.ts';

const positive = z.coerce.number().int().positive();
const settingsSchema = z.object({
  /** One batch in this many is run. */
  sample: positive.default(1),
  jobs: positive.default(availableParallelism()),
  /** How many cases, spread evenly, get a process each. */
  processes: positive.default(60),
  profile: z.enum(PROFILES).default('gate'),
});
const options = Object.fromEntries(
  Object.keys(settingsSchema.shape).map((name) => [name, { type: 'string' as const }]),
);
const { sample, jobs, processes, profile } = settingsSchema.parse(parseArgs({ options }).values);

const script = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'gpuconform-speed-'));
const out = join(scratch, 'out');
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** What the engine gave a backend for one batch, less any job that would end a bare loop. */
interface Recording {
  readonly kernels: readonly Job[];
  readonly results: readonly Result[];
  /** How long the backend took over `kernels`. */
  readonly seconds: number;
}

async function record(planned: PlannedBatch, dawn: Backend): Promise<Recording> {
  const kernels: Job[] = [];
  let seconds = 0;
  const recorder: Backend = {
    id: dawn.id,
    info: dawn.info,
    close: () => dawn.close(),
    async run(job, timeoutMs) {
      const start = performance.now();
      const outcome = await dawn.run(job, timeoutMs);
      if (outcome.kind !== 'done' && outcome.kind !== 'rejected') return outcome;
      kernels.push(job);
      seconds += (performance.now() - start) / 1000;
      return outcome;
    },
  };
  const { results } = await evaluateBatch(suiteOf(planned.ids[0]!), planned, [recorder], {
    timeoutMs: 30_000,
  });
  return { kernels, results, seconds };
}

async function recordAll(batches: readonly PlannedBatch[]): Promise<Recording[]> {
  const recordings: Recording[] = [];
  const recordShare = async (share: readonly PlannedBatch[]): Promise<void> => {
    const dawn = await openBackend({ id: 'dawn', runner: 'dawn' });
    for (const planned of share) recordings[batches.indexOf(planned)] = await record(planned, dawn);
    await dawn.close();
  };
  await Promise.all(dealt(batches, jobs).map(recordShare));
  return recordings;
}

/** Shares of equal cost, so that no job of the bare loop waits for another at the end. */
function balanced(recordings: readonly Recording[]): Recording[][] {
  const shares = times(jobs, () => ({ seconds: 0, recordings: [] as Recording[] }));
  for (const recording of recordings.toSorted((a, b) => b.seconds - a.seconds)) {
    const lightest = shares.reduce((a, b) => (b.seconds < a.seconds ? b : a));
    lightest.seconds += recording.seconds;
    lightest.recordings.push(recording);
  }
  return shares.map((share) => share.recordings);
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function rates(seconds: number, kernels: number, results: readonly Result[]) {
  const values = results.reduce((sum, { checked }) => sum + checked, 0);
  const perSecond = (count: number): number => Number((count / seconds).toPrecision(3));
  return {
    seconds: Number(seconds.toFixed(1)),
    kernels,
    cases: results.length,
    'kernels/s': perSecond(kernels),
    'cases/s': perSecond(results.length),
    'values/s': perSecond(values),
  };
}

/** Gives each group of recordings a process, `jobs` at a time. */
async function timeProcesses(groups: readonly (readonly Recording[])[]) {
  const files = groups.map((group, place) => {
    const file = join(scratch, `${place}.jobs`);
    writeFileSync(file, serialize(group.flatMap(({ kernels }) => kernels)));
    return file;
  });
  const limit = pLimit(jobs);
  const start = (file: string) =>
    execaNode(script('./bare-loop.js'), [file], { env: NO_DISK_CACHES, ipc: false });
  const seconds = await secondsOf(() => Promise.all(files.map((file) => limit(start, file))));
  const all = groups.flat();
  return rates(
    seconds,
    all.flatMap(({ kernels }) => kernels).length,
    all.flatMap(({ results }) => results),
  );
}

/** Runs one batch in `parts`. */
async function timeRun(parts: number) {
  const settings = { backend: 'dawn', profile, shard: `1/${parts}`, jobs, out };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const seconds = await secondsOf(() =>
    execaNode(script('../../cli/main.js'), ['run', ...flags, '--no-reduce', '--report-only'], {
      cwd: scratch,
      ipc: false,
    }),
  );
  const { results, effort = [] } = readRun(out);
  const kernels = effort.reduce((sum, { activity, count }) => sum + (activity === 'kernel' ? count : 0), 0);
  return rates(seconds, kernels, results);
}

console.log(
  `${cpus()[0]?.model}, ${jobs} jobs, Node ${process.version}, load ${loadavg()[0]!.toFixed(1)} at the start`,
);
const batches = shardOf(plan(ALL_SUITES, { patterns: [], profile, seed: DEFAULT_SEED }), {
  index: 1,
  count: sample,
});
const singles = batches.flatMap((batch) => batch.ids.map((id) => ({ ...batch, ids: [id], wanted: [id] })));
const [spread = []] = dealt(singles, Math.ceil(singles.length / processes));

const recordings = await recordAll(batches);
// A virtual machine's speed drifts, so the bare loop is timed between two runs.
const before = await timeRun(sample);
const bare = await timeProcesses(balanced(recordings));
const after = await timeRun(sample);
const tenth = await timeRun(10 * sample);
const apart = await timeProcesses((await recordAll(spread)).map((recording) => [recording]));
const [{ device, driver }] = readRun(out).backends as [BackendInfo];
console.log(`${device}, ${driver}`);
console.table({
  run: before,
  'bare loop': bare,
  'run again': after,
  'a tenth of run': tenth,
  'process per kernel': apart,
});
const seconds = (before.seconds + after.seconds) / 2;
const fold = (ratio: number): string => `${ratio.toFixed(2)} times`;
console.log(`run takes ${fold(seconds / bare.seconds)} as long as the bare loop`);
console.log(
  `run gives ${fold(after.cases / seconds / apart['cases/s'])} the verdicts of a process per kernel`,
);
console.log(`${fold(after.cases / tenth.cases)} the cases take ${fold(seconds / tenth.seconds)} as long`);

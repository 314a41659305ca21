/** `--baseline` and `--update-baseline`, as `run` and `merge` take them. */

import { existsSync, realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../harness/kernel/errors.ts';
import { appliesTo, type Baseline, formatBaseline, isMark } from '../harness/results/baseline.ts';
import { conclude, EXIT, idleBackendsOf, plural } from '../harness/results/exit-code.ts';
import { markKnown, mismatchOf, type Scope, surprisesOf } from '../harness/results/gate.ts';
import type { Run } from '../harness/results/schema.ts';
import { isUnreduced, RERUN_GAVE } from '../harness/results/status.ts';
import { carriedOver, updateBaseline } from '../harness/results/update-baseline.ts';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { readBaseline, warnOfUnrecorded } from './baseline.ts';
import { writeFile } from './disk.ts';
import { exclusively } from './exclusively.ts';
import { printError, remark, warn } from './print.ts';

export interface GateOptions {
  readonly reportOnly?: boolean;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
}

export function withGateOptions(command: Command): Command {
  return command
    .option('--baseline <file>', 'fail only on differences from this record of known failures')
    .option('--update-baseline', 'make the baseline match this run')
    .option('--report-only', 'exit 0 whatever the backends get wrong');
}

export function openBaseline(options: GateOptions, seed: number): Baseline | undefined {
  const { baseline: path, updateBaseline: updating } = options;
  if (path === undefined && updating) throw new InputError('--update-baseline needs --baseline FILE');
  if (path === undefined) return undefined;
  if (!existsSync(path)) {
    if (updating) return undefined;
    throw new InputError('there is no such baseline. --update-baseline makes one', path);
  }
  const baseline = readBaseline(path);
  const run = { generator: GENERATOR_VERSION, seed };
  const mismatch = mismatchOf(baseline, run);
  if (!mismatch) return baseline;
  if (!updating)
    throw new InputError(
      `this baseline does not fit the run: ${mismatch}. --update-baseline renews it and keeps its notes`,
      path,
    );
  console.error(
    `Renewing the baseline: ${mismatch}. Backends and cases that are not run keep only their notes and marks`,
  );
  return carriedOver(baseline, run);
}

/** The file as it is now: during a long run, someone may have edited it, or updated it for another backend. */
function latestBaseline(path: string, run: Run): Baseline | undefined {
  const baseline = existsSync(path) ? readBaseline(path) : undefined;
  return baseline && mismatchOf(baseline, run) ? carriedOver(baseline, run) : baseline;
}

function warnOfUnsteady({ results }: Run): void {
  for (const { case: id, backend, status, notes } of results) {
    if (status === 'flaky')
      warn(
        `${id} is marked flaky on ${backend}, which excuses any outcome; delete the mark if that was chance`,
      );
    const other = notes?.find((note) => note.startsWith(RERUN_GAVE));
    if (other) warn(`${id} is recorded as ${status} on ${backend}. ${other} Update again, or mark it flaky`);
  }
}

/** No later update would mend these entries, since a listed failure is not reduced. */
function warnOfUnreduced({ known }: Baseline, { backends }: Run): void {
  const { length } = known
    .filter((block) => isUnreduced(block.signature))
    .filter((block) => backends.some((backend) => appliesTo(block, backend)))
    .flatMap(({ cases }) => Object.values(cases).filter((entry) => !isMark(entry)));
  if (length > 0)
    warn(
      `the baseline lists ${plural(length, 'failure')} as not reduced, so a hunt cannot tell their faults from others. If reduction was off or out of budget, delete those entries and update again`,
    );
}

/** A backend that checked nothing is left as it was, or later runs would pass without it and give no warning. */
function update(path: string, run: Run, scope: Scope): Baseline {
  const latest = latestBaseline(path, run);
  const idle = idleBackendsOf(run);
  const backends = run.backends.filter(({ id }) => !idle.includes(id));
  const baseline = updateBaseline(latest, { ...run, backends }, scope);
  writeFile(latest ? realpathSync(path) : path, formatBaseline(baseline));
  remark(`Updated ${path}`);
  for (const id of idle)
    warn(`nothing was checked on ${id}, so it is not recorded; to accept that, delete its entries by hand`);
  warnOfUnsteady(run);
  warnOfUnreduced(baseline, run);
  return baseline;
}

/**
 * The run with the gate's verdict, after updating the baseline if that was asked for and the run is sound. A baseline
 * that can no longer be read or written is `unusable`, and costs no result.
 */
export function gated(run: Run, old: Baseline | undefined, scope: Scope, options: GateOptions): Run {
  const path = options.baseline;
  if (path === undefined) return run;
  let baseline = old;
  try {
    if (options.updateBaseline && conclude(run).code !== EXIT.couldNotTest)
      baseline = exclusively(path, () => update(path, run, scope));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    printError(error.message);
    return { ...run, unusable: [{ file: path, message: error.message }] };
  }
  if (!baseline) return run;
  warnOfUnrecorded(baseline, path, run.backends);
  return {
    ...run,
    results: markKnown(run, baseline),
    gate: { baseline: path, surprises: surprisesOf(run, baseline, scope) },
  };
}

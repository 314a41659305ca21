import type { Result, Run } from './schema.ts';
import { countResults, isFailure, wasChecked } from './status.ts';

export const EXIT = { ok: 0, failed: 1, badInput: 2, couldNotTest: 125 } as const;

export interface Conclusion {
  readonly code: number;
  readonly reason: string;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export interface ConcludeOptions {
  readonly reportOnly?: boolean;
}

/** Why some results are `error`, if any is. */
export function reasonForErrors(results: readonly Result[]): string | undefined {
  const abandoned = results.find((result) => result.abandoned);
  if (abandoned) return `${abandoned.backend} was given up: ${abandoned.message?.split('\n')[0]}`;
  const errors = countResults(results.filter(({ status }) => status === 'error'));
  return errors > 0 ? `the harness itself failed on ${plural(errors, 'result')}` : undefined;
}

function outcomeOf(run: Run, options: ConcludeOptions): Conclusion {
  const failed = run.results.filter(({ status, tooLittle }) => isFailure(status) || tooLittle);
  const failures = countResults(failed);
  if (run.unusable)
    return { code: EXIT.badInput, reason: `${plural(run.unusable.length, 'file')} could not be used` };
  if (run.partial)
    return { code: EXIT.couldNotTest, reason: 'the run was interrupted; its results are partial' };
  const error = reasonForErrors(run.results);
  if (error) return { code: EXIT.couldNotTest, reason: error };
  if (run.shard && run.cases.length === 0)
    return { code: EXIT.ok, reason: 'there are fewer batches than shards, and this shard has none' };
  if (run.shard && run.results.length === 0)
    return { code: EXIT.ok, reason: 'the baseline skips every case of this shard' };
  // Checking nothing fails `--min-checked`, and is no success where failures are only reported.
  const isHollow = options.reportOnly && !failed.some(checkedAny);
  if ((failures === 0 || isHollow) && !run.results.some(({ status }) => status === 'pass')) {
    return { code: EXIT.couldNotTest, reason: 'nothing was checked' };
  }
  const unexpected = run.gate?.surprises.length ?? countResults(failed.filter(({ known }) => !known));
  if (unexpected === 0)
    return {
      code: EXIT.ok,
      reason: failures > 0 ? `${plural(failures, 'failure')}, all in the baseline` : 'no failures',
    };
  const reason = run.gate
    ? `${plural(unexpected, 'difference')} from the baseline`
    : plural(unexpected, 'unexpected failure');
  return options.reportOnly
    ? { code: EXIT.ok, reason: `${reason}, reported only` }
    : { code: EXIT.failed, reason };
}

/** Under `--min-checked`, a result that checked some values may be `undetermined`. */
const checkedAny = (result: Result): boolean => wasChecked(result) || result.checked > 0;

/** A backend that the others are held to checks nothing either, but leaves no value undetermined. */
const missesOutput = (result: Result): boolean =>
  result.unchecked !== undefined || (!checkedAny(result) && result.undetermined > 0);

/** The backends whose results are all `unsupported` or `undetermined`. */
export function idleBackendsOf({ results }: Run): string[] {
  const idle = new Set(results.map(({ backend }) => backend));
  for (const result of results) if (checkedAny(result)) idle.delete(result.backend);
  return [...idle];
}

/** The cases that a baseline kept from a backend, which are the only ones of a `run` that lack its result. */
export function skippedIn({ command, cases, results }: Run, backend: string): string[] {
  if (command !== 'run') return [];
  const done = new Set(results.filter((result) => result.backend === backend).map((result) => result.case));
  return cases.map(({ id }) => id).filter((id) => !done.has(id));
}

/** Whether a backend of a `run` took some of its cases, but less than half. */
function supportsFew({ command, results }: Run, backend: string): boolean {
  const own = command === 'run' ? results.filter((result) => result.backend === backend) : [];
  return own.some(checkedAny) && own.filter(({ status }) => status === 'unsupported').length > own.length / 2;
}

/** The cases and outputs that a run says nothing about on these backends, although nothing failed there. */
export function omissionsOf(run: Run, backends = run.backends): string[] {
  const own = run.results.filter(({ backend }) => backends.some(({ id }) => id === backend));
  const checked = new Set(own.filter(checkedAny).map((result) => result.case));
  const defective = run.cases.filter(({ defects }) => defects).length;
  const idle = idleBackendsOf(run);
  const missed = new Set(
    own
      .filter((result) => missesOutput(result) && !idle.includes(result.backend))
      .map((result) => result.case),
  );
  const hollow = run.cases.filter(
    ({ id, file, unchecked }) => unchecked || (file !== undefined && checked.has(id) && missed.has(id)),
  ).length;
  const blank = run.cases.filter(
    ({ id, file, defects, unchecked }) => file !== undefined && !defects && !unchecked && !checked.has(id),
  ).length;
  const cut = new Set(own.filter(({ unrunSets }) => unrunSets).map((result) => result.case)).size;
  const skipped = new Set(backends.flatMap(({ id }) => skippedIn(run, id))).size;
  const unsuited = backends.filter(({ id }) => supportsFew(run, id));
  const where = backends.length > 1 ? ` on ${unsuited.map(({ id }) => id).join(', ')}` : '';
  return [
    ...(unsuited.length > 0 ? [`most cases are unsupported${where}`] : []),
    ...(defective > 0 ? [`a defect of the kernel kept ${plural(defective, 'case')} from running`] : []),
    ...(hollow > 0 ? [`a whole output is unchecked in ${plural(hollow, 'case')}`] : []),
    ...(blank > 0 ? [`nothing was checked in ${plural(blank, 'case')}`] : []),
    ...(cut > 0 ? [`another backend cut the input sets short in ${plural(cut, 'case')}`] : []),
    ...(skipped > 0 ? [`the baseline skips ${plural(skipped, 'case')}`] : []),
  ];
}

function gapsOf(run: Run): string[] {
  const idle = idleBackendsOf(run);
  return [...(idle.length > 0 ? [`nothing was checked on ${idle.join(', ')}`] : []), ...omissionsOf(run)];
}

/** The exit code of a run, and why. A pass names what it says nothing about. */
export function conclude(run: Run, options: ConcludeOptions = {}): Conclusion {
  const { code, reason } = outcomeOf(run, options);
  const gaps = code === EXIT.ok && run.results.length > 0 ? gapsOf(run) : [];
  return { code, reason: gaps.length > 0 ? `${reason}, but ${gaps.join(', and ')}` : reason };
}

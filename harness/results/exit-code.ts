import type { Run } from './schema.ts';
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

function outcomeOf(run: Run, options: ConcludeOptions): Conclusion {
  const errors = countResults(run.results.filter(({ status }) => status === 'error'));
  const failed = run.results.filter(({ status, tooLittle }) => isFailure(status) || tooLittle);
  const failures = countResults(failed);
  if (run.unusable)
    return { code: EXIT.badInput, reason: `${plural(run.unusable.length, 'file')} could not be used` };
  if (run.partial)
    return { code: EXIT.couldNotTest, reason: 'the run was interrupted; its results are partial' };
  const abandoned = run.results.find((result) => result.abandoned);
  if (abandoned) {
    const reason = `${abandoned.backend} was given up: ${abandoned.message?.split('\n')[0]}`;
    return { code: EXIT.couldNotTest, reason };
  }
  if (errors > 0)
    return { code: EXIT.couldNotTest, reason: `the harness itself failed on ${plural(errors, 'result')}` };
  if (run.shard && run.cases.length === 0)
    return { code: EXIT.ok, reason: 'there are fewer batches than shards, and this shard has none' };
  if (run.shard && run.results.length === 0)
    return { code: EXIT.ok, reason: 'the baseline skips every case of this shard' };
  if (failures === 0 && !run.results.some(({ status }) => status === 'pass')) {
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

/** The backends whose results are all `unsupported` or `undetermined`. */
export function idleBackendsOf({ results }: Run): string[] {
  const idle = new Set(results.map(({ backend }) => backend));
  for (const result of results) if (wasChecked(result)) idle.delete(result.backend);
  return [...idle];
}

function gapsOf(run: Run): string[] {
  const idle = idleBackendsOf(run);
  const defective = run.cases.filter(({ defects }) => defects).length;
  const hollow = run.cases.filter(({ unchecked }) => unchecked).length;
  return [
    ...(idle.length > 0 ? [`nothing was checked on ${idle.join(', ')}`] : []),
    ...(defective > 0 ? [`a defect of the kernel kept ${plural(defective, 'case')} from running`] : []),
    ...(hollow > 0 ? [`a whole output is unchecked in ${plural(hollow, 'case')}`] : []),
  ];
}

/** The exit code of a run, and why. A pass names what it says nothing about. */
export function conclude(run: Run, options: ConcludeOptions = {}): Conclusion {
  const { code, reason } = outcomeOf(run, options);
  const gaps = code === EXIT.ok ? gapsOf(run) : [];
  return { code, reason: gaps.length > 0 ? `${reason}, but ${gaps.join(', and ')}` : reason };
}

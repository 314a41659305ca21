/** Reduces and groups failures, and writes a folder for each finding. */
import type { Case } from '../harness/kernel/case.ts';
import { groupBy } from '../harness/kernel/group-by.ts';
import { ANY_STATUS } from '../harness/reduce/signature.ts';
import type { KnownFinding } from '../harness/reduce/triage.ts';
import type { Baseline } from '../harness/results/baseline.ts';
import { type Finding, isFailure, type Result, STATUSES } from '../harness/results/schema.ts';
import { interleaved } from '../reports/summary.ts';
import type { InquiryRequest } from './inquiry.ts';
import type { SharedOptions } from './options.ts';
import { writeFinding } from './out-folder.ts';
import type { Rig } from './rig.ts';

/** The findings that a baseline lists for a backend. */
export function findingsIn(baseline: Baseline | undefined, backend: string): KnownFinding[] {
  return (baseline?.known ?? []).flatMap(({ backend: own, finding, signature }) => {
    const named = finding?.split('-').at(-2);
    // Triage pays no heed to the status of a finding that is named by its cure.
    const status = named === ANY_STATUS ? 'mismatch' : STATUSES.find((each) => each === named);
    return own === backend && finding && signature && status ? [{ id: finding, status, signature }] : [];
  });
}

export interface FindingOptions extends Pick<SharedOptions, 'out' | 'reduce' | 'reduceBudget'> {
  /** A user's cases, by id. */
  readonly subjects?: ReadonlyMap<string, Case>;
  readonly known?: (backend: string) => readonly KnownFinding[];
}

export interface Investigation {
  /** The failures in their order, each with its `finding`. */
  readonly results: Result[];
  /** Those that were not known. */
  readonly findings: Finding[];
}

/** Starting a worker is dear, on a GPU above all, so this many failures are rerun in one. */
const RERUNS_PER_WORKER = 100;

async function confirmAll(
  pool: Rig['pool'],
  failures: InquiryRequest['failures'],
  seed: number,
): Promise<Result[]> {
  const lots = Array.from({ length: Math.ceil(failures.length / RERUNS_PER_WORKER) }, (_, i) =>
    failures.slice(i * RERUNS_PER_WORKER, (i + 1) * RERUNS_PER_WORKER),
  );
  return (await Promise.all(lots.map((lot) => pool.call('confirm', { failures: lot, seed })))).flat();
}

/**
 * Tells flakes from failures, then reduces. Each backend's failures are taken in a fixed order, so the findings
 * do not depend on the job count.
 */
export async function investigate(
  { pool, backends }: Rig,
  failures: readonly Result[],
  seed: number,
  options: FindingOptions,
): Promise<Investigation> {
  const withSubject = (result: Result) => ({ result, subject: options.subjects?.get(result.case) });
  const outcomes = new Map<Result, Result>();
  const inquiries = [...groupBy(failures, ({ backend }) => backend)].map(async ([backend, own]) => {
    const confirmed = await confirmAll(pool, own.map(withSubject), seed);
    const ordered = interleaved(confirmed.filter(({ status }) => isFailure(status)));
    const { findings, explanations } = await pool.call('triage', {
      backends: [backend, ...backends.map(({ id }) => id).filter((id) => id !== backend)],
      failures: ordered.map(withSubject),
      seed,
      known: options.known?.(backend) ?? [],
      budget: options.reduce ? options.reduceBudget : 0,
    });
    const explained = new Map(ordered.map((result, i) => [result, explanations[i]]));
    for (const [i, result] of confirmed.entries())
      outcomes.set(own[i]!, { ...result, finding: explained.get(result) });
    return findings.map(({ finding, files }) => {
      writeFinding(options.out, finding.id, files);
      return finding;
    });
  });
  const findings = (await Promise.all(inquiries)).flat();
  return { results: failures.map((result) => outcomes.get(result)!), findings };
}

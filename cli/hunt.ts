/** Fresh seeds until the time is up. Each failure is explained or reduced as it comes. */
import { join } from 'node:path';
import type { Rotation } from '../harness/engine/rotation.ts';
import { isVague, titleOf } from '../harness/reduce/signature.ts';
import type { KnownFinding } from '../harness/reduce/triage.ts';
import { type Baseline, openFaultsOf } from '../harness/results/baseline.ts';
import { plural } from '../harness/results/exit-code.ts';
import { HuntLog } from '../harness/results/hunt-log.ts';
import { type BackendInfo, type Finding, isFailure, type Result } from '../harness/results/schema.ts';
import { Backlog } from './backlog.ts';
import { skipsIn } from './baseline.ts';
import type { Undertaking } from './campaign.ts';
import { explain, type FindingOptions, findingsIn, type Investigation, rerun } from './findings.ts';
import { print, warn } from './print.ts';
import type { Rig } from './rig.ts';

/** A finding is steered away from once it has been hit this often. */
const FREQUENT = 3;
const STATUS_INTERVAL_MS = 30_000;

/** What has been found on one backend. */
interface Dossier {
  readonly known: KnownFinding[];
  readonly listed: ReadonlySet<string>;
  readonly hits: Map<string, number>;
  /** Failures are explained one lot at a time, so that a fault is reduced once. Their reruns need not wait. */
  readonly backlog: Backlog;
  /** The batches that may yet add a lot to the backlog. */
  underWay: number;
}

function dossierFor(backend: BackendInfo, baseline?: Baseline): Dossier {
  const known = findingsIn(baseline && openFaultsOf(baseline, backend), backend.id);
  const listed = new Set(known.map(({ id }) => id));
  return { known, listed, hits: new Map(), backlog: new Backlog(), underWay: 0 };
}

function triggersOf({ known, listed, hits }: Dossier): string[][] {
  return known
    .filter(({ id }) => listed.has(id) || (hits.get(id) ?? 0) >= FREQUENT)
    .map(({ signature }) => signature.trigger);
}

function warnOfVagueExcuses({ known, listed, hits }: Dossier): void {
  for (const [id, count] of hits) {
    const signature = known.find((each) => each.id === id)?.signature;
    if (listed.has(id) && signature && isVague(signature))
      warn(
        `the baseline's ${id} excused ${plural(count, 'failure')}, but any new fault with its symptom would look the same: ${titleOf(signature)}`,
      );
  }
}

export interface HuntOptions extends FindingOptions {
  /** In milliseconds. What a backend has begun when it ends is finished. */
  readonly budget: number;
}

export function hunt(rig: Rig, rotation: Rotation, options: HuntOptions, baseline?: Baseline): Undertaking {
  const deadline = performance.now() + options.budget;
  let backends = rig.backends.map(({ id }) => id);
  const dossiers = new Map(rig.backends.map((backend) => [backend.id, dossierFor(backend, baseline)]));
  const skip = skipsIn(baseline, rig.backends);
  const log = new HuntLog();
  const findings: Finding[] = [];
  /** Failures that wait their turn, which an interruption must not lose. */
  const unexamined = new Set<Result>();
  /** Has the error of a lot whose job has gone on. */
  const broken = new AbortController();
  let verdicts = 0;

  const record = (dossier: Dossier, outcome: Investigation, seed: number): void => {
    for (const finding of outcome.findings) {
      dossier.known.push(finding);
      findings.push(finding);
      const heading = `New finding on ${finding.backend}, ${finding.status}: ${finding.title}`;
      const kernels = finding.attempts > 0 ? finding.kernels.join('\n').replace(/^/gm, '    ') : '';
      print(`${heading}\n  ${join(options.out, finding.file)}\n${kernels}`);
    }
    for (const result of outcome.results) {
      dossier.hits.set(result.finding!, (dossier.hits.get(result.finding!) ?? 0) + 1);
      log.add({ ...result, seed, known: dossier.listed.has(result.finding!) || undefined });
    }
  };

  /** Its job waits, so that a long backlog quiets the hunt: a busy GPU is slow to replace a worker that has crashed. */
  const examine = async (dossier: Dossier, failures: readonly Result[], seed: number): Promise<void> => {
    const confirmed = await rerun(rig, failures, seed, options);
    dossier.underWay--;
    if (confirmed.length === 0) return;
    for (const failure of failures) unexamined.delete(failure);
    for (const result of confirmed) unexamined.add(result);
    const { done, wait } = dossier.backlog.add(async () => {
      record(dossier, await explain(rig, confirmed, seed, { ...options, known: dossier.known }), seed);
      for (const result of confirmed) unexamined.delete(result);
    });
    done.catch((error) => broken.abort(error));
    await wait;
  };

  const tryBatch = async (ids: readonly string[], until?: number): Promise<void> => {
    for (const id of ids) dossiers.get(id)!.underWay++;
    const planned = rotation.next();
    const started = performance.now();
    const avoid = new Map([...dossiers].map(([id, dossier]) => [id, triggersOf(dossier)]));
    const evaluation = await rig.pool.call('hunt', { planned, backends: ids, skip, avoid, deadline: until });
    const results = evaluation.results.map((result) => ({ ...result, seed: planned.seed }));
    backends = backends.filter((id) => !results.some((result) => result.abandoned && result.backend === id));
    rotation.charge(planned, evaluation.milliseconds ?? performance.now() - started);
    verdicts += results.length;
    for (const result of results) {
      if (isFailure(result.status)) unexamined.add(result);
      else log.add(result);
    }
    const lotOf = (id: string): Result[] =>
      results.filter(({ backend, status }) => backend === id && isFailure(status));
    await Promise.all(ids.map((id) => examine(dossiers.get(id)!, lotOf(id), planned.seed)));
  };

  const work = async (_: unknown, place: number): Promise<void> => {
    // However short the budget, each job has a batch.
    if (place < rig.pool.size) await tryBatch(backends);
    while (backends.length > 0) {
      broken.signal.throwIfAborted();
      const left = deadline - performance.now();
      if (left <= 0) break;
      // More failures of a backend that is behind would keep the hunt past its budget, and a slow lot belies the pace.
      const ready = backends.filter((id) => {
        const { backlog, underWay } = dossiers.get(id)!;
        return backlog.milliseconds < left && backlog.length + underWay < rig.pool.appetite;
      });
      if (ready.length > 0) await tryBatch(ready, deadline);
      else await Promise.race(backends.map((id) => dossiers.get(id)!.backlog.next));
    }
    await Promise.all([...dossiers.values()].map(({ backlog }) => backlog.cleared));
  };

  const status = setInterval(() => {
    const left = Math.max(0, Math.round((deadline - performance.now()) / 1000));
    const counts = [
      plural(verdicts, 'result'),
      plural(findings.length, 'new finding'),
      `${plural(unexamined.size, 'failure')} to examine`,
    ];
    console.error(`${counts.join(', ')}, ${left} s left`);
  }, STATUS_INTERVAL_MS);
  return {
    finished: Promise.all(Array.from({ length: rig.pool.appetite }, work)).finally(() => {
      clearInterval(status);
      dossiers.forEach(warnOfVagueExcuses);
    }),
    outcome: () => ({ cases: [], results: [...log.results, ...unexamined], findings }),
  };
}

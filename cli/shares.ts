/** How the jobs of a run are spread over threads. */
import type { Suite } from '../harness/engine/suite.ts';

/** Generated batches, which may have no end. */
export interface Workload {
  readonly batches: number;
  readonly suites: readonly Pick<Suite, 'slowToJudge'>[];
  /** Memory matters more than the last of the speed, as in a hunt. */
  readonly frugal?: boolean;
}

/** Fewer would be done before a second thread had warmed up. */
const BATCHES_PER_FIRST_THREAD = 8;

/** Generating and predicting a batch takes about a quarter of the time that a GPU's compiler does. */
const JOBS_PER_THREAD = 4;

/** Three threads stay under 500 MB. With three backends or more, a thread keeps up with six jobs. */
const FRUGAL = { backends: 3, threads: 3, jobsPerThread: 6 };

/** A few jobs are not left to wait for one thread. */
const fewestThreads = (jobs: number): number => Math.ceil(Math.min(Math.sqrt(jobs), jobs / 2));

/** With fewer backends, six jobs wait for their thread. That is worth it only if it leaves three threads. */
function mostFrugalThreads(jobs: number, backends: number): number {
  const needed = Math.ceil(jobs / FRUGAL.jobsPerThread);
  if (needed <= FRUGAL.threads) return FRUGAL.threads;
  return backends >= FRUGAL.backends ? needed : Infinity;
}

/**
 * How many jobs each thread has. A thread costs seconds to warm up, and most of the coordinator's memory. It generates
 * and predicts a batch once for all backends, so with many it serves more jobs. Reduction is quickest with a thread for
 * each backend, which a frugal workload may do without.
 */
export function sharesOf(jobs: number, backends: number, workload?: Workload): number[] {
  const isShared = workload && !workload.suites.some(({ slowToJudge }) => slowToJudge);
  // Jobs that share a thread get workers of their own only when batches queue for them.
  const isLong = isShared && workload.batches >= 2 * jobs;
  const most = Math.max(isShared ? backends : 1, isLong ? JOBS_PER_THREAD : 1);
  const threads = Math.min(
    jobs,
    Math.max(backends, fewestThreads(jobs), Math.ceil(jobs / most)),
    isShared && workload.frugal ? mostFrugalThreads(jobs, backends) : Infinity,
  );
  return Array.from({ length: threads }, (_, place) => Math.ceil((jobs - place) / threads));
}

/** How many threads start before the backends are known: no more than `sharesOf` gives for any. */
export function firstThreads(jobs: number, workload?: Workload): number {
  const worthwhile = Math.floor((workload?.batches ?? 0) / BATCHES_PER_FIRST_THREAD);
  return Math.max(1, Math.min(fewestThreads(jobs), worthwhile, workload?.frugal ? FRUGAL.threads : Infinity));
}

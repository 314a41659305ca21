/** How the jobs of a run are spread over threads. */
import type { Suite } from '../harness/engine/suite.ts';
import type { BackendInfo } from '../harness/results/schema.ts';

/** Generated batches, each of which runs on every backend. */
export interface Workload {
  readonly batches: number;
  readonly suites: readonly Pick<Suite, 'slowToJudge'>[];
}

/** Fewer would be done before a second thread had warmed up. */
const BATCHES_PER_FIRST_THREAD = 8;

/**
 * How many jobs each thread has. A thread costs seconds to warm up. It generates and predicts a batch once for all
 * backends, so it can serve about as many jobs as there are backends, and two of a software device, which compiles
 * slowly. Reduction wants a thread for each backend.
 */
export function sharesOf(
  jobs: number,
  backends: readonly Pick<BackendInfo, 'software'>[],
  workload?: Workload,
): number[] {
  const isShared = workload && !workload.suites.some(({ slowToJudge }) => slowToJudge);
  const most = isShared ? Math.max(backends.length, backends[0]!.software ? 2 : 1) : 1;
  const threads = Math.min(jobs, Math.max(backends.length, Math.ceil(jobs / most)));
  return Array.from({ length: threads }, (_, place) => Math.ceil((jobs - place) / threads));
}

/** How many threads start before the backends are known: no more than `sharesOf` gives for any. */
export function firstThreads(jobs: number, workload?: Workload): number {
  const fewest = Math.ceil(Math.min(Math.sqrt(jobs), jobs / 2));
  return Math.max(1, Math.min(fewest, Math.floor((workload?.batches ?? 0) / BATCHES_PER_FIRST_THREAD)));
}

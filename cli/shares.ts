/** How the jobs of a run are spread over threads. */

/** Fewer would be done before a second thread had warmed up. */
const BATCHES_PER_FIRST_THREAD = 8;

/**
 * How many jobs each thread has. A thread costs seconds to warm up. It generates and predicts a batch once for all
 * backends, so it can serve about as many jobs as there are backends. Reduction wants a thread for each backend.
 */
export function sharesOf(jobs: number, backends: number): number[] {
  const threads = Math.min(jobs, Math.max(backends, Math.ceil(jobs / backends)));
  return Array.from({ length: threads }, (_, place) => Math.ceil((jobs - place) / threads));
}

/** How many threads start before the backends are known: no more than `sharesOf` gives for any number of them. */
export function firstThreads(jobs: number, batches: number): number {
  return Math.max(1, Math.min(Math.ceil(Math.sqrt(jobs)), Math.floor(batches / BATCHES_PER_FIRST_THREAD)));
}

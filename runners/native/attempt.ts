/** One job on a C API: any step may end it with an answer, and whatever it acquired is released. */
import type { Answer, Job } from '../../harness/engine/protocol.ts';
import { JobFailure } from '../runner.ts';

/** Registers a release for the end of the job. The last one registered runs first. */
export type Defer = (release: () => void) => void;

function answerOf(error: unknown, job: Job): Answer {
  if (error instanceof JobFailure) return error.answerTo(job);
  throw error;
}

export function attempt(job: Job, work: (defer: Defer) => Answer): Answer {
  const releases: (() => void)[] = [];
  let answer: Answer;
  try {
    answer = work((release) => releases.unshift(release));
  } catch (error) {
    answer = answerOf(error, job);
  }
  // The worker is about to be replaced, and a broken context may hang in a release.
  if (answer.kind === 'crash') return answer;
  try {
    for (const release of releases) release();
  } catch (error) {
    return answerOf(error, job);
  }
  return answer;
}

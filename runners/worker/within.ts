import { setImmediate } from 'node:timers/promises';
import { ownTime } from '../../harness/engine/effort.ts';

/** The most that one suspension, as by Ctrl-Z, counts for. */
const SLICE_MS = 250;

/**
 * The result of `work`, or nothing if it comes too late. A thread tends no pipe during its own work for other
 * jobs, or while it is suspended, so that time is not counted.
 */
export function within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout;
    const wait = (leftMs: number): void => {
      const slice = Math.min(leftMs, SLICE_MS);
      const [start, ownBefore] = [performance.now(), ownTime()];
      const expire = (): void => {
        const elapsed = Math.max(slice, performance.now() - start);
        const counted = Math.min(slice, elapsed - (ownTime() - ownBefore));
        if (counted < leftMs) wait(leftMs - counted);
        // If this thread was busy past the deadline, a reply that came in time is still to be read.
        else void setImmediate().then(() => resolve(undefined));
      };
      timer = setTimeout(expire, slice);
    };
    wait(timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

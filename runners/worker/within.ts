import { setImmediate } from 'node:timers/promises';
import { ownTime } from '../../harness/engine/effort.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * The result of `work`, or nothing if it comes too late. A thread tends no pipe during its own work for other
 * jobs, so that time is not counted.
 */
export function within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout;
    const wait = (milliseconds: number): void => {
      const before = ownTime();
      const expire = (): void => {
        if (ownTime() > before) wait(ownTime() - before);
        // If this thread was busy past the deadline, a reply that came in time is still to be read.
        else void setImmediate().then(() => resolve(undefined));
      };
      timer = setTimeout(expire, Math.min(milliseconds, LONGEST_TIMER_MS));
    };
    wait(timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

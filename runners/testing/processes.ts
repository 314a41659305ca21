import { readFileSync } from 'node:fs';
import { vi } from 'vitest';

export const eventually = <T>(check: () => T): Promise<T> => vi.waitFor(check, { timeout: 120_000 });

/** A zombie has ended too: it only waits for a parent to collect it. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

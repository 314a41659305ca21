import { readFileSync } from 'node:fs';
import { vi } from 'vitest';

const PATIENCE = { timeout: 120_000 };

/** Waits for `check` not to throw. */
export const eventually = <T>(check: () => T): Promise<T> => vi.waitFor(check, PATIENCE);

export const until = (condition: () => unknown): Promise<unknown> => vi.waitUntil(condition, PATIENCE);

/** A zombie has ended too: it only waits for a parent to collect it. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

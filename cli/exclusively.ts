/** Lets one process at a time read, change and replace a file. */
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk, realPathOf } from './disk.ts';

/** A lock that is watched for this long was left by a process that was killed. Its date may be another clock's. */
const STALE_MS = 20_000;
const PAUSE_MS = 50;

/** Not by proper-lockfile, whose hook on the signals would change the exit code of a run that is done. */
function take(lock: string): void {
  mkdirSync(dirname(lock), { recursive: true });
  for (let held: { date?: number; since: number } | undefined; ; ) {
    try {
      writeFileSync(lock, '', { flag: 'wx' });
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const date = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (!held || held.date !== date) held = { date, since: performance.now() };
    if (performance.now() - held.since > STALE_MS) rmSync(lock, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
}

/** It blocks while it waits, so that Ctrl-C cannot come between the end of a run and its reports. */
export function exclusively<T>(path: string, change: () => T): T {
  const lock = `${realPathOf(path)}.updating`;
  onDisk('write it', path, () => take(lock));
  try {
    return change();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** Lets one process at a time read, change and replace a file. */
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { onDisk, realPathOf } from './disk.ts';

/** An older lock was left by a process that was killed. */
const STALE_MS = 20_000;
const PAUSE_MS = 50;

function lock(path: string): () => void {
  // Only now, since loading it hooks the signals.
  const { lockSync }: typeof import('proper-lockfile') = createRequire(import.meta.url)('proper-lockfile');
  mkdirSync(dirname(path), { recursive: true });
  for (;;) {
    try {
      return lockSync(path, { lockfilePath: `${path}.updating`, realpath: false, stale: STALE_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}

/** It blocks while it waits, so that Ctrl-C cannot come between the end of a run and its reports. */
export function exclusively<T>(path: string, change: () => T): T {
  const unlock = onDisk('write it', path, () => lock(realPathOf(path)));
  try {
    return change();
  } finally {
    unlock();
  }
}

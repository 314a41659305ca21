/** A killed driver cannot remove its temporary files, so they get a folder that goes with its worker. */
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { BackendUnavailable } from '../runner.ts';

/** It is short, as the path of a socket in it must be. Other users must not see it before it is made. */
export const nameScratch = (): string => resolve(tmpdir(), `gpuconform-${randomBytes(6).toString('hex')}`);

export function makeScratch(folder: string): void {
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    throw new BackendUnavailable(
      `it cannot have a temporary folder: ${(error as Error).message}`,
      'Set TMPDIR to a writable folder with room.',
    );
  }
}

export function removeScratch(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Windows keeps the files of a worker that has not yet ended. Its ending brings another try.
  }
}

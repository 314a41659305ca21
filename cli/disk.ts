/** The user's files. A path that cannot be read or written is an `InputError` that names it. */
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_CASE_BYTES } from '../harness/kernel/case.ts';
import { InputError } from '../harness/kernel/errors.ts';
import type { Files } from '../suites/files/files.ts';

/** Runs a file operation; `doing` completes "cannot ...". */
export function onDisk<T>(doing: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause ? new InputError(`cannot ${doing}: ${cause}`, path) : error;
  }
}

export const disk: Files = {
  read: (path) =>
    onDisk('read it', path, () => {
      const stats = statSync(path);
      if (!stats.isFile()) throw new InputError('it is not a file', path);
      if (stats.size > MAX_CASE_BYTES)
        throw new InputError(`it is past the limit of ${MAX_CASE_BYTES} bytes`, path);
      return readFileSync(path);
    }),
  resolve: (from, name) => (isAbsolute(name) ? name : join(dirname(from), name)),
};

/** The disk, which adds to `asked` each path that it is asked for. */
export function noting(asked: Set<string>): Files {
  return {
    ...disk,
    read(path) {
      asked.add(path);
      return disk.read(path);
    },
  };
}

/** The same for every name of a file, whatever links lead to it. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/**
 * Writes beside the file and renames, so that a failure leaves the old contents whole. The file keeps its permissions,
 * and gains those of a new one, since its owner may change.
 */
export function writeFile(path: string, data: string | Uint8Array): void {
  onDisk('write it', path, () => {
    mkdirSync(dirname(path), { recursive: true });
    const draft = `${path}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, data);
      const { mode } = statSync(draft);
      const kept = mode | ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o666);
      if (kept !== mode) chmodSync(draft, kept);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

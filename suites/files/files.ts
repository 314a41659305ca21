import { InputError } from '../../harness/kernel/errors.ts';
import { textOf } from '../../harness/kernel/text.ts';
import type { JsonPath } from '../../harness/results/json.ts';

/** Where case files and what they name come from: a disk, or files embedded in a page. */
export interface Files {
  /** Throws `InputError` for a file that cannot be read. */
  read(path: string): Uint8Array;
  /** The path that `name` means when the file `from` names it. */
  resolve(from: string, name: string): string;
}

export function readText(files: Files, path: string): string {
  return textOf(files.read(path), path);
}

export function baseNameOf(path: string): string {
  return path.replace(/^.*[/\\]/, '');
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return baseNameOf(path).replace(/\.[^.]*$/, '');
}

/** A fault in a case file, at a path that the loader turns into a line and a column. */
export class EntryError extends InputError {
  constructor(
    readonly path: JsonPath,
    reason: string,
  ) {
    super(reason);
  }
}

/** Lays any `InputError` of `action` that has no place of its own to an entry of the case file. */
export function within<T>(path: JsonPath, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof EntryError) throw new EntryError([...path, ...error.path], error.reason);
    throw error instanceof InputError && !error.at ? new EntryError(path, error.message) : error;
  }
}

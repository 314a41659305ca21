/** Tells one build of a `command` runner from another, where it reports no libraries. */
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { identifyLibrary } from '../libraries.ts';
import type { BackendSpec } from '../runner.ts';

/** Another file among the arguments may be a log. */
const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|pl|jar|dll|exe)$/i;

/** A program may be one that its user can only execute. */
function isReadableFile(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Digests of the program, if the command gives its path, and of the scripts among its arguments. */
export function programsOf({ command = [], directory = '' }: BackendSpec): string[] {
  return command
    .filter((word, place) => place === 0 || SCRIPT.test(word))
    .map((word) => resolve(directory, word))
    .filter(isReadableFile)
    .map((path) => identifyLibrary('program', path).sha256!);
}

/** Wildcards that no shell has expanded, as on Windows and in the GitHub action. */
import { existsSync } from 'node:fs';
import { globSync, escape as literal } from 'glob';

const SYNTAX = { windowsPathsNoEscape: process.platform === 'win32', nobrace: true, noext: true };

function matchesOf(path: string): string[] {
  const pieces = path.split('*').map((piece) => literal(piece, SYNTAX));
  return globSync(pieces.join('*'), SYNTAX).sort();
}

/** A path that exists stands for itself, as does one that matches nothing, so that reading it says what is wrong. */
export function expanded(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const matches = path.includes('*') && !existsSync(path) ? matchesOf(path) : [];
    return matches.length > 0 ? matches : [path];
  });
}

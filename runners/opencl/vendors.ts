/** The `.icd` files by which an OpenCL loader finds its drivers. */
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

/** `place` is a folder, or one such file. */
export function icdFiles(place: string): string[] {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const paths = isFolder(place) ? readdirSync(place).map((name) => join(place, name)) : [place];
  return paths.filter((path) => path.endsWith('.icd') && existsSync(path) && !isFolder(path));
}

export function driverOf(icdFile: string): string {
  return readFileSync(icdFile, 'utf8').trim();
}

/** Lends a folder for `OCL_ICD_VENDORS`, with copies of `files` and one more for each of `libraries`. */
export async function withVendors<T>(
  files: readonly string[],
  libraries: readonly string[],
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'gpuconform-icd-'));
  try {
    for (const path of files) copyFileSync(path, join(folder, basename(path)));
    for (const [place, library] of libraries.entries())
      writeFileSync(join(folder, `${place}-${basename(library)}.icd`), `${library}\n`);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

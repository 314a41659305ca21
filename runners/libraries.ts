/** Identifies the libraries behind a backend, for `DeviceInfo.libraries`. */
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DeviceInfo } from '../harness/engine/protocol.ts';
import { cacheDirectory } from './setup/packages.ts';

export type Library = DeviceInfo['libraries'][number];

function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Keeps a costly fact about some files on disk, for as long as they are unchanged, so that workers start quickly. */
export function remembered<Fact>(topic: string, files: readonly string[], compute: () => Fact): Fact {
  const stamps = files.map((path) => {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return [realpathSync(path), size, mtimeMs, ctimeMs];
  });
  const memo = join(cacheDirectory(), 'facts', sha256(JSON.stringify([topic, stamps])));
  try {
    return JSON.parse(readFileSync(memo, 'utf8'));
  } catch {
    // Not known yet, or being written by another worker.
  }
  const fact = compute();
  try {
    mkdirSync(dirname(memo), { recursive: true });
    writeFileSync(memo, JSON.stringify(fact));
  } catch {
    // A read-only cache costs only time.
  }
  return fact;
}

interface CondaFile {
  readonly sha256?: string;
  readonly sha256_in_prefix?: string;
}

/** conda writes its prefix into some libraries. So that all copies of one agree, it goes by its hash in the package. */
function hashOfLibrary(path: string): string {
  const hash = sha256(readFileSync(path));
  const records = join(realpathSync(path), '../../conda-meta');
  const files = (existsSync(records) ? readdirSync(records) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => readFileSync(join(records, name), 'utf8'))
    .filter((record) => record.includes(hash))
    .flatMap((record): CondaFile[] => JSON.parse(record).paths_data?.paths ?? []);
  return files.find((file) => file.sha256 && file.sha256_in_prefix === hash)?.sha256 ?? hash;
}

export function identifyLibrary(name: string, path: string, version?: string): Library {
  const hash = remembered('library', [path], () => hashOfLibrary(path));
  return { name, ...(version ? { version } : {}), sha256: hash };
}

/** How the names of a translator's files begin. */
export const TRANSLATOR = 'translator ';

type Build = Pick<DeviceInfo, 'driver' | 'libraries'>;

/** A browser that is slow to say its version goes without one. */
function agree(one = '', other = ''): boolean {
  return !one || !other || `${one} `.startsWith(`${other} `) || `${other} `.startsWith(`${one} `);
}

/**
 * What has been rebuilt or updated between the starts of two workers. A translator's files do not count: no worker
 * holds an old copy of them, and its own log may be among them.
 */
export function rebuiltPart(before: Build, after: Build): string | undefined {
  if (!agree(before.driver, after.driver)) return 'the driver';
  return after.libraries.find(({ name, version, sha256 }) => {
    const namesakes = before.libraries.filter((old) => old.name === name && !name.startsWith(TRANSLATOR));
    return (
      namesakes.length > 0 && !namesakes.some((old) => agree(old.version, version) && old.sha256 === sha256)
    );
  })?.name;
}

/** The paths of the shared libraries in this process whose file name matches: a loader hides which driver it took. */
export function loadedLibraries(fileName: RegExp): string[] {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  return sharedObjects.filter((path) => fileName.test(basename(path)) && existsSync(path));
}

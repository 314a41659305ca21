/** Installs packages from conda-forge into the user's cache. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import which from 'which';
import {
  cacheDirectory,
  installedPrefix,
  markerOf,
  PACKAGES,
  type Package,
  type PackageName,
  prefixOf,
} from './packages.ts';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
/** Paths in the cache go into lists: one of YAML for micromamba, and those of the loaders. */
const SEPARATORS = [',', ' #', delimiter];
/** The end of an installer's output has its reason for failing. */
const LINES_SHOWN = 20;
/** A lock that was not refreshed for this long was left by a `setup` that was killed. */
const STALE_LOCK_MS = 15_000;

/** `setup` could not finish. Nothing that was installed before is harmed. */
export class SetupError extends Error {}

function unwritable({ message }: Error): SetupError {
  return new SetupError(`${message}\nSet GPUCONFORM_CACHE to a folder that you can write to.`);
}

export type Progress = (line: string) => void;

/** The packages of use on this system: the usual ones, and the optional ones in `extras`. */
export function packagesFor(extras: readonly string[]): PackageName[] {
  return (Object.keys(PACKAGES) as PackageName[]).filter((name) => {
    const { platforms, optional }: Package = PACKAGES[name];
    return platforms.includes(process.platform) && (!optional || extras.includes(name));
  });
}

/** Installs those that are missing. One that fails does not keep the others from being installed. */
export async function install(names: readonly PackageName[], progress: Progress): Promise<void> {
  const missing = () => names.filter((name) => !installedPrefix(name));
  if (missing().length === 0) return;
  const separator = SEPARATORS.find((each) => cacheDirectory().includes(each));
  if (separator)
    throw new SetupError(
      `The installer or a loader would split ${cacheDirectory()} at "${separator}". Set GPUCONFORM_CACHE to another folder.`,
    );
  const installer = findInstaller(missing());
  const unlock = await lockCache(progress);
  // Its own downloads, and none kept: a package that was half unpacked would poison the next attempt.
  const downloads = join(cacheDirectory(), 'gpuconform-downloads');
  const failures: string[] = [];
  try {
    await remove(downloads);
    for (const name of missing()) {
      progress(`Installing ${name} ${PACKAGES[name].version} ...`);
      const failure = await create(installer, name, downloads);
      if (failure) failures.push(`Could not install ${name}: ${failure}`);
    }
    await remove(downloads);
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? unwritable(error) : error;
  } finally {
    await unlock();
  }
  if (failures.length > 0) throw new SetupError(failures.join('\n'));
}

function findInstaller(missing: readonly PackageName[]): string {
  const installer = INSTALLERS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (installer) return installer;
  throw new SetupError(
    [
      'None of micromamba, mamba and conda is on PATH. Install one, and run `gpuconform setup` again.',
      'micromamba is a single file and needs no root: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
      'These are to be installed from conda-forge:',
      ...missing.map((name) => `  ${PACKAGES[name].pins.join(' ')}`),
    ].join('\n'),
  );
}

async function lockCache(progress: Progress): Promise<() => Promise<void>> {
  // Loading it hooks the signals, and so holds Ctrl-C back in any command until its synchronous work is done.
  const { lock } = await import('proper-lockfile');
  const cache = cacheDirectory();
  for (let attempt = 0; ; attempt++) {
    try {
      await mkdir(cache, { recursive: true });
      return await lock(cache, { lockfilePath: join(cache, 'setup.lock'), stale: STALE_LOCK_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw unwritable(error as Error);
      if (attempt === 0) progress('Waiting for another setup to finish ...');
      await setTimeout(250);
    }
  }
}

/** A conda prefix cannot be moved, so it is built in place and marked when it is whole. Gives any failure. */
async function create(installer: string, name: PackageName, downloads: string): Promise<string | undefined> {
  const { pins } = PACKAGES[name];
  const prefix = prefixOf(name);
  await remove(prefix);
  // Not `--quiet`, which keeps micromamba from saying why it failed.
  const { failed, shortMessage, all } = await execa(
    installer,
    ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...pins],
    { env: { CONDA_PKGS_DIRS: downloads }, stdin: 'ignore', all: true, reject: false },
  );
  if (failed) return [shortMessage, ...(all ?? '').split('\n').slice(-LINES_SHOWN)].join('\n');
  await writeFile(markerOf(name), `${pins.join(' ')}\n${prefix}\n`);
  return undefined;
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

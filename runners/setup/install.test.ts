import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../testing/fixtures.ts';
import { install, packagesFor } from './install.ts';
import { cacheDirectory, installedPrefix, markerOf, prefixOf } from './packages.ts';

afterEach(() => vi.unstubAllEnvs());

/** Puts a stand-in for the installer on PATH, which notes its arguments and, like conda, wants a new prefix. */
function machineWith(installer, script = '') {
  const program = `#!/bin/sh\necho "$@" >> "$GPUCONFORM_CACHE/calls"\n/bin/mkdir "$4" || exit 9\n${script}`;
  const cache = folderWith({ calls: '' });
  vi.stubEnv('PATH', folderWith({ [installer]: program }));
  vi.stubEnv('GPUCONFORM_CACHE', cache);
  return () => readFileSync(join(cache, 'calls'), 'utf8').split('\n').filter(Boolean);
}

test.each(['micromamba', 'mamba', 'conda'])(
  '%s installs pins from conda-forge alone, once',
  async (installer) => {
    const calls = machineWith(installer);
    await install(['lavapipe'], () => {});
    await install(['lavapipe'], () => {});
    expect(calls()).toEqual([
      expect.stringMatching(/--override-channels --channel conda-forge mesa-lavapipe=\d/),
    ]);
    expect(installedPrefix('lavapipe')).toBe(prefixOf('lavapipe'));
  },
);

test('two at once install each package once', async () => {
  const calls = machineWith('micromamba');
  await Promise.all([1, 2].map(() => install(['lavapipe', 'pocl'], () => {})));
  expect(calls()).toHaveLength(2);
});

test('what an interruption left is not used, and is replaced', async () => {
  machineWith('micromamba');
  mkdirSync(join(prefixOf('pocl'), 'half'), { recursive: true });
  expect(installedPrefix('pocl')).toBeUndefined();
  await install(['pocl'], () => {});
  expect(existsSync(join(installedPrefix('pocl'), 'half'))).toBe(false);
});

test('in a cache that was moved, what names its old folder is installed again', async () => {
  machineWith('micromamba');
  await install(['pocl', 'wgpu-native'], () => {});
  const moved = join(folderWith({}), 'moved');
  renameSync(cacheDirectory(), moved);
  vi.stubEnv('GPUCONFORM_CACHE', moved);
  const lines = [];
  await install(['pocl', 'wgpu-native'], (line) => lines.push(line));
  expect(lines).toEqual([expect.stringMatching(/^Installing pocl/)]);
  expect(installedPrefix('pocl')).toBe(join(moved, 'pocl-7.1'));
});

test('a marker with only the pins counts', async () => {
  machineWith('micromamba');
  await install(['pocl'], () => {});
  writeFileSync(markerOf('pocl'), 'pocl-cpu=7.1\n');
  expect(installedPrefix('pocl')).toBe(prefixOf('pocl'));
});

test("a folder of the user's in the cache stays", async () => {
  machineWith('micromamba');
  const own = join(cacheDirectory(), 'downloads');
  mkdirSync(own);
  await install(['pocl'], () => {});
  expect(existsSync(own)).toBe(true);
});

test('a failure is reported, and the other packages are installed', async () => {
  machineWith(
    'micromamba',
    'case "$*" in *--quiet*mesa*) exit 1;; *mesa*) echo no network >&2; exit 1;; esac',
  );
  await expect(install(['lavapipe', 'pocl'], () => {})).rejects.toThrow(/install lavapipe[\s\S]*no network/);
  expect([installedPrefix('lavapipe'), installedPrefix('pocl')]).toEqual([undefined, prefixOf('pocl')]);
});

test.each(['a:b', 'a, b', 'a #1'])('a cache in %s, which would be split, is refused', async (folder) => {
  machineWith('micromamba');
  vi.stubEnv('GPUCONFORM_CACHE', join(cacheDirectory(), folder));
  await expect(install(['pocl'], () => {})).rejects.toThrow(/would split .* Set GPUCONFORM_CACHE/);
});

test("a file that cannot be written is the cache's fault", async () => {
  machineWith('micromamba', '/bin/mkdir "$4/installed"');
  await expect(install(['pocl'], () => {})).rejects.toThrow(/EISDIR.*\nSet GPUCONFORM_CACHE/);
});

test('with no installer, it says what to install', async () => {
  machineWith('pip');
  await expect(install(['pocl'], () => {})).rejects.toThrow(/micromamba[\s\S]*pocl-cpu=7.1/);
});

test('an optional package is installed only when asked for', () => {
  expect(packagesFor([])).not.toContain('nvrtc');
  expect(packagesFor(['nvrtc'])).toContain('nvrtc');
});

/** wgpu-native: the `webgpu-h` runner on the library from `setup`, unless the config names another. */
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { type BackendSpec, BackendUnavailable, type Runner } from '../runner.ts';
import { installedPrefix, PACKAGES } from '../setup/packages.ts';
import { listLibraryDevices, openLibrary } from '../webgpu-h/runner.ts';

/** Where a conda package has the library on each system. */
const LIBRARIES = [
  'lib/libwgpu_native.so',
  'lib/libwgpu_native.dylib',
  'Library/bin/wgpu_native.dll',
  'Library/lib/wgpu_native.dll',
];
/** From the library's folder to the header: in a conda prefix, a release archive and a Cargo build. */
const HEADERS = [
  'webgpu.h',
  '../include/webgpu.h',
  '../include/webgpu/webgpu.h',
  '../../ffi/webgpu-headers/webgpu.h',
];

export const runner: Runner = {
  devices: (spec) => listLibraryDevices(completed(spec)),
  open: (spec) => openLibrary(completed(spec), spec.library ? undefined : PACKAGES['wgpu-native'].version),
};

function completed(spec: BackendSpec): BackendSpec {
  const library = spec.library ?? firstIn(installedPrefix('wgpu-native'), LIBRARIES);
  if (!library) throw new BackendUnavailable('wgpu-native is not installed', 'Run `gpuconform setup`.');
  if (isAbsolute(library) && !existsSync(library))
    throw new BackendUnavailable(`there is no ${library}`, 'Correct "library" in the config.');
  const header = spec.header ?? firstIn(dirname(library), HEADERS);
  if (!header)
    throw new BackendUnavailable(`there is no webgpu.h near ${library}`, 'Set "header" in the config.');
  return { ...spec, library, header };
}

function firstIn(folder: string | undefined, paths: readonly string[]): string | undefined {
  return folder && paths.map((path) => join(folder, path)).find(existsSync);
}

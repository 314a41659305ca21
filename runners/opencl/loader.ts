/** Finds the OpenCL library and its platforms. */
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { type Handle, loadFirst, useOneNvidiaQueue } from '../native/library.ts';
import type { BackendSpec, BackendUnavailable } from '../runner.ts';
import { installedPrefix } from '../setup/packages.ts';
import { bindOpenCl, CL, hasStatus, type OpenCl } from './api.ts';
import { hasDeviceFor, mesaAmong } from './mesa.ts';
import { driverOf, icdFiles, withVendors } from './vendors.ts';

const REMEDY = "Run `gpuconform setup` for PoCL on Linux, or install your GPU's OpenCL driver.";

const SYSTEM_LOADERS: Readonly<Record<string, string>> = {
  darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL',
  win32: 'OpenCL.dll',
};
const SYSTEM_LOADER = SYSTEM_LOADERS[process.platform] ?? 'libOpenCL.so.1';
const SYSTEM_VENDORS = '/etc/OpenCL/vendors';
const VENDOR_FOLDERS = ['OCL_ICD_VENDORS', 'OPENCL_VENDOR_PATH'];

/** For when there is no device. Call it before `loadOpenCl`, which may set one of these variables. */
export function noDeviceRemedy(): string {
  const variable = [...VENDOR_FOLDERS, 'OCL_ICD_FILENAMES'].find((name) => process.env[name]);
  return variable ? `Correct or unset ${variable}, which chooses the drivers.` : REMEDY;
}

export interface Loaded {
  readonly cl: OpenCl;
  readonly path: string;
  readonly platforms: readonly Handle[];
  /** The libraries that the loader was given, where they are known. */
  readonly drivers: () => string[];
}

/** A loader passes over a driver that does not load, in silence. This says why each such one does not. */
export function driverFailures({ drivers }: Loaded): string[] {
  return drivers().flatMap((driver) => {
    try {
      loadFirst([driver], REMEDY);
      return [];
    } catch (error) {
      return [(error as BackendUnavailable).reason];
    }
  });
}

/** Calls a `clGet...IDs` function for the count and then for the list. Finding none is no failure. */
export function listHandles(
  get: (room: number, into: BigUint64Array | null, count: Uint32Array) => void,
): Handle[] {
  const count = new Uint32Array(1);
  try {
    get(0, null, count);
  } catch (error) {
    if (hasStatus(error, CL.DEVICE_NOT_FOUND, CL.PLATFORM_NOT_FOUND)) return [];
    throw error;
  }
  const handles = new BigUint64Array(count[0]!);
  if (handles.length > 0) get(handles.length, handles, count);
  return [...handles];
}

function load(candidates: readonly string[], remedy: string, drivers: Loaded['drivers']): Loaded {
  const { library, path } = loadFirst(candidates, remedy);
  const cl = bindOpenCl(library);
  return { cl, path, platforms: listHandles(cl.getPlatforms), drivers };
}

/** Loads with the `installed` drivers and `libraries`. A PoCL among those displaces the system's: two cannot share a process. */
function loadWith(
  libraries: readonly string[],
  loaders: readonly string[],
  installed: readonly string[],
): Promise<Loaded> {
  const hasPocl = libraries.some((library) => basename(library).includes('pocl'));
  const system = installed.filter((path) => !(hasPocl && path.includes('pocl')));
  return withVendors(system, libraries, (folder) => {
    process.env.OCL_ICD_VENDORS = folder;
    return load(loaders, REMEDY, () => [...system.map(driverOf), ...libraries]);
  });
}

/** A library or drivers that the user names win over everything else. To `list` devices, Mesa's are shown beside PoCL. */
export async function loadOpenCl(spec: BackendSpec, purpose: 'list' | 'open'): Promise<Loaded> {
  // PoCL's temporary files go here, and would pile up in the user's cache whenever a worker is killed.
  process.env.POCL_CACHE_DIR ??= join(tmpdir(), 'pocl');
  useOneNvidiaQueue();
  if (spec.library)
    return load([spec.library], 'Set "library" to an OpenCL loader or implementation.', () => []);
  const prefix = installedPrefix('pocl');
  // PoCL links each kernel with `ld`, and runs nothing without one.
  if (prefix) process.env.PATH = [process.env.PATH, join(prefix, 'bin')].filter(Boolean).join(delimiter);
  const ours = prefix ? [join(prefix, 'lib/libOpenCL.so.1')] : [];
  const loaders = [SYSTEM_LOADER, ...ours];
  const folder = VENDOR_FOLDERS.map((name) => process.env[name]).find(Boolean);
  const listed = (): string[] => icdFiles(folder ?? SYSTEM_VENDORS).map(driverOf);
  if (folder) return load(loaders, REMEDY, listed);
  const installed = icdFiles(SYSTEM_VENDORS);
  // Only the loader from Khronos reads this variable itself.
  const named = process.env.OCL_ICD_FILENAMES;
  if (named) return loadWith(named.split(delimiter).filter(Boolean), loaders, installed);
  if (!prefix) return load(loaders, REMEDY, listed);
  const mesa = purpose === 'open' ? mesaAmong(installed) : [];
  // The system's loader comes first, since ours has a driver look for its libraries beside PoCL's.
  if (await hasDeviceFor(spec, mesa)) return loadWith([], loaders, installed);
  const others = installed.filter((path) => !mesa.includes(path));
  return loadWith([driverOf(join(prefix, 'etc/OpenCL/vendors/pocl.icd'))], ours, others);
}

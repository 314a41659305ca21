/** The environment variables of a worker process. */
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { RUNNERS } from '../registry.ts';
import type { BackendSpec } from '../runner.ts';
import { cacheDirectory } from '../setup/packages.ts';

/** Every kernel is new, so a driver's disk cache would only grow, and could hide a change of compiler. */
export const NO_DISK_CACHES = {
  MESA_SHADER_CACHE_DISABLE: 'true',
  POCL_KERNEL_CACHE: '0',
  CUDA_CACHE_DISABLE: '1',
  __GL_SHADER_DISK_CACHE: '0',
};

/** Node takes three times as long to start when it has certificates to read, and a bare driver opens no connection. */
function unneededBy({ runner, translator }: BackendSpec): NodeJS.ProcessEnv {
  return RUNNERS[runner]?.use === 'default' && !translator ? { NODE_EXTRA_CA_CERTS: undefined } : {};
}

function temporaryFolders(scratch: string): NodeJS.ProcessEnv {
  // Without this, Mesa makes one folder for all, and crashes in a worker that loses the race to make it.
  const XDG_RUNTIME_DIR = process.env.XDG_RUNTIME_DIR || scratch;
  return { TMPDIR: scratch, TEMP: scratch, TMP: scratch, XDG_RUNTIME_DIR };
}

/** For each loader, the lists of paths by which it finds a driver. */
const DRIVER_LISTS = [
  ['OCL_ICD_FILENAMES', 'OCL_ICD_VENDORS', 'OPENCL_VENDOR_PATH'],
  ['VK_ADD_DRIVER_FILES', 'VK_DRIVER_FILES', 'VK_ICD_FILENAMES'],
];
const PATH_LISTS = ['LD_LIBRARY_PATH', ...DRIVER_LISTS.flat()];

/** A loader ranks its lists itself, so one from the shell could displace the driver that the config names. */
function outrankedBy({ env = {} }: BackendSpec): NodeJS.ProcessEnv {
  const lists = DRIVER_LISTS.filter((names) => names.some((name) => env[name]));
  return Object.fromEntries(lists.flat().map((name) => [name, undefined]));
}

/** A worker runs in its config's folder, where a relative path from the shell would name another file. */
function absolutePaths(): NodeJS.ProcessEnv {
  const absolute = (path: string): string => (existsSync(path) ? resolve(path) : path);
  return Object.fromEntries(
    PATH_LISTS.map((name) => [name, process.env[name]?.split(delimiter).map(absolute).join(delimiter)]),
  );
}

export function environmentOf(spec: BackendSpec, scratch: string): NodeJS.ProcessEnv {
  return {
    ...NO_DISK_CACHES,
    ...process.env,
    ...absolutePaths(),
    ...outrankedBy(spec),
    ...unneededBy(spec),
    GPUCONFORM_CACHE: cacheDirectory(),
    ...temporaryFolders(scratch),
    ...spec.env,
    GPUCONFORM_SCRATCH: scratch,
  };
}

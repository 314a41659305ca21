/** What `setup` installs, and where runners find it. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface Package {
  /** Names the folder, so a new pin needs a new version. */
  readonly version: string;
  /** conda-forge packages. Each entry has a prefix of its own, because PoCL and lavapipe need different LLVMs. */
  readonly pins: readonly string[];
  /** The values of `process.platform` on which it is of use. */
  readonly platforms: readonly string[];
  /** Installed only by `setup --with NAME`. */
  readonly optional?: boolean;
  /** Its files name the folder that it was installed in. */
  readonly rooted?: boolean;
}

const LINKER = `ld_impl_linux-${process.arch === 'arm64' ? 'aarch64' : '64'}`;

export const PACKAGES = {
  lavapipe: {
    version: '26.2.3',
    pins: ['mesa-lavapipe=26.2.3', 'libvulkan-loader=1.4.357.0'],
    platforms: ['linux'],
    rooted: true,
  },
  'wgpu-native': {
    version: '27.0.4.0',
    pins: ['wgpu-native=27.0.4.0', 'webgpu-headers=0.0.0.2024.11.12.bac5208'],
    platforms: ['linux', 'darwin', 'win32'],
  },
  pocl: {
    version: '7.1',
    pins: ['pocl-cpu=7.1', 'ocl-icd=2.3.4', `${LINKER}=2.46.1`],
    platforms: ['linux'],
    rooted: true,
  },
  nvrtc: { version: '13.4.92', pins: ['cuda-nvrtc=13.4.92'], platforms: ['linux', 'win32'], optional: true },
  // For the tests of `--queue`, and for a lab that has no Redis.
  valkey: { version: '9.1.0', pins: ['valkey-server=9.1.0'], platforms: ['linux', 'darwin'], optional: true },
} as const satisfies Record<string, Package>;

export type PackageName = keyof typeof PACKAGES;

export function cacheDirectory(): string {
  return resolve(process.env.GPUCONFORM_CACHE || envPaths('gpuconform', { suffix: '' }).cache);
}

export function prefixOf(name: PackageName): string {
  return join(cacheDirectory(), `${name}-${PACKAGES[name].version}`);
}

/** Written last, so that an interrupted install is never taken for a finished one. It has the pins and the prefix. */
export function markerOf(name: PackageName): string {
  return join(prefixOf(name), 'installed');
}

/** The conda prefix of a package, if `setup` has installed it and it has not been moved from a folder that it needs. */
export function installedPrefix(name: PackageName): string | undefined {
  if (!existsSync(markerOf(name))) return undefined;
  const { rooted }: Package = PACKAGES[name];
  const [, origin] = readFileSync(markerOf(name), 'utf8').split('\n');
  return rooted && origin && !existsSync(origin) ? undefined : prefixOf(name);
}

/** Decides which Vulkan loader and drivers a worker uses on Linux. The user's choice wins, then a GPU, then `setup`'s. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import type { LibraryHandle } from 'koffi';
import { identifyLibrary, type Library, loadedLibraries } from './libraries.ts';
import { type BackendSpec, BackendUnavailable, serves, type WebGpuApi } from './runner.ts';
import { tryLoad } from './setup/lend.ts';
import { installedPrefix } from './setup/packages.ts';

const LOADER = 'libvulkan.so.1';
/** The loader reads the first of these that is set. */
const DRIVER_LISTS = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'];
const DRIVER_FILTERS = ['VK_ADD_DRIVER_FILES', 'VK_LOADER_DRIVERS_SELECT', 'VK_LOADER_DRIVERS_DISABLE'];
const DRIVER_FILES = /^(libvulkan_|libvk_swiftshader|libGLX_nvidia|amdvlk|libMoltenVK)/;

/** Held, because koffi unloads a library that is collected. */
let loader: LibraryHandle | undefined;

export function apiOf(spec: BackendSpec): WebGpuApi {
  const native: Partial<Record<string, WebGpuApi>> = { darwin: 'metal', win32: 'd3d12' };
  return spec.api ?? native[process.platform] ?? 'vulkan';
}

export function noAdapterRemedy(spec: BackendSpec): string {
  if (spec.api && spec.api !== apiOf({ ...spec, api: undefined }))
    return `Check that this machine has ${spec.api}.`;
  if (process.platform !== 'linux') return 'Install or update the driver of your GPU.';
  return installedPrefix('lavapipe')
    ? `Check the Vulkan driver of your GPU, and the drivers that ${DRIVER_LISTS.join(' or ')} name.`
    : 'Run `gpuconform setup` for a software device, or install the Vulkan driver of your GPU.';
}

/** Call before a WebGPU library is loaded. To `list` devices, the software one is shown beside a GPU. */
export function prepareVulkan(spec: BackendSpec, purpose: 'list' | 'open'): void {
  if (process.platform !== 'linux') return;
  const prefix = installedPrefix('lavapipe');
  // Once a loader is in the process, whoever asks for one by name gets it.
  loader = tryLoad(LOADER) ?? (prefix ? tryLoad(join(prefix, 'lib', LOADER)) : undefined);

  const named = DRIVER_LISTS.map((name) => process.env[name]).find(Boolean);
  if (named) useDrivers(named);
  else checkNamedDrivers();
  if (named || !loader || !prefix || DRIVER_FILTERS.some((name) => process.env[name])) return;

  const manifests = join(prefix, 'share', 'vulkan', 'icd.d');
  const lavapipe = join(manifests, readdirSync(manifests)[0]!);
  const served = systemDevices(loader).some((device) => serves(device, spec));
  if (!served) useDrivers(lavapipe);
  else if (purpose === 'list') process.env.VK_ADD_DRIVER_FILES = lavapipe;
}

/** The Vulkan drivers in this process. */
export function vulkanDrivers(): Library[] {
  return loadedLibraries(DRIVER_FILES).map((path) => identifyLibrary(basename(path), path));
}

/**
 * The loader would pass over added files that are missing, as Chromium does over any, and another driver be tested.
 * The loader searches for a bare name.
 */
export function checkNamedDrivers(): void {
  const list = DRIVER_LISTS.find((name) => process.env[name]) ?? 'VK_ADD_DRIVER_FILES';
  const named = process.env[list];
  const isMissing = (path: string): boolean => path.includes('/') && !existsSync(path);
  if (named?.includes('/') && named.split(delimiter).filter(Boolean).every(isMissing))
    throw new BackendUnavailable(`there is no ${named}`, `Correct or unset ${list}.`);
}

function useDrivers(manifests: string): void {
  const absolute = manifests
    .split(delimiter)
    .filter(Boolean)
    .map((path) => resolve(path));
  for (const name of DRIVER_LISTS) process.env[name] = absolute.join(delimiter);
}

/** The devices of the system's drivers, but for its lavapipe: old ones are refused by Dawn and cut loops short. */
function systemDevices(vulkan: LibraryHandle): { device: string; software: boolean }[] {
  const create = vulkan.func('int vkCreateInstance(void *info, void *allocator, _Out_ void **instance)');
  const enumerate = vulkan.func(
    'int vkEnumeratePhysicalDevices(void *instance, _Inout_ uint32_t *count, void *devices)',
  );
  const describe = vulkan.func('void vkGetPhysicalDeviceProperties(void *device, void *properties)');
  const destroy = vulkan.func('void vkDestroyInstance(void *instance, void *allocator)');

  const createInfo = Buffer.alloc(64);
  createInfo.writeUInt32LE(1); // VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO
  const instance = [null];
  process.env.VK_LOADER_DRIVERS_DISABLE = '*lvp*';
  const status = create(createInfo, null, instance);
  delete process.env.VK_LOADER_DRIVERS_DISABLE;
  if (status !== 0) return [];

  const handles = new BigUint64Array(64);
  const count = [handles.length];
  const found = enumerate(instance[0], count, handles) < 0 ? [] : [...handles.subarray(0, count[0])];
  const devices = found.map((handle) => {
    // VkPhysicalDeviceProperties has deviceType at 16 and deviceName at 20. Type 4 is a CPU.
    const properties = Buffer.alloc(1024);
    describe(handle, properties);
    return {
      device: properties.toString('utf8', 20, properties.indexOf(0, 20)),
      software: properties.readUInt32LE(16) === 4,
    };
  });
  destroy(instance[0], null);
  // A loader before 1.3.234 knows no filter.
  return devices.filter(({ device }) => !device.startsWith('llvmpipe'));
}

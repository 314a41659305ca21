import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { DEFAULT_STANDARD, namesArchitecture } from '../../harness/engine/nvrtc-options.ts';
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import { identifyLibrary, loadedLibraries } from '../libraries.ts';
import { answerKernelJob } from '../native/launch.ts';
import { cString, loadFirst, useOneNvidiaQueue } from '../native/library.ts';
import {
  type BackendSpec,
  BackendUnavailable,
  chooseDevice,
  type DeviceSummary,
  JobFailure,
  type Runner,
} from '../runner.ts';
import { bindCuda, type Cuda, DEVICE_ATTRIBUTES } from './api.ts';
import { execute } from './execution.ts';
import { loadNvrtc } from './nvrtc.ts';

const REMEDY =
  'CUDA needs an NVIDIA GPU and its driver. Without one, `--backend cuda-host` emulates it on the CPU.';
const DRIVER = process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1';
const NAME_BYTES = 256;
/** That of `float4`. A kernel faults on a buffer that is less aligned than what it loads from it. */
const OFFSET_ALIGNMENT = 16;
/** The first architecture with arithmetic on halves. */
const F16_ARCHITECTURE = 53;
const OLDEST_IN_CUDA_13 = 75;

function loadDriver(spec: BackendSpec): Cuda {
  useOneNvidiaQueue();
  const cuda = bindCuda(loadFirst([spec.library ?? DRIVER], REMEDY).library);
  try {
    cuda.init(0);
  } catch (error) {
    throw error instanceof JobFailure ? new BackendUnavailable(error.message, REMEDY) : error;
  }
  return cuda;
}

/** The version that the driver reports is that of its API. Its own is in its file's name. */
function describeDriver({ version }: Cuda): string {
  const api = `CUDA ${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
  const [path] = loadedLibraries(/^libcuda\.so/);
  const release = path && /\.so\.(\d{3}[\d.]+)$/.exec(realpathSync(path))?.[1];
  return release ? `NVIDIA ${release}, ${api}` : api;
}

function findDevices(cuda: Cuda): (DeviceSummary & { readonly handle: number })[] {
  const driver = describeDriver(cuda);
  return Array.from({ length: cuda.deviceCount() }, (_, ordinal) => {
    const handle = cuda.device(ordinal);
    const name = Buffer.alloc(NAME_BYTES);
    cuda.deviceName(name, name.length, handle);
    return { handle, device: cString(name), driver, api: 'cuda', software: false };
  });
}

export const runner: Runner = {
  devices: (spec) => findDevices(loadDriver(spec)).map(({ handle: _, ...summary }) => summary),

  open(spec) {
    const cuda = loadDriver(spec);
    const { handle, ...summary } = chooseDevice(findDevices(cuda), spec, REMEDY);
    cuda.setContext(cuda.retainContext(handle));
    // Never freed: the driver gives a block back with its last buffer, and a new one waits while a process opens the GPU.
    cuda.allocate(1);

    const attribute = (name: keyof typeof DEVICE_ATTRIBUTES) =>
      cuda.deviceAttribute(DEVICE_ATTRIBUTES[name], handle);
    const architecture = 10 * attribute('capabilityMajor') + attribute('capabilityMinor');
    // A driver cannot load what a later toolkit compiles.
    const driverMajor = Math.floor(cuda.version / 1000);
    const newestMajor = architecture < OLDEST_IN_CUDA_13 ? Math.min(driverMajor, 12) : driverMajor;
    const nvrtc = loadNvrtc(newestMajor, namesArchitecture(spec.flags ?? []) ? undefined : architecture);
    const standard = nvrtc.version.startsWith('11.') ? [DEFAULT_STANDARD] : [];
    const flags = [`--gpu-architecture=sm_${architecture}`, ...standard, ...(spec.flags ?? [])];
    const info: DeviceInfo = {
      ...summary,
      emulated: false,
      languages: ['cuda'],
      features: architecture >= F16_ARCHITECTURE ? ['shader-f16', 'subgroups'] : ['subgroups'],
      languageFeatures: [],
      limits: {
        maxBufferSize: cuda.totalMemory(handle),
        minStorageBufferOffsetAlignment: OFFSET_ALIGNMENT,
        minUniformBufferOffsetAlignment: OFFSET_ALIGNMENT,
        maxComputeWorkgroupStorageSize: attribute('maxSharedMemoryPerBlock'),
        maxComputeInvocationsPerWorkgroup: attribute('maxThreadsPerBlock'),
        maxComputeWorkgroupSizeX: attribute('maxBlockX'),
        maxComputeWorkgroupSizeY: attribute('maxBlockY'),
        maxComputeWorkgroupSizeZ: attribute('maxBlockZ'),
        maxComputeWorkgroupsPerDimension: attribute('maxGridY'),
      },
      libraries: [
        ...loadedLibraries(/^(libcuda\.so|nvcuda\.dll)/).map((path) => identifyLibrary(basename(path), path)),
        ...loadedLibraries(/^(libnvrtc\.so|nvrtc64_)/).map((path) =>
          identifyLibrary('nvrtc', path, nvrtc.version),
        ),
      ],
      flags,
      probes: [],
    };
    return {
      info,
      run: (job) => answerKernelJob(job, info, (work, defer) => execute({ cuda, nvrtc, flags }, work, defer)),
    };
  },
};

/** The part of the CUDA driver API that the runner calls. Every call throws unless its status is success. */
import type { LibraryHandle } from 'koffi';
import { type Handle, produced } from '../native/library.ts';
import { type FailureKind, JobFailure } from '../runner.ts';

export const DEVICE_ATTRIBUTES = {
  maxThreadsPerBlock: 1,
  maxBlockX: 2,
  maxBlockY: 3,
  maxBlockZ: 4,
  maxGridY: 6,
  maxSharedMemoryPerBlock: 8,
  capabilityMajor: 75,
  capabilityMinor: 76,
} as const;

export const FUNCTION_MAX_THREADS_PER_BLOCK = 0;
export const FUNCTION_LOCAL_SIZE_BYTES = 3;

/** Statuses that leave the context usable. After any other it may not be, so the worker is replaced. */
const HARMLESS: Readonly<Record<string, FailureKind>> = {
  CUDA_ERROR_INVALID_VALUE: 'error',
  CUDA_ERROR_INVALID_HANDLE: 'error',
  CUDA_ERROR_INVALID_CONTEXT: 'error',
  CUDA_ERROR_OUT_OF_MEMORY: 'out-of-memory',
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: 'unsupported',
  CUDA_ERROR_INVALID_IMAGE: 'rejected',
  CUDA_ERROR_NO_BINARY_FOR_GPU: 'rejected',
  CUDA_ERROR_NOT_FOUND: 'rejected',
};

const INVALID_VALUE = 1;
/** CUDA 12.4, the first that describes a kernel's parameters. */
const PARAMETER_INFO_VERSION = 12_040;

export function bindCuda(library: LibraryHandle) {
  const errorName = library.func('int cuGetErrorName(int status, _Out_ const char **name)');

  function check(call: string, status: number): void {
    if (status === 0) return;
    const name = produced<string | null>((out) => errorName(status, out)) ?? `status ${status}`;
    throw new JobFailure(HARMLESS[name] ?? 'crash', `${call}: ${name}`);
  }

  const command = (name: string, parameters: string) => {
    const call = library.func(`int ${name}(${parameters})`);
    return (...args: unknown[]): void => check(name, call(...args));
  };

  /** A function that gives a result through its first parameter. */
  const getter = <Value>(name: string, result: string, ...parameters: string[]) => {
    const call = command(name, [`_Out_ ${result} *result`, ...parameters].join());
    return (...args: unknown[]): Value => produced<Value>((out) => call(out, ...args));
  };

  const version = getter<number>('cuDriverGetVersion', 'int')();
  const parameterInfo =
    version >= PARAMETER_INFO_VERSION &&
    library.func(
      'int cuFuncGetParamInfo(void *kernel, size_t index, _Out_ size_t *offset, _Out_ size_t *size)',
    );

  /** The size of each parameter of a kernel, where the driver can say. */
  function parameterSizes(kernel: Handle): number[] | undefined {
    if (!parameterInfo) return undefined;
    const sizes: number[] = [];
    for (;;) {
      const size: [number] = [0];
      const status: number = parameterInfo(kernel, sizes.length, [0], size);
      if (status === INVALID_VALUE) return sizes;
      check('cuFuncGetParamInfo', status);
      sizes.push(size[0]);
    }
  }

  // A `CUdeviceptr` is a 64-bit integer, and is bound as a pointer so that it is always a bigint.
  return {
    version,
    parameterSizes,
    init: command('cuInit', 'uint32_t flags'),
    deviceCount: getter<number>('cuDeviceGetCount', 'int'),
    device: getter<number>('cuDeviceGet', 'int', 'int ordinal'),
    deviceName: command('cuDeviceGetName', 'void *name, int room, int device'),
    deviceAttribute: getter<number>('cuDeviceGetAttribute', 'int', 'int attribute', 'int device'),
    totalMemory: getter<number>('cuDeviceTotalMem_v2', 'size_t', 'int device'),
    retainContext: getter<Handle>('cuDevicePrimaryCtxRetain', 'void *', 'int device'),
    setContext: command('cuCtxSetCurrent', 'void *context'),
    synchronize: command('cuCtxSynchronize', ''),
    loadModule: getter<Handle>('cuModuleLoadData', 'void *', 'void *image'),
    unloadModule: command('cuModuleUnload', 'void *module'),
    kernel: getter<Handle>('cuModuleGetFunction', 'void *', 'void *module', 'const char *name'),
    kernelAttribute: getter<number>('cuFuncGetAttribute', 'int', 'int attribute', 'void *kernel'),
    allocate: getter<bigint>('cuMemAlloc_v2', 'void *', 'size_t size'),
    free: command('cuMemFree_v2', 'void *address'),
    upload: command('cuMemcpyHtoD_v2', 'void *to, void *from, size_t size'),
    download: command('cuMemcpyDtoH_v2', 'void *to, void *from, size_t size'),
    launch: command(
      'cuLaunchKernel',
      `void *kernel, uint32_t gridX, uint32_t gridY, uint32_t gridZ, uint32_t blockX, uint32_t blockY, uint32_t blockZ,
       uint32_t sharedBytes, void *stream, void **arguments, void *extra`,
    ),
  };
}

export type Cuda = ReturnType<typeof bindCuda>;

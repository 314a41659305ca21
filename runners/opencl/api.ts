/** The part of OpenCL 1.2 that the runner calls. Every call throws unless its status is success. */
import type { LibraryHandle } from 'koffi';
import type { Handle } from '../native/library.ts';
import { type FailureKind, JobFailure } from '../runner.ts';

/** What each status says of a job. One that is not listed is the runner's own fault. */
const STATUSES: Readonly<Record<number, readonly [name: string, kind: FailureKind]>> = {
  [-1]: ['CL_DEVICE_NOT_FOUND', 'error'],
  [-2]: ['CL_DEVICE_NOT_AVAILABLE', 'crash'],
  [-3]: ['CL_COMPILER_NOT_AVAILABLE', 'error'],
  [-4]: ['CL_MEM_OBJECT_ALLOCATION_FAILURE', 'out-of-memory'],
  [-5]: ['CL_OUT_OF_RESOURCES', 'crash'],
  [-6]: ['CL_OUT_OF_HOST_MEMORY', 'crash'],
  [-11]: ['CL_BUILD_PROGRAM_FAILURE', 'rejected'],
  [-14]: ['CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', 'crash'],
  [-30]: ['CL_INVALID_VALUE', 'error'],
  [-36]: ['CL_INVALID_COMMAND_QUEUE', 'crash'],
  [-38]: ['CL_INVALID_MEM_OBJECT', 'rejected'],
  [-42]: ['CL_INVALID_BINARY', 'rejected'],
  [-43]: ['CL_INVALID_BUILD_OPTIONS', 'rejected'],
  [-45]: ['CL_INVALID_PROGRAM_EXECUTABLE', 'rejected'],
  [-46]: ['CL_INVALID_KERNEL_NAME', 'rejected'],
  [-49]: ['CL_INVALID_ARG_INDEX', 'rejected'],
  [-50]: ['CL_INVALID_ARG_VALUE', 'rejected'],
  [-51]: ['CL_INVALID_ARG_SIZE', 'rejected'],
  [-52]: ['CL_INVALID_KERNEL_ARGS', 'rejected'],
  [-54]: ['CL_INVALID_WORK_GROUP_SIZE', 'rejected'],
  [-59]: ['CL_INVALID_OPERATION', 'error'],
  [-63]: ['CL_INVALID_GLOBAL_WORK_SIZE', 'unsupported'],
  [-1001]: ['CL_PLATFORM_NOT_FOUND_KHR', 'error'],
  [-9999]: ["NVIDIA's illegal memory access", 'crash'],
};

export class ClError extends JobFailure {
  constructor(
    call: string,
    readonly status: number,
  ) {
    const [name, kind] = STATUSES[status] ?? ['status', 'error'];
    super(kind, `${call}: ${name} (${status})`);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ClError {
  return error instanceof ClError && statuses.includes(error.status);
}

export const CL = {
  PLATFORM_VERSION: 0x0901,
  PLATFORM_NAME: 0x0902,
  DEVICE_TYPE: 0x1000,
  DEVICE_MAX_WORK_GROUP_SIZE: 0x1004,
  DEVICE_MAX_WORK_ITEM_SIZES: 0x1005,
  DEVICE_MAX_MEM_ALLOC_SIZE: 0x1010,
  DEVICE_MEM_BASE_ADDR_ALIGN: 0x1019,
  DEVICE_MAX_CONSTANT_BUFFER_SIZE: 0x1020,
  DEVICE_MAX_CONSTANT_ARGS: 0x1021,
  DEVICE_LOCAL_MEM_SIZE: 0x1023,
  DEVICE_NAME: 0x102b,
  DRIVER_VERSION: 0x102d,
  DEVICE_EXTENSIONS: 0x1030,
  DEVICE_OPENCL_C_VERSION: 0x103d,
  PROGRAM_BUILD_LOG: 0x1183,
  KERNEL_WORK_GROUP_SIZE: 0x11b0,
  KERNEL_LOCAL_MEM_SIZE: 0x11b2,
  KERNEL_PRIVATE_MEM_SIZE: 0x11b4,
  EVENT_COMMAND_EXECUTION_STATUS: 0x11d3,
  BUFFER_CREATE_TYPE_REGION: 0x1220,
  DEVICE_TYPE_CPU: 1 << 1,
  DEVICE_TYPE_GPU: 1 << 2,
  DEVICE_TYPE_ALL: 0xffff_ffff,
  MEM_READ_WRITE: 1 << 0,
  MEM_COPY_HOST_PTR: 1 << 5,
  COMPLETE: 0,
  DEVICE_NOT_FOUND: -1,
  MEM_OBJECT_ALLOCATION_FAILURE: -4,
  OUT_OF_RESOURCES: -5,
  OUT_OF_HOST_MEMORY: -6,
  INVALID_WORK_GROUP_SIZE: -54,
  PLATFORM_NOT_FOUND: -1001,
} as const;

export function bindOpenCl(library: LibraryHandle) {
  /** A function that returns its status. */
  const command = (name: string, parameters: string) => {
    const call = library.func(`int ${name}(${parameters})`);
    return (...args: unknown[]): void => {
      const status: number = call(...args);
      if (status !== 0) throw new ClError(name, status);
    };
  };

  /** A function that returns an object, and its status through a last parameter. */
  const creator = (name: string, parameters: string) => {
    const call = library.func(`void *${name}(${parameters}, int *status)`);
    return (...args: unknown[]): Handle => {
      const status = new Int32Array(1);
      const created: Handle = call(...args, status);
      if (status[0] !== 0) throw new ClError(name, status[0]!);
      return created;
    };
  };

  /** A `clGet...Info` function, which is asked for the size and then for the bytes. */
  const query = (name: string, subjects: string) => {
    const call = command(name, `${subjects}, uint32_t what, size_t size, void *value, _Out_ size_t *needed`);
    return (...args: unknown[]): Buffer => {
      const needed: [number] = [0];
      call(...args, 0, null, needed);
      const value = Buffer.alloc(needed[0]);
      if (value.length > 0) call(...args, value.length, value, null);
      return value;
    };
  };

  const waitList = 'uint32_t waits, void *waitList, _Out_ void **event';
  return {
    getPlatforms: command('clGetPlatformIDs', 'uint32_t room, void *platforms, uint32_t *count'),
    getDevices: command(
      'clGetDeviceIDs',
      'void *platform, uint64_t type, uint32_t room, void *devices, uint32_t *count',
    ),
    platformInfo: query('clGetPlatformInfo', 'void *platform'),
    deviceInfo: query('clGetDeviceInfo', 'void *device'),
    buildInfo: query('clGetProgramBuildInfo', 'void *program, void *device'),
    kernelInfo: query('clGetKernelWorkGroupInfo', 'void *kernel, void *device'),
    eventInfo: query('clGetEventInfo', 'void *event'),
    createContext: creator(
      'clCreateContext',
      'void *properties, uint32_t count, void *devices, void *notify, void *data',
    ),
    createQueue: creator('clCreateCommandQueue', 'void *context, void *device, uint64_t properties'),
    createProgram: creator(
      'clCreateProgramWithSource',
      'void *context, uint32_t count, const char **texts, void *lengths',
    ),
    createKernel: creator('clCreateKernel', 'void *program, const char *name'),
    createBuffer: creator('clCreateBuffer', 'void *context, uint64_t flags, size_t size, void *contents'),
    createSubBuffer: creator(
      'clCreateSubBuffer',
      'void *buffer, uint64_t flags, uint32_t type, void *region',
    ),
    buildProgram: command(
      'clBuildProgram',
      'void *program, uint32_t count, void *devices, const char *options, void *notify, void *data',
    ),
    setArgument: command('clSetKernelArg', 'void *kernel, uint32_t index, size_t size, void *value'),
    enqueueKernel: command(
      'clEnqueueNDRangeKernel',
      `void *queue, void *kernel, uint32_t dimensions, size_t *offset, size_t *global, size_t *local, ${waitList}`,
    ),
    enqueueRead: command(
      'clEnqueueReadBuffer',
      `void *queue, void *buffer, uint32_t blocking, size_t offset, size_t size, void *into, ${waitList}`,
    ),
    waitForEvents: command('clWaitForEvents', 'uint32_t count, void *events'),
    releaseEvent: command('clReleaseEvent', 'void *event'),
    releaseBuffer: command('clReleaseMemObject', 'void *buffer'),
    releaseKernel: command('clReleaseKernel', 'void *kernel'),
    releaseProgram: command('clReleaseProgram', 'void *program'),
  };
}

export type OpenCl = ReturnType<typeof bindOpenCl>;

/** A `cl_uint`, `cl_ulong` or `size_t` from a query. */
export function unsigned(bytes: Buffer): number {
  return bytes.length === 4 ? bytes.readUInt32LE() : Number(bytes.readBigUInt64LE());
}

import type {
  Answer,
  BufferArgument,
  DeviceInfo,
  JobDispatch,
  JobModule,
} from '../../harness/engine/protocol.ts';
import type { Defer } from '../native/attempt.ts';
import {
  done,
  excuseLargeStack,
  type KernelJob,
  pipelinesOf,
  requireWithin,
  volume,
} from '../native/launch.ts';
import { cString, type Handle, pointerBytes, produced } from '../native/library.ts';
import { JobFailure } from '../runner.ts';
import { CL, ClError, hasStatus, type OpenCl, unsigned } from './api.ts';
import { isBeforeC12 } from './devices.ts';
import type { Build, Shortcut } from './pocl-header.ts';

export interface OpenDevice {
  readonly cl: OpenCl;
  readonly info: DeviceInfo;
  readonly device: Handle;
  readonly context: Handle;
  readonly queue: Handle;
  readonly shortcut: Shortcut | undefined;
}

/** One job, and the OpenCL objects that it owns. */
export class Execution {
  private readonly cl: OpenCl;
  private readonly logs: string[] = [];
  /** Buffers and sub-buffers by range: OpenCL leaves writes through two objects over one range undefined. */
  private readonly ranges = new Map<string, Handle>();

  constructor(
    private readonly open: OpenDevice,
    private readonly defer: Defer,
  ) {
    this.cl = open.cl;
  }

  run(job: KernelJob): Answer {
    const programs = job.modules.map((module) => this.load(module));
    const kernels = pipelinesOf(job).map(({ module, entryPoint }) =>
      this.own(
        about(`kernel "${entryPoint}"`, () => this.cl.createKernel(programs[module], entryPoint)),
        this.cl.releaseKernel,
      ),
    );
    if (job.kind === 'compile') return done(this.logs);

    const buffers = job.allocations.map((bytes, index) => this.upload(bytes, index));
    job.dispatches.forEach((dispatch, index) => {
      const kernel = kernels[index]!;
      this.bind(kernel, dispatch, buffers);
      // An empty dispatch does nothing in WebGPU, and is an error before OpenCL 2.1.
      if (volume(dispatch.workgroups) > 0) this.wait(kernel, this.enqueue(kernel, dispatch));
    });
    return done(
      this.logs,
      job.allocations.map(({ length }, index) => this.download(buffers[index]!, length)),
    );
  }

  private own(handle: Handle, release: (handle: Handle) => void): Handle {
    this.defer(() => release(handle));
    return handle;
  }

  private load({ source, options = [] }: JobModule): Handle {
    const plain = { source, options: [...this.open.info.flags, ...options].join(' ') };
    const quick = this.open.shortcut?.(plain);
    try {
      return this.build(quick ?? plain);
    } catch (error) {
      // Only the source as it was given can be refused.
      if (quick && error instanceof JobFailure) return this.build(plain);
      throw error;
    }
  }

  private build({ source, options }: Build): Handle {
    const { context, device } = this.open;
    const program = this.own(this.cl.createProgram(context, 1, [source], null), this.cl.releaseProgram);
    const log = (): string => cString(this.cl.buildInfo(program, device, CL.PROGRAM_BUILD_LOG));
    try {
      this.cl.buildProgram(program, 1, pointerBytes(device), options, null, null);
    } catch (error) {
      if (options.includes('-cl-std=CL1.2') && isBeforeC12(this.cl, device))
        throw new JobFailure('unsupported', 'the device does not have OpenCL C 1.2');
      throw error instanceof ClError
        ? new JobFailure(error.kind, `${log()}\n${error.message}`.trim())
        : error;
    }
    this.logs.push(log());
    return program;
  }

  private upload(bytes: Uint8Array, allocation: number): Handle {
    // OpenCL has no empty buffers.
    const contents = bytes.length > 0 ? bytes : new Uint8Array(1);
    const flags = CL.MEM_READ_WRITE | CL.MEM_COPY_HOST_PTR;
    try {
      const buffer = this.cl.createBuffer(this.open.context, flags, contents.length, contents);
      this.ranges.set([allocation, 0, bytes.length].join(), buffer);
      return this.own(buffer, this.cl.releaseBuffer);
    } catch (error) {
      if (!hasStatus(error, CL.OUT_OF_RESOURCES, CL.OUT_OF_HOST_MEMORY)) throw error;
      throw new JobFailure('out-of-memory', error.message);
    }
  }

  private download(buffer: Handle, size: number): Uint8Array {
    const bytes = new Uint8Array(size);
    if (size > 0) this.cl.enqueueRead(this.open.queue, buffer, 1, 0, size, bytes, 0, null, null);
    return bytes;
  }

  private rangeOf({ allocation, offset, size }: BufferArgument, buffers: readonly Handle[]): Handle {
    const key = [allocation, offset, size].join();
    if (!this.ranges.has(key)) {
      const region = BigUint64Array.of(BigInt(offset), BigInt(size));
      const range = this.cl.createSubBuffer(buffers[allocation], 0, CL.BUFFER_CREATE_TYPE_REGION, region);
      this.ranges.set(key, this.own(range, this.cl.releaseBuffer));
    }
    return this.ranges.get(key)!;
  }

  private bind(kernel: Handle, dispatch: JobDispatch, buffers: readonly Handle[]): void {
    dispatch.arguments.forEach((argument, index) => {
      const bytes =
        argument.kind === 'value' ? argument.bytes : pointerBytes(this.rangeOf(argument, buffers));
      about(`argument ${index}`, () => this.cl.setArgument(kernel, index, bytes.length, bytes));
    });
  }

  private measure(kernel: Handle, what: number): number {
    return unsigned(this.cl.kernelInfo(kernel, this.open.device, what));
  }

  private enqueue(kernel: Handle, { workgroupSize, workgroups }: JobDispatch): Handle {
    const { queue, info } = this.open;
    const storage = this.measure(kernel, CL.KERNEL_LOCAL_MEM_SIZE);
    requireWithin("the kernel's local memory", storage, info.limits.maxComputeWorkgroupStorageSize);

    const global = workgroups.map((count, axis) => count * workgroupSize[axis]!);
    try {
      const event = produced<Handle>((out) =>
        this.cl.enqueueKernel(queue, kernel, 3, null, global, workgroupSize, 0, null, out),
      );
      return this.own(event, this.cl.releaseEvent);
    } catch (error) {
      if (hasStatus(error, CL.MEM_OBJECT_ALLOCATION_FAILURE, CL.OUT_OF_RESOURCES, CL.OUT_OF_HOST_MEMORY))
        excuseLargeStack(error, this.measure(kernel, CL.KERNEL_PRIVATE_MEM_SIZE));
      if (!hasStatus(error, CL.INVALID_WORK_GROUP_SIZE, CL.OUT_OF_RESOURCES)) throw error;
      // Asked only after a refusal, since a driver may report less than it can launch.
      requireWithin(
        "this kernel's workgroup size",
        volume(workgroupSize),
        this.measure(kernel, CL.KERNEL_WORK_GROUP_SIZE),
      );
      throw error;
    }
  }

  private statusOf(event: Handle): number {
    return this.cl.eventInfo(event, CL.EVENT_COMMAND_EXECUTION_STATUS).readInt32LE();
  }

  /** A driver may allocate buffers only at the launch. After a fault, it may not answer for the event at all. */
  private lackedMemory(event: Handle): boolean {
    try {
      return this.statusOf(event) === CL.MEM_OBJECT_ALLOCATION_FAILURE;
    } catch {
      return false;
    }
  }

  /** When PoCL fails to link a kernel, only its event says so. */
  private wait(kernel: Handle, event: Handle): void {
    try {
      this.cl.waitForEvents(1, pointerBytes(event));
    } catch (error) {
      if (this.lackedMemory(event)) {
        const shortage = new ClError("the kernel's event", CL.MEM_OBJECT_ALLOCATION_FAILURE);
        excuseLargeStack(shortage, this.measure(kernel, CL.KERNEL_PRIVATE_MEM_SIZE));
        throw shortage;
      }
      throw error instanceof ClError ? new JobFailure('crash', `the kernel failed: ${error.message}`) : error;
    }
    const status = this.statusOf(event);
    if (status !== CL.COMPLETE)
      throw new JobFailure('crash', `the kernel's event ended with status ${status}`);
  }
}

/** OpenCL's statuses do not say which kernel or argument they mean. */
function about<T>(subject: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw error instanceof ClError ? new JobFailure(error.kind, `${subject}: ${error.message}`) : error;
  }
}

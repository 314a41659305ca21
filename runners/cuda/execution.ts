import type { Answer, JobDispatch } from '../../harness/engine/protocol.ts';
import type { Defer } from '../native/attempt.ts';
import {
  done,
  entryPointsOf,
  excuseLargeStack,
  type KernelJob,
  pipelinesOf,
  requireWithin,
  volume,
} from '../native/launch.ts';
import { type Handle, pointerBytes } from '../native/library.ts';
import { JobFailure } from '../runner.ts';
import { type Cuda, FUNCTION_LOCAL_SIZE_BYTES, FUNCTION_MAX_THREADS_PER_BLOCK } from './api.ts';
import type { Nvrtc } from './nvrtc.ts';

export interface OpenDevice {
  readonly cuda: Cuda;
  readonly nvrtc: Nvrtc;
  readonly flags: readonly string[];
}

function launch(cuda: Cuda, kernel: Handle, dispatch: JobDispatch, buffers: readonly bigint[]): void {
  const { workgroups, workgroupSize } = dispatch;
  const limit = cuda.kernelAttribute(FUNCTION_MAX_THREADS_PER_BLOCK, kernel);
  requireWithin("this kernel's workgroup size", volume(workgroupSize), limit);

  const values = dispatch.arguments.map((argument) =>
    argument.kind === 'value'
      ? argument.bytes
      : pointerBytes(buffers[argument.allocation]! + BigInt(argument.offset)),
  );
  // The driver reads as many bytes as the kernel declares, whatever it was given.
  const declared = cuda.parameterSizes(kernel)?.join(', ');
  const given = values.map(({ length }) => length).join(', ');
  if (declared !== undefined && declared !== given) {
    throw new JobFailure(
      'rejected',
      `${dispatch.entryPoint} takes arguments of [${declared}] bytes, and was given [${given}]`,
    );
  }

  // An empty dispatch does nothing in WebGPU, and is an error in CUDA.
  if (volume(workgroups) === 0) return;
  try {
    cuda.launch(kernel, ...workgroups, ...workgroupSize, 0, null, values, null);
  } catch (error) {
    if (!(error instanceof JobFailure) || error.kind === 'crash') throw error;
    excuseLargeStack(error, cuda.kernelAttribute(FUNCTION_LOCAL_SIZE_BYTES, kernel));
    // Even a small stack takes gigabytes, when it is reserved for every thread.
    throw error.kind === 'out-of-memory' ? new JobFailure('unsupported', error.message) : error;
  }
  cuda.synchronize();
}

export function execute({ cuda, nvrtc, flags }: OpenDevice, job: KernelJob, defer: Defer): Answer {
  const modules = job.modules.map(({ source, options = [] }, index) => {
    const cubin = nvrtc.compile(source, entryPointsOf(job, index), [...flags, ...options]);
    const handle = cuda.loadModule(cubin.binary);
    defer(() => cuda.unloadModule(handle));
    return { ...cubin, handle };
  });
  const kernels = pipelinesOf(job).map(({ module, entryPoint }) => {
    const { handle, symbols } = modules[module]!;
    return cuda.kernel(handle, symbols.get(entryPoint));
  });
  const logs = modules.map(({ log }) => log);
  if (job.kind === 'compile') return done(logs);

  const buffers = job.allocations.map((bytes) => {
    const address = cuda.allocate(Math.max(bytes.length, 1));
    defer(() => cuda.free(address));
    if (bytes.length > 0) cuda.upload(address, bytes, bytes.length);
    return address;
  });
  for (const [index, dispatch] of job.dispatches.entries()) launch(cuda, kernels[index]!, dispatch, buffers);
  const allocations = job.allocations.map(({ length }, index) => {
    const bytes = new Uint8Array(length);
    if (length > 0) cuda.download(bytes, buffers[index], length);
    return bytes;
  });
  return done(logs, allocations);
}

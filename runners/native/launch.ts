/** The shape of a job, and the limits on a launch, which are the same for OpenCL, CUDA and Metal. */
import type {
  Answer,
  BufferArgument,
  DeviceInfo,
  Job,
  JobDispatch,
  Pipeline,
} from '../../harness/engine/protocol.ts';
import type { Triple } from '../../harness/kernel/ir.ts';
import { JobFailure } from '../runner.ts';
import { attempt, type Defer } from './attempt.ts';

export type KernelJob = Exclude<Job, { kind: 'probe' }>;
export type RunJob = Extract<Job, { kind: 'run' }>;

export function volume([x, y, z]: Triple): number {
  return x * y * z;
}

export function pipelinesOf(job: KernelJob): readonly Pipeline[] {
  return job.kind === 'run' ? job.dispatches : job.pipelines;
}

export function requireWithin(what: string, needed: number, limit: number | undefined): void {
  if (limit !== undefined && needed > limit) {
    throw new JobFailure('unsupported', `${what} is ${needed}, and the limit is ${limit}`);
  }
}

/** WGSL promises 8 KiB of private variables and as much for a function's. */
const PROMISED_PRIVATE_BYTES = 2 ** 14;

/** For a launch that was refused. A driver may reserve private memory for every thread that its GPU can hold. */
export function excuseLargeStack(refusal: Error, privateBytes: number): void {
  if (privateBytes <= PROMISED_PRIVATE_BYTES) return;
  const need = `each invocation needs ${privateBytes} bytes of private memory`;
  throw new JobFailure('unsupported', `${need}, and the launch was refused: ${refusal.message}`);
}

/** These APIs report a launch that is too large as a bare "invalid value", or not at all. */
function requireLaunchable({ workgroupSize, workgroups }: JobDispatch, limits: DeviceInfo['limits']): void {
  requireWithin('the workgroup size', volume(workgroupSize), limits.maxComputeInvocationsPerWorkgroup);
  ['X', 'Y', 'Z'].forEach((axis, index) => {
    const limit = limits[`maxComputeWorkgroupSize${axis}`];
    requireWithin(`the workgroup size along ${axis}`, workgroupSize[index]!, limit);
  });
  // Along X, CUDA allows far more than the one limit that WebGPU has a name for.
  const [, ...rest] = workgroups;
  requireWithin('the number of workgroups', Math.max(...rest), limits.maxComputeWorkgroupsPerDimension);
}

function requireAligned({ offset, usage }: BufferArgument, limits: DeviceInfo['limits']): void {
  const alignment =
    usage === 'uniform' ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment;
  if (alignment !== undefined && offset % alignment !== 0) {
    throw new JobFailure(
      'unsupported',
      `the offset ${offset} is not a multiple of the device's alignment, ${alignment}`,
    );
  }
}

function requireRunnable({ allocations, dispatches }: RunJob, limits: DeviceInfo['limits']): void {
  for (const { length } of allocations) requireWithin('the size of a buffer', length, limits.maxBufferSize);
  for (const dispatch of dispatches) {
    requireLaunchable(dispatch, limits);
    for (const argument of dispatch.arguments)
      if (argument.kind === 'buffer') requireAligned(argument, limits);
  }
}

/** Answers a job with `work`, unless it asks for what the device does not advertise. */
export function answerKernelJob(
  job: Job,
  info: DeviceInfo,
  work: (job: KernelJob, defer: Defer) => Answer,
): Answer {
  if (job.kind === 'probe') return { kind: 'unsupported', log: `${info.api} has no probe "${job.name}"` };
  return attempt(job, (defer) => {
    if (job.kind === 'run') requireRunnable(job, info.limits);
    return work(job, defer);
  });
}

/** The entry points that a job takes from one of its modules. */
export function entryPointsOf(job: KernelJob, module: number): string[] {
  const pipelines = pipelinesOf(job).filter((pipeline) => pipeline.module === module);
  return [...new Set(pipelines.map(({ entryPoint }) => entryPoint))];
}

/** The answer to a job that ran to its end, with what the compiler had to say. */
export function done(logs: readonly string[], allocations?: readonly Uint8Array[]): Answer {
  const log = logs.join('\n').trim();
  return { kind: 'done', ...(allocations && { allocations }), ...(log && { log }) };
}

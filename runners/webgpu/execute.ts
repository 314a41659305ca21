/** A job on WebGPU, whether that is the JavaScript API or the C one. Uses no Node API. */
import {
  type Answer,
  type BufferArgument,
  INTERNAL_ERROR,
  type Job,
  type JobDispatch,
  type JobModule,
  type Pipeline,
} from '../../harness/engine/protocol.ts';
import type { Triple } from '../../harness/kernel/ir.ts';
import { JobFailure } from '../runner.ts';
import { type Limits, shortfallOf } from './limits.ts';

/** The optional features that kernels use. */
export const KERNEL_FEATURES = ['shader-f16', 'subgroups'] as const;

export interface Pass<Compiled> {
  readonly pipeline: Compiled;
  /** By group number. A group that the kernel skips is empty. */
  readonly groups: readonly (readonly BufferArgument[])[];
  readonly workgroups: Triple;
}

/** The steps of a job in one API. */
export interface Steps<Module, Compiled, Commands> {
  /** Runs `work` inside error scopes, and rejects with a `JobFailure` if they catch anything. */
  checked<Result>(work: () => Result): Promise<Result>;
  createModule(module: JobModule): Module;
  createPipeline(module: Module, pipeline: Pipeline): Compiled;
  /** Uploads the allocations, and records the passes and a copy of each allocation for reading. */
  record(allocations: readonly Uint8Array[], passes: readonly Pass<Compiled>[]): Commands;
  submit(commands: Commands): void;
  readBack(commands: Commands): Promise<Uint8Array[]>;
  createSmallBuffer(): void;
  /** Frees whatever the job created. */
  release(): void;
  /** Why the device was lost, if it was. */
  loss(): string | undefined;
}

/** An error of WebGPU, by the name that its type has in C. */
export interface DeviceError {
  readonly type: unknown;
  readonly message: unknown;
}

/** Throws the failure of a step that had errors. Lack of memory comes first, since it leaves invalid objects. */
export function throwFirst(errors: readonly DeviceError[]): void {
  const error = errors.find(({ type }) => type === 'OutOfMemory') ?? errors[0];
  if (!error) return;
  const log = String(error.message);
  if (error.type === 'Internal') throw new JobFailure('rejected', `${log}\n${INTERNAL_ERROR}`);
  if (error.type === 'OutOfMemory') throw new JobFailure('out-of-memory', log);
  throw new JobFailure(error.type === 'Validation' ? 'rejected' : 'crash', log);
}

export async function execute<Module, Compiled, Commands>(
  steps: Steps<Module, Compiled, Commands>,
  limits: Limits,
  job: Exclude<Job, { kind: 'probe' }>,
): Promise<Answer> {
  const shortfall = job.kind === 'run' && shortfallOf(job, limits);
  if (shortfall) return { kind: 'unsupported', log: shortfall };
  let answer: Answer;
  try {
    answer = await takeSteps(steps, job);
  } catch (error) {
    if (error instanceof JobFailure) answer = error.answerTo(job);
    else answer = { kind: 'error', log: (error instanceof Error && error.stack) || String(error) };
  }
  const ranKernels = job.kind === 'run' && answer.kind === 'done';
  const silentLoss = ranKernels ? undefined : await silentLossOf(steps);
  steps.release();
  // Whatever a lost device seemed to say is void.
  const loss = steps.loss() ?? silentLoss;
  if (loss === undefined) return answer;
  return { kind: 'crash', log: `the device was lost: ${loss}\n${answer.log ?? ''}`.trim() };
}

/** wgpu may not announce a loss, but refuse every later call as invalid. A call that is always valid shows it. */
function silentLossOf(steps: Steps<unknown, unknown, unknown>): Promise<string | undefined> {
  return steps
    .checked(() => steps.createSmallBuffer())
    .then(
      () => undefined,
      (error: Error) => error.message,
    );
}

/** Each step is checked before the next, so the first error is the one reported, and no invalid object is used. */
async function takeSteps<Module, Compiled, Commands>(
  steps: Steps<Module, Compiled, Commands>,
  job: Exclude<Job, { kind: 'probe' }>,
): Promise<Answer> {
  const modules = await steps.checked(() => job.modules.map((module) => steps.createModule(module)));

  const compiled = new Map<string, Compiled>();
  const pipelines = await steps.checked(() =>
    (job.kind === 'run' ? job.dispatches : job.pipelines).map((pipeline) => {
      const key = JSON.stringify([pipeline.module, pipeline.entryPoint, pipeline.constants]);
      if (!compiled.has(key)) compiled.set(key, steps.createPipeline(modules[pipeline.module]!, pipeline));
      return compiled.get(key)!;
    }),
  );
  if (job.kind === 'compile') return { kind: 'done' };

  const passes = job.dispatches.map((dispatch, index) => ({
    pipeline: pipelines[index]!,
    groups: groupsOf(dispatch),
    workgroups: dispatch.workgroups,
  }));
  const commands = await steps.checked(() => steps.record(job.allocations.map(inWholeWords), passes));
  await steps.checked(() => steps.submit(commands));
  const contents = await steps.readBack(commands);
  return {
    kind: 'done',
    allocations: contents.map((bytes, index) => bytes.subarray(0, job.allocations[index]!.length)),
  };
}

function groupsOf(dispatch: JobDispatch): BufferArgument[][] {
  const buffers = dispatch.arguments.filter((argument) => argument.kind === 'buffer');
  const length = Math.max(0, ...buffers.map(({ group }) => group + 1));
  return Array.from({ length }, (_, index) => buffers.filter(({ group }) => group === index));
}

/** WebGPU copies only multiples of four bytes. */
function inWholeWords(bytes: Uint8Array): Uint8Array {
  if (bytes.length > 0 && bytes.length % 4 === 0) return bytes;
  const padded = new Uint8Array(bytes.length + 4 - (bytes.length % 4));
  padded.set(bytes);
  return padded;
}

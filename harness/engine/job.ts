/** Turns a case into the job for one backend: the WGSL itself, its lowering, or a hand-written version. */
import {
  boundRange,
  bufferIndex,
  type Case,
  type Language,
  type NativeVersion,
  type PreparedCase,
  type Source,
} from '../kernel/case.ts';
import { NotSupportedError } from '../kernel/errors.ts';
import type { Kernel, Resource } from '../kernel/ir.ts';
import { runtimeLength } from '../kernel/layout.ts';
import { lower } from '../lower/lower.ts';
import { timed } from './effort.ts';
import type { BufferArgument, DeviceInfo, Job, JobDispatch, JobModule } from './protocol.ts';
import { requireFeatures, requireLimits, requireOpaque } from './support.ts';

type Step = PreparedCase['dispatches'][number];
type Launch = Omit<JobDispatch, 'module'> & { readonly module: JobModule };

function bufferArgument(
  subject: Case,
  allocation: number,
  { group, binding, usage }: Pick<Resource, 'group' | 'binding' | 'usage'>,
): BufferArgument {
  return { kind: 'buffer', allocation, ...boundRange(subject.buffers[allocation]!), usage, group, binding };
}

function resourceArgument(subject: Case, step: Step, resource: Resource): BufferArgument {
  return bufferArgument(subject, bufferIndex(subject, step, resource.symbol.name), resource);
}

function nativeLaunch(subject: Case, step: Step, native: NativeVersion): Launch {
  const args = native.arguments.map((argument, position): JobDispatch['arguments'][number] => {
    if ('value' in argument) return { kind: 'value', bytes: argument.value };
    const resource = step.compiled?.resources.find(({ symbol }) => symbol.name === argument.buffer);
    const slot = argument.slot ?? resource ?? { group: 0, binding: position, usage: 'read_write' };
    return bufferArgument(subject, bufferIndex(subject, step, argument.buffer), slot);
  });
  return {
    module: { language: native.source.language, source: native.source.text, options: native.options },
    entryPoint: native.entryPoint,
    constants: native.source.language === 'wgsl' ? step.constants : undefined,
    workgroupSize: native.workgroupSize ?? step.compiled!.workgroupSize,
    workgroups: native.workgroups ?? step.workgroups,
    arguments: args,
  };
}

function kernelLaunch(subject: Case, step: Step, kernel: Kernel, language: Language): Launch {
  const size = { workgroupSize: kernel.workgroupSize, workgroups: step.workgroups };
  if (language === 'wgsl') {
    return {
      module: { language, source: step.kernel!.text },
      entryPoint: kernel.entryPoint.name,
      constants: step.constants,
      ...size,
      arguments: kernel.resources.map((resource) => resourceArgument(subject, step, resource)),
    };
  }
  if (language === 'spirv') throw new NotSupportedError('the backend takes only SPIR-V');
  const lowered = timed('lowering', () => lower(kernel, language));
  const args = lowered.arguments.map(({ kind, resource }): JobDispatch['arguments'][number] => {
    const buffer = resourceArgument(subject, step, resource);
    if (kind === 'buffer') return buffer;
    const length = Uint32Array.of(runtimeLength(resource.type, buffer.size)!);
    return { kind: 'value', bytes: new Uint8Array(length.buffer) };
  });
  const module = { language, source: lowered.source, options: lowered.options };
  return { module, entryPoint: lowered.entryPoint, ...size, arguments: args };
}

/** The hand-written version that a device runs in place of the WGSL kernel, if any. */
export function nativeVersionFor(step: Step, info: DeviceInfo): NativeVersion | undefined {
  return step.native?.find(({ source }) => info.languages.includes(source.language));
}

/** Whether a device runs some of a case as OpenCL C, CUDA or MSL that a user wrote. */
export function runsHandWrittenC({ dispatches }: PreparedCase, info: DeviceInfo): boolean {
  const languages = dispatches.map((step) => nativeVersionFor(step, info)?.source.language);
  return languages.some((each) => each === 'opencl' || each === 'cuda' || each === 'msl');
}

function launchFor(subject: Case, step: Step, info: DeviceInfo): Launch {
  const native = nativeVersionFor(step, info);
  if (native?.source.language === 'wgsl') requireOpaque(native.source.text, info);
  if (native) return nativeLaunch(subject, step, native);
  if (!step.compiled) throw new NotSupportedError(`the case has no kernel in ${info.languages.join(' or ')}`);
  requireFeatures(step.compiled.module.enables, info);
  return kernelLaunch(subject, step, step.compiled, info.languages[0]!);
}

/** Throws `NotSupportedError` when the device lacks a language, feature or limit that the case needs. */
export function runJob(subject: PreparedCase, info: DeviceInfo): Extract<Job, { kind: 'run' }> {
  const modules: JobModule[] = [];
  const dispatches = subject.dispatches.map((step): JobDispatch => {
    const launch = launchFor(subject, step, info);
    const { source, options } = launch.module;
    let module = modules.findIndex(
      (known) => known.source === source && String(known.options) === String(options),
    );
    if (module < 0) module = modules.push(launch.module) - 1;
    const dispatch = { ...launch, module };
    requireLimits(dispatch, nativeVersionFor(step, info) ? 0 : step.compiled!.workgroupBytes, info);
    return dispatch;
  });
  return { kind: 'run', modules, allocations: subject.buffers.map(({ bytes }) => bytes), dispatches };
}

/** Builds `source` as the first dispatch of an invalid case would, and runs nothing. */
export function compileJob(subject: Case, source: Source, info: DeviceInfo): Job {
  if (!info.languages.includes(source.language)) {
    throw new NotSupportedError(`the backend does not compile ${source.language} itself`);
  }
  const { entryPoint, constants } = subject.dispatches[0]!;
  return {
    kind: 'compile',
    modules: [{ language: source.language, source: source.text }],
    pipelines: entryPoint === undefined ? [] : [{ module: 0, entryPoint, constants }],
  };
}

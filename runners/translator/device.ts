/** Puts the user's translator in front of a device, which then takes WGSL like a WebGPU one. */
import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import which from 'which';
import {
  type Answer,
  DRIVER_REFUSED,
  type Job,
  type JobDispatch,
  type JobModule,
  type Pipeline,
} from '../../harness/engine/protocol.ts';
import type { Language } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Kernel } from '../../harness/kernel/ir.ts';
import { runtimeLength } from '../../harness/kernel/layout.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { printModule } from '../../harness/wgsl/print.ts';
import { specialize } from '../../harness/wgsl/specialize.ts';
import { withoutComments } from '../../harness/wgsl/syntax/comments.ts';
import { bytesOf } from '../known-kernels.ts';
import { identifyLibrary, TRANSLATOR } from '../libraries.ts';
import {
  type Abi,
  type BackendSpec,
  BackendUnavailable,
  type Device,
  JobFailure,
  type Runner,
} from '../runner.ts';
import { mentions, translate } from './program.ts';

type KernelJob = Exclude<Job, { kind: 'probe' }>;

export function withTranslator(runner: Runner): Runner {
  return { devices: runner.devices, open: async (spec) => translating(await runner.open(spec), spec) };
}

/** Of an absolute path, alone or as in `--include=PATH` or `-IPATH`. */
const FOLDERS = /(?<=^|^-\w|=)([A-Z]:)?[\\/][^=]*[\\/]/g;

function translating(device: Device, { translator: command = [], abi = {} }: BackendSpec): Device {
  const { info } = device;
  const target = info.languages.find((language) => language !== 'wgsl');
  if (!target)
    throw new BackendUnavailable('the device takes nothing but WGSL', 'Give "translator" to another runner.');
  const program = which.sync(command[0]!, { nothrow: true });
  if (!program)
    throw new BackendUnavailable(
      `cannot find the translator ${command[0]}`,
      'Check "translator" in the config.',
    );
  // An interpreter's script is among the arguments.
  const files = [program, ...command.slice(1).filter((word) => existsSync(word) && statSync(word).isFile())];

  const abiFlags = Object.entries(abi)
    .map(([key, value]) => `abi.${key}=${value}`)
    .sort();

  async function run(job: Job): Promise<Answer> {
    if (job.kind === 'probe' || (job.kind === 'run' && job.direct)) return device.run(job);
    try {
      const answer = await device.run(await translateJob(job, command, abi, target!));
      const refused = answer.kind === 'rejected';
      return refused ? { ...answer, log: `${DRIVER_REFUSED}\n${answer.log}` } : answer;
    } catch (error) {
      if (error instanceof JobFailure) return error.answerTo(job);
      throw error;
    }
  }

  return {
    info: {
      ...info,
      languages: ['wgsl'],
      directLanguage: info.languages[0],
      languageFeatures: [],
      libraries: [
        ...files.map((path) => identifyLibrary(TRANSLATOR + basename(path), path)),
        ...info.libraries,
      ],
      // Its arguments are its options. Their folders differ between machines.
      flags: [
        ...info.flags,
        TRANSLATOR + command.map((word) => word.replace(FOLDERS, '')).join(' '),
        ...abiFlags,
      ],
      probes: [],
    },
    run,
  };
}

/** Each pipeline gets a module of its own, since a translator may keep only one entry point. */
async function translateJob(
  job: KernelJob,
  command: readonly string[],
  abi: Abi,
  target: Language,
): Promise<KernelJob> {
  const modules: JobModule[] = [];
  const known = new Map<string, { pipeline: Pipeline; kernel?: Kernel }>();

  async function translated({ module, entryPoint, constants }: Pipeline) {
    const key = JSON.stringify([module, entryPoint, constants]);
    if (!known.has(key)) {
      const { source } = job.modules[module]!;
      const kernel = kernelOf(source, { entryPoint, constants });
      const settled = !mentions(command, 'constants') && /\boverride\b/.test(withoutComments(source));
      const text = settled && kernel ? withoutOverrides(kernel) : source;
      const result = await translate(command, text, { entryPoint, constants }, target).catch(
        (error: unknown) => {
          // The control of an invalid kernel had none, so the refusal might be of overrides as such.
          const isMoot = settled && !kernel && error instanceof JobFailure && error.kind === 'rejected';
          throw isMoot
            ? new JobFailure(
                'unsupported',
                'the kernel has overrides, and the translator takes no {constants}',
              )
            : error;
        },
      );
      const name = (abi.entryPoint ?? (target === 'spirv' ? '{entryPoint}' : 'entry')).replaceAll(
        '{entryPoint}',
        entryPoint,
      );
      known.set(key, { pipeline: { module: modules.push(result) - 1, entryPoint: name }, kernel });
    }
    return known.get(key)!;
  }

  if (job.kind === 'compile') {
    const pipelines: Pipeline[] = [];
    for (const pipeline of job.pipelines) pipelines.push((await translated(pipeline)).pipeline);
    if (pipelines.length > 0) return { ...job, modules, pipelines };
    for (const { source } of job.modules)
      modules.push(
        await translate(command, source, { entryPoint: firstEntryPoint(source, command) }, target),
      );
    return { ...job, modules };
  }
  const dispatches: JobDispatch[] = [];
  for (const dispatch of job.dispatches) {
    const { pipeline, kernel } = await translated(dispatch);
    const lengths = target === 'spirv' ? [] : lengthArguments(dispatch, kernel, abi.lengths ?? 'elements');
    dispatches.push({
      ...dispatch,
      constants: undefined,
      ...pipeline,
      arguments: [...dispatch.arguments, ...lengths],
    });
  }
  return { ...job, modules, dispatches };
}

/** An invalid case need not name one, and a translator that refused an empty name would seem to have found the mistake. */
function firstEntryPoint(source: string, command: readonly string[]): string {
  const [, name = ''] = /@\s*compute\b.*?\bfn\s+([^\s(]+)/s.exec(withoutComments(source)) ?? [];
  if (name === '' && mentions(command, 'entryPoint'))
    throw new JobFailure('unsupported', 'the translator takes {entryPoint}, and the kernel has none');
  return name;
}

/** In a kernel, every override has its value as its initializer, so it can be a `const`. */
function withoutOverrides(kernel: Kernel): string {
  return printModule(kernel.module).replace(/^(@id\(.*?\) )?override /gm, 'const ');
}

/** Nothing for a kernel that our front end refuses: the translator is still to be asked. */
function kernelOf(source: string, choice: Omit<Pipeline, 'module'>): Kernel | undefined {
  try {
    return specialize(compile(source), choice);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The length of each runtime-sized array, which a C kernel cannot find out for itself. */
function lengthArguments(
  dispatch: JobDispatch,
  kernel: Kernel | undefined,
  form: NonNullable<Abi['lengths']>,
): JobDispatch['arguments'] {
  if (form === 'none') return [];
  if (!kernel) throw new JobFailure('unsupported', "the lengths of this kernel's arrays are not known");
  const lengths = kernel.resources.flatMap(({ type, group, binding }) => {
    const bound = dispatch.arguments.find(
      (argument) => argument.kind === 'buffer' && argument.group === group && argument.binding === binding,
    );
    const size = bound?.kind === 'buffer' ? bound.size : 0;
    const count = runtimeLength(type, size);
    return count === undefined ? [] : [form === 'elements' ? count : size];
  });
  const groups =
    form === 'bytes-struct' && lengths.length > 0 ? [lengths] : lengths.map((length) => [length]);
  return groups.map((words) => ({ kind: 'value', bytes: bytesOf(words) }));
}

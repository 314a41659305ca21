import { join } from 'node:path';
import koffi from 'koffi';
import type { Answer, JobDispatch, JobModule } from '../../harness/engine/protocol.ts';
import type { Defer } from '../native/attempt.ts';
import { done, entryPointsOf, type KernelJob, type RunJob } from '../native/launch.ts';
import type { Handle } from '../native/library.ts';
import { JobFailure } from '../runner.ts';
import { compileAndLoad, preprocess, SOURCES } from './compiler.ts';
import type { Dialect } from './dialect.ts';
import { ENDINGS, type HostArgument, type Scheduler } from './scheduler.ts';

/** A name, perhaps qualified or with template arguments. Nothing else is pasted into the source. */
const ENTRY_POINT = /^[\p{ID_Start}_][\p{ID_Continue}:]*(<[\w\s:,<>-]*>)?$/u;

/** The C and C++ libraries are already in the process. Linking them would take longer than compiling. */
const LINK_FLAGS = ['-nostdlib', '-lgcc'];

const UNSUPPORTED = {
  diverged:
    'threads of one subgroup wait in different subgroup calls that name no mask, and the emulation cannot tell where their branches join',
  'out-of-range':
    'the kernel casts a float to an integer type that cannot hold it, which gives another value on the CPU than on a GPU',
};

/** What differs between the runs of one hand-written kernel. */
export type Variation = Pick<RunJob, 'reversed' | 'positiveGarbage'>;

export interface OpenDevice {
  readonly dialect: Dialect;
  readonly scheduler: Scheduler;
  readonly flagsFor: (variation: Variation) => readonly string[];
}

interface LoadedModule {
  readonly entries: ReadonlyMap<string, Handle>;
  readonly anchor: Handle;
  readonly log: string;
}

function entryFunction(index: number, launchArguments: string): string {
  return `GPUCONFORM_EXPORT bool gpuconform_entry_${index}(const gpuconform::Invocation *gpuconform_invocation) {
  gpuconform::current = gpuconform_invocation;
  return gpuconform::launch(${launchArguments});
}`;
}

/** One job, and the libraries and memory that it owns. */
export class Execution {
  constructor(
    private readonly open: OpenDevice,
    private readonly defer: Defer,
  ) {}

  run(job: KernelJob): Answer {
    const flags = this.open.flagsFor(job.kind === 'run' ? job : {});
    const modules = job.modules.map((module, index) => this.load(module, entryPointsOf(job, index), flags));
    const logs = modules.map(({ log }) => log);
    if (job.kind === 'compile') return done(logs);

    const buffers = job.allocations.map((bytes) => this.upload(bytes));
    for (const dispatch of job.dispatches) this.launch(modules[dispatch.module]!, dispatch, buffers, job);
    return done(
      logs,
      job.allocations.map(({ length }, index) => new Uint8Array(koffi.view(buffers[index], length)).slice()),
    );
  }

  private load(module: JobModule, entryPoints: readonly string[], flags: readonly string[]): LoadedModule {
    const { dialect } = this.open;
    const malformed = entryPoints.find((name) => !ENTRY_POINT.test(name));
    if (malformed !== undefined)
      throw new JobFailure('rejected', `"${malformed}" is not the name of a kernel`);

    const headers = ['-nostdinc', '-isystem', join(SOURCES, 'include', dialect.headers)];
    const opening = `#line 1 "${dialect.fileName}"`;
    const source = dialect.adapt(module, (text) => preprocess(`${opening}\n${text}`, [...headers, ...flags]));
    const text = [
      opening,
      source.text,
      '#line 1 "launch"',
      ...entryPoints.map((name, index) => entryFunction(index, source.launchArguments(name))),
    ].join('\n');
    const { library, log } = compileAndLoad(
      text,
      [...headers, ...flags, ...source.flags, ...LINK_FLAGS],
      'local',
    );
    this.defer(() => library.unload());
    return {
      entries: new Map(entryPoints.map((name, index) => [name, library.symbol(`gpuconform_entry_${index}`)])),
      anchor: library.symbol('gpuconform_workgroup_anchor'),
      log,
    };
  }

  private upload(bytes: Uint8Array): bigint {
    const { scheduler } = this.open;
    const address = scheduler.allocate(bytes.length);
    if (!address)
      throw new JobFailure('unsupported', `a buffer of ${bytes.length} bytes could not be allocated`);
    this.defer(() => scheduler.free(address, bytes.length));
    new Uint8Array(koffi.view(address, bytes.length)).set(bytes);
    return address;
  }

  private launch(
    { entries, anchor }: LoadedModule,
    dispatch: JobDispatch,
    buffers: readonly bigint[],
    { reversed = false, positiveGarbage = false }: Variation,
  ): void {
    const { entryPoint, workgroups, workgroupSize } = dispatch;
    const args = dispatch.arguments.map(
      (argument): HostArgument =>
        argument.kind === 'value'
          ? { address: this.upload(argument.bytes), size: argument.bytes.length, byValue: true }
          : {
              address: buffers[argument.allocation]! + BigInt(argument.offset),
              size: argument.size,
              byValue: false,
            },
    );
    const entry = entries.get(entryPoint)!;
    const { dispatch: run } = this.open.scheduler;
    const ending =
      ENDINGS[run(entry, anchor, workgroups, workgroupSize, args, args.length, reversed, positiveGarbage)]!;
    if (ending === 'done') return;
    if (ending !== 'arguments-unfit') throw new JobFailure('unsupported', UNSUPPORTED[ending]);
    const given = args
      .map(({ byValue, size }) => (byValue ? `${size} bytes by value` : 'a buffer'))
      .join(', ');
    throw new JobFailure(
      'rejected',
      `the parameters of ${entryPoint} do not fit its arguments: ${given || 'none'}`,
    );
  }
}

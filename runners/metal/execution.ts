import koffi from 'koffi';
import type { Answer, JobDispatch, JobModule } from '../../harness/engine/protocol.ts';
import type { Triple } from '../../harness/kernel/ir.ts';
import type { Defer } from '../native/attempt.ts';
import { done, type KernelJob, pipelinesOf, requireWithin, volume } from '../native/launch.ts';
import type { Handle, Out } from '../native/library.ts';
import { type FailureKind, JobFailure } from '../runner.ts';
import type { Objc, Selector } from './objc.ts';
import { type CompileOptions, MATH_FUNCTIONS, MATH_MODES, parseFlags, withDefines } from './options.ts';

const STORAGE_MODE_SHARED = 0;
const STATUS_COMPLETED = 4;
/** From Apple's Metal feature set tables. Past either, Metal aborts the process or does nothing. */
const BUFFER_SLOTS = 31;
const MAX_INLINE_BYTES = 4096;

export interface OpenDevice {
  readonly objc: Objc;
  readonly device: Handle;
  readonly queue: Handle;
  readonly flags: readonly string[];
}

export function requireBindable(job: KernelJob): void {
  for (const dispatch of job.kind === 'run' ? job.dispatches : []) {
    requireWithin('the number of arguments', dispatch.arguments.length, BUFFER_SLOTS);
    for (const argument of dispatch.arguments) {
      if (argument.kind === 'value')
        requireWithin('the size of a by-value argument', argument.bytes.length, MAX_INLINE_BYTES);
    }
  }
}

function metalSize([width, height, depth]: Triple) {
  return { width, height, depth };
}

/** One job, and the Metal objects that it owns. It runs inside an autorelease pool. */
export class Execution {
  private readonly objc: Objc;
  private readonly logs: string[] = [];

  constructor(
    private readonly open: OpenDevice,
    private readonly defer: Defer,
  ) {
    this.objc = open.objc;
  }

  run(job: KernelJob): Answer {
    requireBindable(job);
    const libraries = job.modules.map((module) => this.compile(module));
    const pipelines = pipelinesOf(job).map(({ module, entryPoint }) =>
      this.pipeline(libraries[module]!, entryPoint),
    );
    if (job.kind === 'compile') return done(this.logs);

    const buffers = job.allocations.map((bytes) => this.upload(bytes));
    for (const [index, dispatch] of job.dispatches.entries())
      this.launch(pipelines[index]!, dispatch, buffers);
    return done(
      this.logs,
      job.allocations.map(({ length }, index) => this.download(buffers[index]!, length)),
    );
  }

  /** Takes what a `new...` or `init` message gave, which is nil on failure. */
  private own(object: Handle | null, kind: FailureKind, log: string): Handle {
    if (!object) throw new JobFailure(kind, log);
    this.defer(() => this.objc.send(object, 'release'));
    return object;
  }

  /** Sends the device a message that ends in `error:`. Warnings come as an NSError beside a result. */
  private build(selector: Selector, ...args: unknown[]): Handle {
    const error: Out<Handle> = [null];
    const built = this.objc.send<Handle | null>(this.open.device, selector, ...args, error);
    const log = error[0] ? this.objc.text(error[0], 'localizedDescription') : '';
    this.logs.push(log);
    return this.own(built, 'rejected', log || `${selector} failed without a reason`);
  }

  private optionsObject({ mathMode, mathFunctions, languageVersion }: CompileOptions): Handle {
    const { send, classNamed, respondsTo } = this.objc;
    const created = send(send(classNamed('MTLCompileOptions'), 'alloc'), 'init');
    const options = this.own(created, 'error', 'MTLCompileOptions could not be created');
    // Before macOS 15 there is one switch for both.
    if (respondsTo(options, 'setMathMode:')) {
      send(options, 'setMathMode:', MATH_MODES[mathMode]);
      send(options, 'setMathFloatingPointFunctions:', MATH_FUNCTIONS[mathFunctions]);
    } else {
      send(options, 'setFastMathEnabled:', mathMode === 'fast');
    }
    if (languageVersion) send(options, 'setLanguageVersion:', languageVersion);
    return options;
  }

  private compile({ source, options = [] }: JobModule): Handle {
    const parsed = parseFlags([...this.open.flags, ...options]);
    const text = this.objc.string(withDefines(source, parsed));
    return this.build('newLibraryWithSource:options:error:', text, this.optionsObject(parsed));
  }

  private pipeline(library: Handle, entryPoint: string): Handle {
    const found = this.objc.send(library, 'newFunctionWithName:', this.objc.string(entryPoint));
    const kernel = this.own(found, 'rejected', `the library has no function named ${entryPoint}`);
    return this.build('newComputePipelineStateWithFunction:error:', kernel);
  }

  private upload(bytes: Uint8Array): Handle {
    // Metal has no empty buffers.
    const contents = bytes.length > 0 ? bytes : new Uint8Array(1);
    const selector = 'newBufferWithBytes:length:options:';
    const buffer = this.objc.send(this.open.device, selector, contents, contents.length, STORAGE_MODE_SHARED);
    return this.own(buffer, 'out-of-memory', `a buffer of ${bytes.length} bytes could not be allocated`);
  }

  private download(buffer: Handle, size: number): Uint8Array {
    return new Uint8Array(koffi.view(this.objc.send(buffer, 'contents'), size)).slice();
  }

  private launch(pipeline: Handle, dispatch: JobDispatch, buffers: readonly Handle[]): void {
    const { send, text } = this.objc;
    const { workgroups, workgroupSize } = dispatch;
    const limit = send<number>(pipeline, 'maxTotalThreadsPerThreadgroup');
    requireWithin("this kernel's workgroup size", volume(workgroupSize), limit);
    // An empty dispatch does nothing in WebGPU, and fails Metal's validation.
    if (volume(workgroups) === 0) return;

    const commands = send(this.open.queue, 'commandBuffer');
    const encoder = commands && send(commands, 'computeCommandEncoder');
    if (!encoder) throw new JobFailure('crash', 'the command queue gave no encoder');
    send(encoder, 'setComputePipelineState:', pipeline);
    dispatch.arguments.forEach((argument, index) => {
      if (argument.kind === 'value')
        send(encoder, 'setBytes:length:atIndex:', argument.bytes, argument.bytes.length, index);
      else send(encoder, 'setBuffer:offset:atIndex:', buffers[argument.allocation], argument.offset, index);
    });
    send(
      encoder,
      'dispatchThreadgroups:threadsPerThreadgroup:',
      metalSize(workgroups),
      metalSize(workgroupSize),
    );
    send(encoder, 'endEncoding');
    send(commands, 'commit');
    send(commands, 'waitUntilCompleted');

    const status = send<number>(commands, 'status');
    if (status === STATUS_COMPLETED) return;
    const error = send(commands, 'error');
    const reason = error ? text(error, 'localizedDescription') : 'no reason was given';
    throw new JobFailure('crash', `the command buffer ended with status ${status}: ${reason}`);
  }
}

/** The steps of a job in WebGPU's C API. */
import koffi from 'koffi';
import type { JobModule, Pipeline } from '../../harness/engine/protocol.ts';
import { JobFailure } from '../runner.ts';
import { type Pass, type Steps, throwFirst } from '../webgpu/execute.ts';
import type { NativeDevice } from './device.ts';
import { type CValue, chained, type Handle } from './marshal.ts';

interface Commands {
  readonly commandBuffer: Handle;
  readonly copies: readonly { readonly buffer: Handle; readonly size: number }[];
}

const JOB_USAGE = ['Storage', 'Uniform', 'CopySrc', 'CopyDst'];
const COPY_USAGE = ['MapRead', 'CopyDst'];

export class NativeSteps implements Steps<Handle, Handle, Commands> {
  #owned: { kind: string; handle: Handle }[] = [];

  constructor(private readonly device: NativeDevice) {}

  /**
   * wgpu gives a block of memory back with its last buffer, and a job that needs a new one waits for whichever
   * process is opening the GPU. So a buffer of each kind is made, and never released.
   */
  holdMemory(): void {
    const { library, handle } = this.device;
    for (const usage of [JOB_USAGE, COPY_USAGE])
      library.call('wgpuDeviceCreateBuffer', handle, { size: 4, usage });
  }

  /** wgpu-native aborts on a scope for internal errors, so all but validation errors are left uncaptured. */
  async checked<Result>(work: () => Result): Promise<Result> {
    const { library, handle } = this.device;
    library.call('wgpuDevicePushErrorScope', handle, 'Validation');
    const result = work();
    const [status, type, message] = await this.device.request('wgpuDevicePopErrorScope', handle);
    if (status !== 'Success')
      throw new JobFailure('crash', `wgpuDevicePopErrorScope gave ${status}: ${message}`);
    throwFirst([...(type === 'NoError' ? [] : [{ type, message }]), ...this.device.uncaptured.splice(0)]);
    return result;
  }

  createModule({ language, source }: JobModule): Handle {
    if (language === 'spirv') {
      // A copy, so that the words are aligned.
      const code = Uint8Array.from(Buffer.from(source, 'base64'));
      return this.create('ShaderModule', {
        nextInChain: chained('ShaderSourceSPIRV', { codeSize: code.length >> 2, code }),
      });
    }
    return this.create('ShaderModule', { nextInChain: chained('ShaderSourceWGSL', { code: source }) });
  }

  createPipeline(module: Handle, { entryPoint, constants = {} }: Pipeline): Handle {
    const entries = Object.entries(constants).map(([key, value]) => ({ key, value }));
    return this.create('ComputePipeline', {
      compute: { module, entryPoint, constantCount: entries.length, constants: entries },
    });
  }

  record(allocations: readonly Uint8Array[], passes: readonly Pass<Handle>[]): Commands {
    const { library, queue } = this.device;
    const buffers = allocations.map((bytes) => {
      const buffer = this.create('Buffer', {
        size: bytes.length,
        usage: JOB_USAGE,
      });
      library.call('wgpuQueueWriteBuffer', queue, buffer, 0, bytes, bytes.length);
      return buffer;
    });

    const encoder = this.create('CommandEncoder', {});
    const pass = this.own('ComputePassEncoder', 'wgpuCommandEncoderBeginComputePass', encoder, {});
    for (const { pipeline, groups, workgroups } of passes) {
      library.call('wgpuComputePassEncoderSetPipeline', pass, pipeline);
      groups.forEach((group, index) => {
        const layout = this.own('BindGroupLayout', 'wgpuComputePipelineGetBindGroupLayout', pipeline, index);
        const entries = group.map(({ binding, allocation, offset, size }) => ({
          binding,
          buffer: buffers[allocation],
          offset,
          size,
        }));
        const bindGroup = this.create('BindGroup', { layout, entryCount: entries.length, entries });
        library.call('wgpuComputePassEncoderSetBindGroup', pass, index, bindGroup, 0, null);
      });
      library.call('wgpuComputePassEncoderDispatchWorkgroups', pass, ...workgroups);
    }
    library.call('wgpuComputePassEncoderEnd', pass);

    const copies = allocations.map(({ length: size }, index) => {
      const buffer = this.create('Buffer', { size, usage: COPY_USAGE });
      library.call('wgpuCommandEncoderCopyBufferToBuffer', encoder, buffers[index], 0, buffer, 0, size);
      return { buffer, size };
    });
    return { commandBuffer: this.own('CommandBuffer', 'wgpuCommandEncoderFinish', encoder, {}), copies };
  }

  submit({ commandBuffer }: Commands): void {
    this.device.library.call('wgpuQueueSubmit', this.device.queue, 1, [commandBuffer]);
  }

  async readBack({ copies }: Commands): Promise<Uint8Array[]> {
    const { library, queue } = this.device;
    if (copies.length === 0) await this.#succeed('wgpuQueueOnSubmittedWorkDone', queue);
    const contents: Uint8Array[] = [];
    for (const { buffer, size } of copies) {
      await this.#succeed('wgpuBufferMapAsync', buffer, ['Read'], 0, size);
      const mapped = library.call('wgpuBufferGetConstMappedRange', buffer, 0, size);
      if (!mapped) throw new JobFailure('crash', 'wgpuBufferGetConstMappedRange gave NULL');
      contents.push(koffi.decode(mapped, 'uint8_t', size));
      library.call('wgpuBufferUnmap', buffer);
    }
    return contents;
  }

  createSmallBuffer(): void {
    this.create('Buffer', { size: 4, usage: ['Storage'] });
  }

  release(): void {
    for (const { kind, handle } of this.#owned.splice(0).reverse())
      this.device.library.call(`wgpu${kind}Release`, handle);
  }

  loss(): string | undefined {
    return this.device.losses[0];
  }

  async #succeed(name: string, ...args: CValue[]): Promise<void> {
    const [status, message] = await this.device.request(name, ...args);
    if (status !== 'Success') throw new JobFailure('crash', `${name} gave ${status}: ${message ?? ''}`);
  }

  create(kind: string, descriptor: CValue): Handle {
    return this.own(kind, `wgpuDeviceCreate${kind}`, this.device.handle, descriptor);
  }

  /** Calls `creator`, whose object is released with the job. */
  own(kind: string, creator: string, ...args: CValue[]): Handle {
    const handle = this.device.library.call(creator, ...args);
    if (!handle) throw new JobFailure('crash', `${creator} gave NULL`);
    this.#owned.push({ kind, handle });
    return handle;
  }
}

/// <reference types="@webgpu/types" />
/** The steps of a job in WebGPU's JavaScript API. Uses no Node API, and none of WebGPU's globals. */
import type { JobModule, Pipeline } from '../../harness/engine/protocol.ts';
import { JobFailure } from '../runner.ts';
import { type Pass, type Steps, throwFirst } from './execute.ts';

const USAGE = { mapRead: 0x1, copySrc: 0x4, copyDst: 0x8, uniform: 0x40, storage: 0x80 } as const;
const MAP_MODE_READ = 0x1;

const SCOPES = [
  { filter: 'validation', type: 'Validation' },
  { filter: 'internal', type: 'Internal' },
  { filter: 'out-of-memory', type: 'OutOfMemory' },
] as const;

interface Commands {
  readonly commandBuffer: GPUCommandBuffer;
  readonly copies: readonly GPUBuffer[];
}

export class JavaScriptSteps implements Steps<GPUShaderModule, GPUComputePipeline, Commands> {
  #buffers: GPUBuffer[] = [];
  #modules: GPUShaderModule[] = [];
  #loss: string | undefined;

  constructor(private readonly device: GPUDevice) {
    // Deno 2.2 has no `lost`.
    void device.lost?.then(({ message, reason }) => {
      this.#loss = message || reason;
    });
  }

  async checked<Result>(work: () => Result): Promise<Result> {
    for (const { filter } of SCOPES.toReversed()) this.device.pushErrorScope(filter);
    const result = work();
    const errors = await Promise.all(SCOPES.map(() => this.device.popErrorScope())).catch(asCrash);
    const modules = this.#modules.splice(0);
    const explained = errors.flatMap((error, i) =>
      error ? [explain(error, modules).then((message) => ({ type: SCOPES[i]!.type, message }))] : [],
    );
    throwFirst(await Promise.all(explained));
    return result;
  }

  createModule({ source }: JobModule): GPUShaderModule {
    const module = this.device.createShaderModule({ code: source });
    this.#modules.push(module);
    return module;
  }

  createPipeline(module: GPUShaderModule, { entryPoint, constants = {} }: Pipeline): GPUComputePipeline {
    return this.device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint, constants } });
  }

  record(allocations: readonly Uint8Array[], passes: readonly Pass<GPUComputePipeline>[]): Commands {
    const { device } = this;
    const buffers = allocations.map((bytes) => {
      const buffer = this.#createBuffer(bytes.length, USAGE.storage | USAGE.uniform | USAGE.copySrc);
      device.queue.writeBuffer(buffer, 0, bytes as Uint8Array<ArrayBuffer>);
      return buffer;
    });

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const { pipeline, groups, workgroups } of passes) {
      pass.setPipeline(pipeline);
      groups.forEach((group, index) => {
        const entries = group.map(({ binding, allocation, offset, size }) => ({
          binding,
          resource: { buffer: buffers[allocation]!, offset, size },
        }));
        pass.setBindGroup(
          index,
          device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries }),
        );
      });
      pass.dispatchWorkgroups(...workgroups);
    }
    pass.end();

    const copies = allocations.map(({ length }, index) => {
      const copy = this.#createBuffer(length, USAGE.mapRead);
      encoder.copyBufferToBuffer(buffers[index]!, 0, copy, 0, length);
      return copy;
    });
    return { commandBuffer: encoder.finish(), copies };
  }

  submit({ commandBuffer }: Commands): void {
    this.device.queue.submit([commandBuffer]);
  }

  async readBack({ copies }: Commands): Promise<Uint8Array[]> {
    const waits = copies.map((copy) => copy.mapAsync(MAP_MODE_READ));
    await Promise.all(waits.length > 0 ? waits : [this.device.queue.onSubmittedWorkDone()]).catch(asCrash);
    return copies.map((copy) => new Uint8Array(copy.getMappedRange()).slice());
  }

  createSmallBuffer(): void {
    this.#createBuffer(4, USAGE.storage);
  }

  release(): void {
    for (const buffer of this.#buffers.splice(0)) buffer.destroy();
  }

  loss(): string | undefined {
    return this.#loss;
  }

  #createBuffer(size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size, usage: usage | USAGE.copyDst });
    this.#buffers.push(buffer);
    return buffer;
  }
}

/** Firefox refuses a module in one line, and gives the cause only on request. */
async function explain({ message }: GPUError, modules: readonly GPUShaderModule[]): Promise<string> {
  // Deno's internal errors have no message.
  if (!message || message.includes('\n')) return message;
  const infos = await Promise.allSettled(modules.map(async (module) => module.getCompilationInfo()));
  const causes = infos
    .flatMap((info) => (info.status === 'fulfilled' ? info.value.messages : []))
    .filter((each) => each.type === 'error' && !message.includes(each.message));
  return [message, ...causes.map((each) => each.message)].join('\n');
}

function asCrash(error: unknown): never {
  throw new JobFailure('crash', `the device stopped answering: ${String(error)}`);
}

/** What a program says of its pipelines, bind groups and buffers as it creates them. Uses no Node API. */
/// <reference types="@webgpu/types" />
import { amended, intercept } from './intercept.ts';

/** GPUBufferUsage, which is not a global in every host. */
export const USAGE = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
};

export interface Range {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

export interface Stage extends Pick<GPUProgrammableStage, 'entryPoint' | 'constants'> {
  readonly code: string;
}

interface Entry extends Range {
  readonly binding: number;
  readonly dynamic: boolean;
}

/** Those of a bind group layout that take a dynamic offset, if they are known. */
type DynamicBindings = ReadonlySet<number> | undefined;

export class Resources {
  private readonly codes = new WeakMap<GPUShaderModule, string>();
  readonly stages = new WeakMap<GPUComputePipeline, Stage>();
  private readonly dynamicBindings = new WeakMap<GPUBindGroupLayout, DynamicBindings>();
  private readonly dynamicGroups = new WeakMap<GPUPipelineLayout, readonly DynamicBindings[]>();
  private readonly copyable = new WeakSet<GPUBuffer>();
  readonly entries = new WeakMap<GPUBindGroup, readonly Entry[]>();

  constructor(device: GPUDevice) {
    const note = <Key extends object, Value>(map: WeakMap<Key, Value>, key: Key, value: Value): Key => {
      map.set(key, value);
      return key;
    };
    const notePipeline = (
      pipeline: GPUComputePipeline,
      { layout, compute }: GPUComputePipelineDescriptor,
    ) => {
      const dynamic = layout === 'auto' ? undefined : this.dynamicGroups.get(layout);
      // Each call gives a new object.
      intercept(pipeline, 'getBindGroupLayout', (get, index) =>
        note(this.dynamicBindings, get(index), dynamic?.[index]),
      );
      const { module, entryPoint, constants } = compute;
      const code = this.codes.get(module);
      return code === undefined
        ? pipeline
        : note(this.stages, pipeline, { code, entryPoint, constants: { ...constants } });
    };
    intercept(device, 'createBuffer', (create, descriptor) => {
      const { usage } = descriptor;
      if (!(usage & (USAGE.uniform | USAGE.storage | USAGE.indirect))) return create(descriptor);
      const buffer = create(amended(descriptor, { usage: usage | USAGE.copySource }));
      this.copyable.add(buffer);
      // A program may pool its buffers by their usage.
      return Object.defineProperty(buffer, 'usage', { value: usage, configurable: true });
    });
    intercept(device, 'createShaderModule', (create, given) => note(this.codes, create(given), given.code));
    intercept(device, 'createComputePipeline', (create, given) => notePipeline(create(given), given));
    intercept(device, 'createComputePipelineAsync', async (create, given) => {
      const { module, entryPoint, constants } = given.compute;
      const descriptor = {
        layout: given.layout,
        compute: { module, entryPoint, constants: { ...constants } },
      };
      return notePipeline(await create(given), descriptor);
    });
    intercept(device, 'createBindGroupLayout', (create, given) => {
      const entries = [...given.entries];
      const dynamic = entries.flatMap(({ binding, buffer }) => (buffer?.hasDynamicOffset ? [binding] : []));
      return note(this.dynamicBindings, create(amended(given, { entries })), new Set(dynamic));
    });
    intercept(device, 'createPipelineLayout', (create, given) => {
      const bindGroupLayouts = [...given.bindGroupLayouts];
      const dynamic = bindGroupLayouts.map((layout) =>
        layout ? this.dynamicBindings.get(layout) : undefined,
      );
      return note(this.dynamicGroups, create(amended(given, { bindGroupLayouts })), dynamic);
    });
    intercept(device, 'createBindGroup', (create, given) => {
      const entries = [...given.entries];
      const buffers = entries.flatMap(({ binding, resource }): Entry[] => {
        const bound = 'mapAsync' in resource ? { buffer: resource } : resource;
        if (!('buffer' in bound)) return [];
        const { buffer, offset = 0, size = buffer.size - offset } = bound as GPUBufferBinding;
        return [
          { binding, buffer, offset, size, dynamic: !!this.dynamicBindings.get(given.layout)?.has(binding) },
        ];
      });
      return note(
        this.entries,
        create(amended(given, { entries })),
        buffers.sort((a, b) => a.binding - b.binding),
      );
    });
  }

  canCopy(buffer: GPUBuffer): boolean {
    return this.copyable.has(buffer) || (buffer.usage & USAGE.copySource) !== 0;
  }
}

/** Watches a GPUDevice, and copies the buffers of each compute dispatch before and after it. Uses no Node API. */
/// <reference types="@webgpu/types" />

/** GPUBufferUsage and GPUMapMode, which are not globals in every host. */
const USAGE = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
};
const MAP_READ = 0x1;

export interface Range {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

/** A bound range, with copies that can be mapped. */
export interface Bound extends Range {
  readonly group: number;
  readonly binding: number;
  readonly before: GPUBuffer;
  readonly after: GPUBuffer;
}

export interface Stage extends Pick<GPUProgrammableStage, 'entryPoint' | 'constants'> {
  readonly code: string;
}

export interface Recorded {
  readonly stage: Stage;
  readonly bound: readonly Bound[];
  /** The counts, or a copy of those of an indirect dispatch. */
  readonly workgroups: readonly number[] | GPUBuffer;
}

interface Entry extends Range {
  readonly binding: number;
  readonly dynamic: boolean;
}

interface SetGroup {
  readonly group: GPUBindGroup;
  readonly offsets: readonly number[];
}

/** Those of a bind group layout that take a dynamic offset, if they are known. */
type DynamicBindings = ReadonlySet<number> | undefined;

type Method = (...args: never[]) => unknown;

/** Replaces a method of one object with one that is handed the original. */
function intercept<T extends Record<K, Method>, K extends keyof T>(
  object: T,
  key: K,
  replace: (original: T[K], ...args: Parameters<T[K]>) => unknown,
): void {
  const original = object[key].bind(object) as T[K];
  const value = (...args: Parameters<T[K]>): unknown => replace(original, ...args);
  Object.defineProperty(object, key, { value, configurable: true, writable: true });
}

export async function contentsOf(copy: GPUBuffer): Promise<Uint8Array> {
  await copy.mapAsync(MAP_READ);
  const bytes = new Uint8Array(copy.getMappedRange().slice(0));
  copy.unmap();
  return bytes;
}

export class Recorder {
  /** Dispatches are recorded only while this is set. */
  active = true;
  /** In the order of their submission. */
  readonly submitted: Recorded[] = [];
  /** Why some dispatch could not be recorded. */
  readonly problems = new Set<string>();
  private readonly codes = new WeakMap<GPUShaderModule, string>();
  private readonly stages = new WeakMap<GPUComputePipeline, Stage>();
  private readonly dynamicBindings = new WeakMap<GPUBindGroupLayout, DynamicBindings>();
  private readonly dynamicGroups = new WeakMap<GPUPipelineLayout, readonly DynamicBindings[]>();
  private readonly copyable = new WeakSet<GPUBuffer>();
  private readonly entries = new WeakMap<GPUBindGroup, readonly Entry[]>();
  private readonly encoded = new WeakMap<GPUCommandBuffer, readonly Recorded[]>();

  constructor(
    private readonly device: GPUDevice,
    /** How many more bytes the copies may take. */
    public room: number,
  ) {
    this.watchResources();
    intercept(device, 'createCommandEncoder', (create, descriptor) => this.watchEncoder(create(descriptor)));
    intercept(device.queue, 'submit', (submit, given) => {
      const commands = [...given];
      submit(commands);
      for (const each of commands) this.submitted.push(...(this.encoded.get(each) ?? []));
    });
  }

  private watchResources(): void {
    const { device } = this;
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
      const buffer = create({ ...descriptor, usage: usage | USAGE.copySource });
      this.copyable.add(buffer);
      // A program may pool its buffers by their usage.
      return Object.defineProperty(buffer, 'usage', { value: usage, configurable: true });
    });
    intercept(device, 'createShaderModule', (create, given) => note(this.codes, create(given), given.code));
    intercept(device, 'createComputePipeline', (create, given) => notePipeline(create(given), given));
    intercept(device, 'createComputePipelineAsync', async (create, given) => {
      const descriptor = { ...given, compute: { ...given.compute } };
      return notePipeline(await create(given), descriptor);
    });
    intercept(device, 'createBindGroupLayout', (create, given) => {
      const entries = [...given.entries];
      const dynamic = entries.flatMap(({ binding, buffer }) => (buffer?.hasDynamicOffset ? [binding] : []));
      return note(this.dynamicBindings, create({ ...given, entries }), new Set(dynamic));
    });
    intercept(device, 'createPipelineLayout', (create, given) => {
      const bindGroupLayouts = [...given.bindGroupLayouts];
      const dynamic = bindGroupLayouts.map((layout) =>
        layout ? this.dynamicBindings.get(layout) : undefined,
      );
      return note(this.dynamicGroups, create({ ...given, bindGroupLayouts }), dynamic);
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
        create({ ...given, entries }),
        buffers.sort((a, b) => a.binding - b.binding),
      );
    });
  }

  private watchEncoder(encoder: GPUCommandEncoder): GPUCommandEncoder {
    const recorded: Recorded[] = [];
    intercept(encoder, 'beginComputePass', (begin, descriptor) =>
      this.active ? this.splitPass(encoder, () => begin(descriptor), recorded) : begin(descriptor),
    );
    intercept(encoder, 'finish', (finish, descriptor) => {
      const commands = finish(descriptor);
      this.encoded.set(commands, recorded);
      return commands;
    });
    return encoder;
  }

  /** Nothing can be copied inside a pass, so each dispatch gets a pass of its own. */
  private splitPass(encoder: GPUCommandEncoder, begin: () => GPUComputePassEncoder, recorded: Recorded[]) {
    const groups = new Map<number, SetGroup>();
    let pipeline: GPUComputePipeline;
    const dispatch = (
      counts: readonly number[] | Range,
      launch: (pass: GPUComputePassEncoder) => void,
    ): void =>
      this.record(encoder, pipeline, groups, counts, recorded, () => {
        const pass = begin();
        pass.setPipeline(pipeline);
        for (const [index, { group, offsets }] of groups) pass.setBindGroup(index, group, [...offsets]);
        launch(pass);
        pass.end();
      });
    const ignore = (): void => {};
    return {
      setPipeline(given: GPUComputePipeline): void {
        pipeline = given;
      },
      setBindGroup(
        index: number,
        group: GPUBindGroup | null,
        offsets: Iterable<number> = [],
        start = 0,
        length = Infinity,
      ): void {
        if (group) groups.set(index, { group, offsets: [...offsets].slice(start, start + length) });
        else groups.delete(index);
      },
      dispatchWorkgroups: (x: number, y = 1, z = 1): void =>
        dispatch([x, y, z].map(Math.trunc), (pass) => pass.dispatchWorkgroups(x, y, z)),
      dispatchWorkgroupsIndirect: (buffer: GPUBuffer, offset: number): void =>
        dispatch({ buffer, offset, size: 12 }, (pass) => pass.dispatchWorkgroupsIndirect(buffer, offset)),
      end: ignore,
      pushDebugGroup: ignore,
      popDebugGroup: ignore,
      insertDebugMarker: ignore,
    };
  }

  private rangesIn(groups: ReadonlyMap<number, SetGroup>): Omit<Bound, 'before' | 'after'>[] {
    return [...groups].flatMap(([index, { group, offsets }]) => {
      const moves = [...offsets];
      return (this.entries.get(group) ?? []).map(({ dynamic, offset, ...entry }) => ({
        ...entry,
        group: index,
        offset: offset + (dynamic ? moves.shift()! : 0),
      }));
    });
  }

  private record(
    encoder: GPUCommandEncoder,
    pipeline: GPUComputePipeline,
    groups: ReadonlyMap<number, SetGroup>,
    counts: readonly number[] | Range,
    recorded: Recorded[],
    run: () => void,
  ): void {
    const stage = this.stages.get(pipeline);
    const ranges = this.rangesIn(groups);
    const bytes = 2 * ranges.reduce((sum, { size }) => sum + size, 0);
    const copyable = [...ranges, ...('buffer' in counts ? [counts] : [])].every(
      ({ buffer }) => this.copyable.has(buffer) || buffer.usage & USAGE.copySource,
    );
    const placed = [...groups.values()].every(
      ({ group, offsets }) =>
        offsets.length === (this.entries.get(group) ?? []).filter(({ dynamic }) => dynamic).length,
    );
    if (!stage || !copyable || !placed || bytes > this.room) {
      this.problems.add(
        stage && copyable && placed
          ? 'its buffers are past the limit of the capture; save more often, or raise maxBytes'
          : 'its shader, layouts or buffers were created before capture() was called',
      );
      run();
      return;
    }
    this.room -= bytes;
    const copy = ({ buffer, offset, size: wanted }: Range): GPUBuffer => {
      const size = wanted & ~3;
      const target = this.device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
      encoder.copyBufferToBuffer(buffer, offset, target, 0, size);
      return target;
    };
    const workgroups = 'buffer' in counts ? copy(counts) : counts;
    const before = ranges.map(copy);
    run();
    recorded.push({
      stage,
      workgroups,
      bound: ranges.map((range, i) => ({ ...range, before: before[i]!, after: copy(range) })),
    });
  }
}

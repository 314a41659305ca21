/** Watches a GPUDevice, and copies the buffers of each compute dispatch before and after it. Uses no Node API. */
/// <reference types="@webgpu/types" />

import { intercept } from './intercept.ts';
import { type Range, Resources, type Stage, USAGE } from './resources.ts';

/** Of GPUMapMode. */
const MAP_READ = 0x1;

/** A bound range, with copies that can be mapped. */
export interface Bound extends Range {
  readonly group: number;
  readonly binding: number;
  readonly before: GPUBuffer;
  readonly after: GPUBuffer;
}

export interface Recorded {
  readonly stage: Stage;
  readonly bound: readonly Bound[];
  /** The counts, or a copy of those of an indirect dispatch. */
  readonly workgroups: readonly number[] | GPUBuffer;
}

interface SetGroup {
  readonly group: GPUBindGroup;
  readonly offsets: readonly number[];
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
  private readonly resources: Resources;
  private readonly encoded = new WeakMap<GPUCommandBuffer, readonly Recorded[]>();

  constructor(
    private readonly device: GPUDevice,
    /** How many more bytes the copies may take. */
    public room: number,
  ) {
    this.resources = new Resources(device);
    intercept(device, 'createCommandEncoder', (create, descriptor) => this.watchEncoder(create(descriptor)));
    intercept(device.queue, 'submit', (submit, given) => {
      const commands = [...given];
      submit(commands);
      for (const each of commands) this.submitted.push(...(this.encoded.get(each) ?? []));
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
      return (this.resources.entries.get(group) ?? []).map(({ dynamic, offset, ...entry }) => ({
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
    const stage = this.resources.stages.get(pipeline);
    const ranges = this.rangesIn(groups);
    const bytes = 2 * ranges.reduce((sum, { size }) => sum + size, 0);
    const copyable = [...ranges, ...('buffer' in counts ? [counts] : [])].every(({ buffer }) =>
      this.resources.canCopy(buffer),
    );
    const placed = [...groups.values()].every(
      ({ group, offsets }) =>
        offsets.length === (this.resources.entries.get(group) ?? []).filter(({ dynamic }) => dynamic).length,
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

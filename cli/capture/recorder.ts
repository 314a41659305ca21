/** Watches a GPUDevice, and copies the buffers of each compute dispatch before and after it. Uses no Node API. */
/// <reference types="@webgpu/types" />

import { intercept } from './intercept.ts';
import { type Range, Resources, type Stage, USAGE } from './resources.ts';
import { type Launch, splitPass } from './split-pass.ts';

interface Slot extends Range {
  readonly group: number;
  readonly binding: number;
}

/** A bound range, with copies that can be mapped. */
export interface Bound extends Slot {
  readonly before: GPUBuffer;
  readonly after: GPUBuffer;
  /** How often the program had copied from the buffer by then. */
  readonly readouts: number;
}

export interface Recorded {
  readonly stage: Stage;
  readonly bound: readonly Bound[];
  /** The counts, or a copy of those of an indirect dispatch. */
  readonly workgroups: readonly number[] | GPUBuffer;
  /** Cleared by the same commands. An error scope would tell too, but would take the program's errors from it. */
  readonly receipt: GPUBuffer;
}

/** What is to be noted when an encoder's commands are submitted. */
type Step = () => void;

/** Those of every recorder, since a device may have several. */
const copies = new WeakSet<object>();

export class Recorder {
  /** Dispatches are recorded only while this is set. */
  active = true;
  /** In the order of their submission. */
  readonly submitted: Recorded[] = [];
  /** Why some dispatch could not be recorded. */
  readonly problems = new Set<string>();
  private readonly resources: Resources;
  private readonly encoded = new WeakMap<GPUCommandBuffer, Step[]>();
  private readonly readouts = new WeakMap<GPUBuffer, number>();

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
      // Commands run only once, however often they are submitted.
      for (const each of commands) for (const step of this.encoded.get(each)?.splice(0) ?? []) step();
    });
  }

  private watchEncoder(encoder: GPUCommandEncoder): GPUCommandEncoder {
    const steps: Step[] = [];
    const noteReadout = (buffer: GPUBuffer): void => {
      steps.push(() => this.readouts.set(buffer, (this.readouts.get(buffer) ?? 0) + 1));
    };
    intercept(encoder, 'beginComputePass', (begin, descriptor) =>
      this.active
        ? splitPass(
            () => begin(descriptor),
            (launch) => this.record(encoder, launch, steps),
          )
        : begin(descriptor),
    );
    intercept(encoder, 'copyBufferToBuffer', (copy, ...args) => {
      copy(...args);
      if (!copies.has(args[2])) noteReadout(args[0]);
    });
    intercept(encoder, 'copyBufferToTexture', (copy, ...args) => {
      copy(...args);
      noteReadout(args[0].buffer);
    });
    intercept(encoder, 'finish', (finish, descriptor) => {
      const commands = finish(descriptor);
      this.encoded.set(commands, steps);
      return commands;
    });
    return encoder;
  }

  private slotsIn(groups: Launch['groups']): Slot[] {
    return [...groups].flatMap(([index, { group, offsets }]) => {
      const moves = [...offsets];
      return (this.resources.entries.get(group) ?? []).map(({ dynamic, offset, ...entry }) => ({
        ...entry,
        group: index,
        offset: offset + (dynamic ? moves.shift()! : 0),
      }));
    });
  }

  private readable(size: number): GPUBuffer {
    return this.device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
  }

  /** A uniform of f16 may end within a word. If its buffer does too, nothing can have written that word. */
  private copyOf(encoder: GPUCommandEncoder, { buffer, offset, size }: Range): GPUBuffer {
    const target = this.readable(4 * Math.ceil(size / 4));
    copies.add(target);
    const whole = 4 * Math.floor(Math.max(0, buffer.size - offset) / 4);
    encoder.copyBufferToBuffer(buffer, offset, target, 0, Math.min(target.size, whole));
    return target;
  }

  private receiptIn(encoder: GPUCommandEncoder): GPUBuffer {
    const receipt = this.readable(4);
    // To map it at creation would throw once a browser has lost its GPU process.
    this.device.queue.writeBuffer(receipt, 0, Uint32Array.of(1));
    encoder.clearBuffer(receipt);
    return receipt;
  }

  private record(encoder: GPUCommandEncoder, { pipeline, groups, counts, run }: Launch, steps: Step[]): void {
    const stage = this.resources.stages.get(pipeline);
    const slots = this.slotsIn(groups);
    const bytes = 2 * slots.reduce((sum, { size }) => sum + size, 0);
    const copyable = [...slots, ...('buffer' in counts ? [counts] : [])].every(({ buffer }) =>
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
    const copy = (range: Range): GPUBuffer => this.copyOf(encoder, range);
    const workgroups = 'buffer' in counts ? copy(counts) : counts;
    const before = slots.map(copy);
    run();
    const after = slots.map(copy);
    const receipt = this.receiptIn(encoder);
    steps.push(() => {
      const bound = slots.map((slot, i) => ({
        ...slot,
        before: before[i]!,
        after: after[i]!,
        readouts: this.readouts.get(slot.buffer) ?? 0,
      }));
      this.submitted.push({ stage, workgroups, bound, receipt });
    });
  }
}

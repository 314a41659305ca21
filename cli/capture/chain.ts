/** Which buffer of a case stands for each range that a recorded dispatch binds. Uses no Node API. */
import { areUint8ArraysEqual } from 'uint8array-extras';
import type { CaseBuffer } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { MAX_CASE_BYTES } from '../../harness/results/case-file.ts';
import { type Bound, contentsOf } from './recorder.ts';

/** A range of this size is not stored again for each tile, though that is told by its changes alone. */
const LARGE_BYTES = 2 ** 16;

/** What a kernel may do with one of its variables. */
export interface Use {
  readonly variable: string;
  readonly bound: Bound;
  readonly reads: boolean;
  readonly writes: boolean;
}

/** A use, with the contents on the device before it, and after it if it writes. */
interface Step extends Use {
  readonly before: Uint8Array;
  readonly after?: Uint8Array;
}

/** A buffer of the case, and what the device left in it last. */
interface Link extends Pick<Bound, 'buffer' | 'offset'>, Pick<CaseBuffer, 'name' | 'bytes'> {
  latest: Uint8Array;
  /** The buffer's `readouts` when a dispatch last wrote to this link. */
  writtenAt?: number;
  /** That dispatch changed nothing, so its result could be anywhere. */
  isHidden?: boolean;
}

/** Whether a dispatch is seen to fill a part of its own, as for a tile. A store of the same value cannot be seen. */
function keepsApart({ bytes, latest, isHidden }: Link, after: Uint8Array): boolean {
  if (bytes.length < LARGE_BYTES || isHidden || areUint8ArraysEqual(latest, after)) return false;
  const [first, last, next] = [bytes, latest, after].map(({ buffer }) => new Uint32Array(buffer));
  return last!.every((word, i) => word === first![i] || word === next![i]);
}

/** Only a buffer's last contents are judged, so a result may be written over only by a further step on it. */
function wouldLoseResult(link: Link, { bound, reads, after }: Step): boolean {
  if (!after || link.writtenAt === undefined) return false;
  return (!reads || bound.readouts > link.writtenAt) && !keepsApart(link, after);
}

async function stepOf(use: Use): Promise<Step> {
  const [before, after] = await Promise.all([
    contentsOf(use.bound.before),
    use.writes ? contentsOf(use.bound.after) : undefined,
  ]);
  return { ...use, before, after };
}

/**
 * A range stays one buffer of the case while only recorded dispatches change it. After a write, a copy or a
 * draw, or when it is used again for another result, it starts as a new buffer with the contents that the device then had.
 */
export class Chain {
  readonly buffers: CaseBuffer[] = [];
  private readonly links: Link[] = [];
  private room = MAX_CASE_BYTES;

  /** The name of the buffer for each use of the next dispatch. If it throws, the chain is as it was. */
  async add(uses: readonly Use[]): Promise<string[]> {
    const steps = await Promise.all(uses.map(stepOf));
    const fresh = steps.filter((step) => !this.linkFor(step));
    if (fresh.reduce((sum, { before }) => sum + before.length, 0) > this.room)
      throw new InputError(`its buffers are past a case's limit of ${MAX_CASE_BYTES} bytes; save more often`);
    return steps.map((step) => {
      const link = this.linkFor(step) ?? this.start(step);
      if (step.after) {
        link.isHidden = areUint8ArraysEqual(step.before, step.after);
        link.latest = step.after;
        link.writtenAt = step.bound.readouts;
      }
      return link.name;
    });
  }

  private linkFor(step: Step): Link | undefined {
    const { buffer, offset } = step.bound;
    const link = this.links.findLast(
      (each) =>
        each.buffer === buffer && each.offset === offset && areUint8ArraysEqual(each.latest, step.before),
    );
    return link && !wouldLoseResult(link, step) ? link : undefined;
  }

  private start({ variable, bound: { buffer, offset }, before: bytes }: Step): Link {
    const taken = new Set(this.links.map(({ name }) => name));
    let name = variable;
    for (let n = 2; taken.has(name); n++) name = `${variable}_${n}`;
    this.room -= bytes.length;
    this.buffers.push({ name, bytes });
    this.links.push({ buffer, offset, name, bytes, latest: bytes });
    return this.links.at(-1)!;
  }
}

/** Which buffer of a case stands for each range that a recorded dispatch binds. Uses no Node API. */
import { areUint8ArraysEqual } from 'uint8array-extras';
import { type CaseBuffer, MAX_CASE_BYTES } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { contentsOf } from './copies.ts';
import type { Bound } from './recorder.ts';

/** Of ranges that are stored again so that no result is lost. Tiles of a large output would soon fill a case. */
const MOST_REPEATED_BYTES = 64 * 2 ** 20;

/** What a kernel may do with one of its variables. */
export interface Use {
  readonly variable: string;
  readonly bound: Bound;
  readonly reads: boolean;
  readonly writes: boolean;
}

/** A buffer of the case, and what the device left in it last. */
interface Link extends Pick<Bound, 'buffer' | 'offset'> {
  readonly name: string;
  latest: Uint8Array;
  /** The buffer's `readouts` when a dispatch last wrote to this link. */
  writtenAt?: number;
}

/** Only a buffer's last contents are judged, so a result may be written over only by a further step on it. */
function wouldLoseResult({ writtenAt }: Link, { bound, reads, writes }: Use): boolean {
  return writes && writtenAt !== undefined && (!reads || bound.readouts > writtenAt);
}

/**
 * A range stays one buffer of the case while only recorded dispatches change it. After a write, a copy or a
 * draw, or when it is used again for another result, it starts as a new buffer with the contents that the device then had.
 */
export class Chain {
  readonly buffers: CaseBuffer[] = [];
  /** The buffers in which a result may be written over, for lack of room. */
  readonly crowded = new Set<string>();
  private readonly links: Link[] = [];
  private room = MAX_CASE_BYTES;
  private repeated = 0;

  /** The name of the buffer for each use of the next dispatch. If it throws, the chain is as it was. */
  add(uses: readonly Use[]): string[] {
    const contents = uses.map(({ bound }) => contentsOf(bound.before));
    const fresh = contents.filter((bytes, i) => !this.linkOf(uses[i]!.bound, bytes));
    let spare = this.room - fresh.reduce((sum, { length }) => sum + length, 0);
    if (spare < 0)
      throw new InputError(`its buffers are past a case's limit of ${MAX_CASE_BYTES} bytes; save more often`);
    const names: string[] = [];
    for (const [i, use] of uses.entries()) {
      const bytes = contents[i]!;
      let link = this.linkOf(use.bound, bytes) ?? this.start(use, bytes);
      if (wouldLoseResult(link, use)) {
        if (bytes.length > Math.min(spare, MOST_REPEATED_BYTES - this.repeated)) this.crowded.add(link.name);
        else {
          spare -= bytes.length;
          this.repeated += bytes.length;
          link = this.start(use, bytes);
        }
      }
      if (use.writes) {
        link.latest = contentsOf(use.bound.after);
        link.writtenAt = use.bound.readouts;
      }
      names.push(link.name);
    }
    return names;
  }

  private linkOf({ buffer, offset }: Bound, bytes: Uint8Array): Link | undefined {
    return this.links.findLast(
      (each) => each.buffer === buffer && each.offset === offset && areUint8ArraysEqual(each.latest, bytes),
    );
  }

  private start({ variable, bound: { buffer, offset } }: Use, bytes: Uint8Array): Link {
    const taken = new Set(this.links.map(({ name }) => name));
    let name = variable;
    for (let n = 2; taken.has(name); n++) name = `${variable}_${n}`;
    this.room -= bytes.length;
    this.buffers.push({ name, bytes });
    this.links.push({ buffer, offset, name, latest: bytes });
    return this.links.at(-1)!;
  }
}

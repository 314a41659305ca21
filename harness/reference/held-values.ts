/** The values of one buffer that its tolerance applies to, as wanted and as a backend gave them. */
import type { CaseBuffer, PreparedCase } from '../kernel/case.ts';
import { viewOf } from '../kernel/values.ts';
import { arbitraryIn, isAccumulated } from './arbitrary.ts';
import { packedFloatOf } from './held.ts';
import { isFloatKind, type Kind, kindOf, readBits, readKind, sizeOfKind } from './machine/scalars.ts';
import { CAUSES } from './machine/sites.ts';
import type { Prediction } from './predict.ts';

/** Visits each value that the tolerance applies to. The channels of a packed pixel share its slot. */
export type Values = (visit: (slot: number, kind: Kind, wanted: number, got: number) => void) => void;

export const isPacked = ({ image }: CaseBuffer): boolean => image?.format === 'rgba8unorm';

interface BufferValues {
  readonly wanted: DataView;
  readonly actual: DataView;
  readonly held: Values;
  /** Those that the tolerance would apply to, were the nominal result more than one of many. */
  readonly exempt: Values;
}

export function valuesOf(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  allocations: readonly Uint8Array[],
): BufferValues {
  const buffer = subject.buffers[index]!;
  const allocation = prediction.allocations[index]!;
  const { written, shift } = allocation;
  const wanted = buffer.expect ? viewOf(buffer.expect) : allocation.view;
  const actual = viewOf(allocations[index]!);
  const packed = isPacked(buffer);
  const float = packedFloatOf(buffer, allocation);
  const stated = buffer.tolerance !== undefined;
  const usual = written.find(Boolean) ?? kindOf(stated ? 'u32' : 'f32');
  // Where bounds were rationed, `compare` cannot tell that a slot must stay as it is.
  const isStrayWrite = (slot: number): boolean =>
    allocation.originAt(slot)?.cause === CAUSES.unbounded &&
    (slot << shift) % sizeOfKind(usual) === 0 &&
    readBits(wanted, slot << shift, usual) !== readBits(actual, slot << shift, usual);
  const holdsAll = stated && buffer.expect !== undefined;
  const arbitraryAt = arbitraryIn(subject, prediction, index);
  const isExempt = (slot: number): boolean => {
    const origin = holdsAll ? undefined : arbitraryAt(slot);
    // Floats in atomics get a tolerance in order to be summed in any order.
    return !!origin && !(float && isAccumulated(subject, prediction, index, slot, origin));
  };
  const those =
    (exempt: boolean): Values =>
    (visit) => {
      for (let slot = 0; slot < written.length; slot++) {
        const stored = written[slot] || (isStrayWrite(slot) ? usual : 0);
        if (stored === 0 || !(stated || isFloatKind(stored)) || isExempt(slot) !== exempt) continue;
        const kind = float || stored;
        const end = (slot << shift) + sizeOfKind(stored);
        for (let offset = slot << shift; offset < end; offset += sizeOfKind(kind)) {
          const want = readKind(wanted, offset, kind) as number;
          if (!Number.isFinite(want) && !holdsAll && !exempt) continue;
          if (!packed) visit(offset >> shift, kind, want, readKind(actual, offset, kind) as number);
          else
            for (let at = offset; at < end; at++) visit(slot, kind, wanted.getUint8(at), actual.getUint8(at));
        }
      }
    };
  return { wanted, actual, held: those(false), exempt: those(true) };
}

/** The reference's judgement of a case, as a short list of conditions that a reproducer can test. */
import type { Trial } from '../../harness/engine/trial.ts';
import type { CaseBuffer, Language } from '../../harness/kernel/case.ts';
import { times } from '../../harness/kernel/times.ts';
import { viewOf } from '../../harness/kernel/values.ts';
import {
  type Datum,
  describeDatum,
  highOf,
  isUndetermined,
  lowOf,
  possibleValues,
  range,
} from '../../harness/reference/datum.ts';
import { unitAt } from '../../harness/reference/errors.ts';
import { packedFloatOf } from '../../harness/reference/held.ts';
import { isPacked } from '../../harness/reference/held-values.ts';
import type { Allocation } from '../../harness/reference/machine/allocation.ts';
import { type Kind, nameOfKind, readKind, sizeOfKind } from '../../harness/reference/machine/scalars.ts';
import { expectStands, nameOfBytes, nameOfValue } from '../../harness/reference/place.ts';
import type { Result } from '../../harness/results/schema.ts';

/** Besides the values that were wrong. */
const MOST_OTHER_CHECKS = 16;

export interface Check {
  readonly name: string;
  readonly buffer: number;
  readonly offset: number;
  readonly type: string;
  /** For people. */
  readonly allowed: string;
  /** The value must lie in one of these, ends included. Ends that are NaN allow any NaN. */
  readonly ranges: readonly (readonly [low: number, high: number])[];
}

/** One buffer of the case, and what the reference leaves in it. */
interface Predicted {
  readonly index: number;
  readonly buffer: CaseBuffer;
  readonly allocation: Allocation;
  /** The buffer's `expect`, or else the nominal result. */
  readonly wanted: DataView;
}

type Bounds = Pick<Check, 'allowed' | 'ranges'>;

function boundsOf(allowed: Datum, kind: Kind): Bounds | undefined {
  if (isUndetermined(allowed)) return undefined;
  const values = possibleValues(allowed)?.map((value) => [Number(value), Number(value)] as const);
  return {
    allowed: describeDatum(allowed, nameOfKind(kind)),
    ranges: values ?? [[lowOf(allowed), highOf(allowed)]],
  };
}

/** To the reference an infinity or a NaN is no bound, but an `expect` may ask for just that. */
function around(value: number, slack: number, kind: Kind): Bounds | undefined {
  return Number.isFinite(value)
    ? boundsOf(slack > 0 ? range(value, value - slack, value + slack) : value, kind)
    : { allowed: String(value), ranges: [[value, value]] };
}

/** A tolerance makes `expect` approximate. */
function allowedBySpec(
  { buffer, allocation, wanted }: Predicted,
  offset: number,
  kind: Kind,
): Bounds | undefined {
  const allowed = allocation.get(offset, kind);
  const expected = buffer.expect && !buffer.tolerance && expectStands(allowed, wanted, offset, kind);
  return expected ? around(readKind(wanted, offset, kind) as number, 0, kind) : boundsOf(allowed, kind);
}

/** A tolerance that is about the buffer as a whole says nothing of one value, nor one about channels of their word. */
function allowedByTolerance({ buffer, wanted }: Predicted, offset: number, kind: Kind): Bounds | undefined {
  const { abs = 0, rel = 0, ulp = 0, nmse, outliers } = buffer.tolerance ?? {};
  if (!buffer.tolerance || nmse !== undefined || outliers || isPacked(buffer)) return undefined;
  const value = readKind(wanted, offset, kind) as number;
  return around(value, Math.max(abs, rel * Math.abs(value), ulp * unitAt(value, kind)), kind);
}

function valueCheck(
  { index, buffer, allocation }: Predicted,
  offset: number,
  kind: Kind,
  bounds?: Bounds,
): Check[] {
  const name = nameOfValue(buffer, allocation.type, offset, kind);
  return bounds ? [{ name, buffer: index, offset, type: nameOfKind(kind), ...bounds }] : [];
}

/** A word that drifted may hold two halves. */
function wrongChecks(predicted: Predicted, start: number, stored: Kind, { status }: Result): Check[] {
  if (status !== 'drift')
    return valueCheck(predicted, start, stored, allowedBySpec(predicted, start, stored));
  const kind = packedFloatOf(predicted.buffer, predicted.allocation) || stored;
  const offsets = times(sizeOfKind(stored) / sizeOfKind(kind), (i) => start + i * sizeOfKind(kind));
  return offsets.flatMap((offset) =>
    valueCheck(predicted, offset, kind, allowedByTolerance(predicted, offset, kind)),
  );
}

/** Bytes that the kernel does not write must keep their bits. */
function damageChecks(predicted: Predicted, offset: number, wrong: ReadonlySet<string>): Check[] {
  const { index, buffer, allocation, wanted } = predicted;
  const size = Math.min(1 << allocation.shift, buffer.bytes.length - offset);
  if (!wrong.has(nameOfBytes(buffer, allocation.type, offset, size))) return [];
  return Array.from({ length: size }, (_, i) => {
    const byte = wanted.getUint8(offset + i);
    return {
      name: `${buffer.name}, byte ${offset + i}`,
      buffer: index,
      offset: offset + i,
      type: 'u8',
      allowed: `${byte} (the kernel does not write it)`,
      ranges: [[byte, byte]],
    };
  });
}

/** `telling`: checks of the values that `result` found wrong. `others`: of a few more that the reference bounds. */
export function checksOf(
  { subject, prediction }: Trial,
  result: Result,
  language: Language,
): { telling: Check[]; others: Check[] } {
  const wrong = new Set(result.differences?.map(({ name }) => name));
  const telling: Check[] = [];
  const others: Check[] = [];
  prediction(language === 'spirv' ? 'wgsl' : language).allocations.forEach((allocation, index) => {
    const buffer = subject.buffers[index]!;
    const predicted = { index, buffer, allocation, wanted: viewOf(buffer.expect ?? allocation.bytes) };
    for (let offset = 0, size = 0; offset < buffer.bytes.length; offset += size) {
      const kind = allocation.written[offset >> allocation.shift]!;
      size = kind === 0 ? 1 << allocation.shift : sizeOfKind(kind);
      if (kind === 0) telling.push(...damageChecks(predicted, offset, wrong));
      else if (wrong.has(nameOfValue(buffer, allocation.type, offset, kind)))
        telling.push(...wrongChecks(predicted, offset, kind, result));
      else if (others.length < MOST_OTHER_CHECKS && !isUndetermined(allocation.get(offset, kind)))
        others.push(...valueCheck(predicted, offset, kind, allowedBySpec(predicted, offset, kind)));
    }
  });
  return { telling, others };
}

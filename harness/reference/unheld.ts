/** What a tolerance lets pass without judging it, so that a clean table of errors hides nothing. */
import { boundRange, type CaseBuffer, type PreparedCase, type Tolerance } from '../kernel/case.ts';
import { structLayout } from '../kernel/layout.ts';
import { isMixed } from '../kernel/types.ts';
import { plural } from '../results/exit-code.ts';
import { arbitraryIn } from './arbitrary.ts';
import { defaultTolerance, relativeFor } from './default-tolerance.ts';
import { formatStored } from './describe.ts';
import { Errors, isNear, type Miss } from './errors.ts';
import { hasTolerance, isRunWhole } from './held.ts';
import { type Values, valuesOf } from './held-values.ts';
import type { Allocation } from './machine/allocation.ts';
import { isFloatKind } from './machine/scalars.ts';
import { CAUSES } from './machine/sites.ts';
import { nameOfValue } from './place.ts';
import type { Prediction } from './predict.ts';

/** A name, and a range of slots. */
type Output = readonly [name: string, first: number, end: number];

/** A list often shares a struct with its counter. */
function listsIn(buffer: CaseBuffer, { type, shift }: Allocation): Output[] {
  if (type?.kind !== 'struct') return [];
  const { offset, size } = boundRange(buffer);
  const { offsets } = structLayout(type);
  return type.members.flatMap(({ name, type }, i): Output[] => {
    const [first, end] = [offsets[i]!, offsets[i + 1] ?? size].map((at) => (offset + at) >> shift);
    return type.kind === 'array' ? [[`${buffer.name}.${name}`, first!, end!]] : [];
  });
}

/** A buffer, or the arrays of its struct, if they are written and a backend could write anything at all in their place. */
export function uncheckedOutputs(subject: PreparedCase, prediction: Prediction, index: number): string[] {
  const buffer = subject.buffers[index]!;
  const allocation = prediction.allocations[index]!;
  const { written } = allocation;
  // Of a kernel that the reference does not run, it is not known which buffers are written.
  if (buffer.expect || !isRunWhole(subject)) return [];
  const isUnchecked = ([, first, end]: Output): boolean => {
    const kinds = written.subarray(first, end);
    if (!kinds.some(Boolean) || kinds.some((kind, i) => kind !== 0 && !allocation.originAt(first + i)))
      return false;
    let isHeld = false;
    if (hasTolerance(subject, buffer))
      valuesOf(subject, prediction, index, prediction.nominal).held((slot) => {
        isHeld ||= slot >= first && slot < end;
      });
    return !isHeld;
  };
  if (isUnchecked([buffer.name, 0, written.length])) return [buffer.name];
  return listsIn(buffer, allocation)
    .filter(isUnchecked)
    .map(([name]) => name);
}

/** The integers that differ by no more than a tolerance allows, of those that rest on it. */
function looseIntegers(values: Values, tolerance: Tolerance, restsOnIt: (slot: number) => boolean): Errors {
  const errors = new Errors({});
  const isOfWhole = tolerance.nmse !== undefined || !!tolerance.outliers;
  values((slot, kind, want, got) => {
    if (isFloatKind(kind) || want === got || !restsOnIt(slot)) return;
    if (isOfWhole || isNear(tolerance, kind, want, got)) errors.add(slot, kind, want, got, 0);
  });
  return errors;
}

/** Rounding seldom moves a value by this share of both its size and the mean. */
const FAR = 0.05;

/** The errors of the exempt values that are far off, in the slots that count. */
function farOff(held: Values, exempt: Values, counts: (slot: number) => boolean): Errors {
  const { allowance } = defaultTolerance((visit) => {
    for (const values of [held, exempt])
      values((_, kind, want) => Number.isFinite(want) && visit(kind, want));
  });
  const errors = new Errors({});
  exempt((slot, kind, want, got) => {
    if (!Number.isFinite(got - want) || !counts(slot)) return;
    if (Math.abs(got - want) > (FAR * allowance(kind, want, false)) / relativeFor(kind))
      errors.add(slot, kind, want, got, 0);
  });
  return errors;
}

/**
 * Notes on the values that miss a stated tolerance but are exempt from it, on floats that should be finite, and on
 * integers that share a tolerance with floats.
 */
export function unheldNotes(
  subject: PreparedCase,
  prediction: Prediction,
  allocations: readonly Uint8Array[],
): string[] {
  return subject.buffers.flatMap((buffer, index): string[] => {
    const { name, tolerance } = buffer;
    if (!hasTolerance(subject, buffer)) return [];
    const { type, shift } = prediction.allocations[index]!;
    const { wanted, actual, held, exempt } = valuesOf(subject, prediction, index, allocations);
    const example = ({ slot, kind }: Miss): string => {
      const [got, want] = [actual, wanted].map((each) => formatStored(each, slot << shift, kind));
      return `${nameOfValue(buffer, type, slot << shift, kind)} is ${got}, not ${want}`;
    };
    const errors = new Errors(tolerance ?? { abs: Number.MAX_VALUE });
    const unbounded = new Errors({});
    const originOf = arbitraryIn(subject, prediction, index);
    // Where a kernel that the reference does not run wrote, nothing but `expect` says what is wanted.
    const isUnknown = (slot: number): boolean => !buffer.expect && originOf(slot)?.cause === CAUSES.native;
    for (const values of tolerance ? [exempt] : [held, exempt])
      values((slot, kind, want, got) => {
        if (!tolerance || !isUnknown(slot))
          (Number.isFinite(want) ? errors : unbounded).add(slot, kind, want, got, 0);
      });
    const restsOnIt = (slot: number): boolean =>
      !!buffer.expect || !!prediction.allocations[index]!.originAt(slot);
    const loose = tolerance && type && isMixed(type) ? looseIntegers(held, tolerance, restsOnIt) : undefined;
    const notes = loose?.worst[0]
      ? [
          `the tolerance of ${name} also covers integers, and ${loose.outside} of them ${loose.outside === 1 ? 'is' : 'are'} off: ${example(loose.worst[0])}`,
        ]
      : [];
    if (!unbounded.met && !buffer.expect)
      notes.push(
        `the nominal result of ${name} is not finite in ${plural(unbounded.outside, 'value')} where this differs: ${example(unbounded.worst[0]!)}`,
      );
    if (!tolerance && !buffer.expect && prediction.causes.some(({ cause }) => cause === CAUSES.notFinite)) {
      const far = farOff(held, exempt, (slot) => originOf(slot)!.cause === CAUSES.notFinite);
      if (!far.met)
        notes.push(
          `${name} is far from the nominal result in ${plural(far.outside, 'value')} that an infinity or a NaN leaves unchecked: ${example(far.worst[0]!)}`,
        );
    }
    if (errors.met) return notes;
    const worst = errors.worst[0]!;
    if (!tolerance)
      return [...notes, `${name} is not finite in ${plural(errors.outside, 'value')}: ${example(worst)}`];
    const { cause } = originOf(worst.slot)!;
    return [
      ...notes,
      `${name} misses its tolerance in values that are not held to it, as they depend on ${cause}: ${example(worst)}`,
    ];
  });
}

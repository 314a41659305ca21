/** What a user's own version of a kernel is not held to: scratch buffers, and padding. */
import { bufferIndex, bufferName, type NativeVersion, type PreparedCase } from '../kernel/case.ts';
import { PADDING_CHANGED } from '../reference/describe.ts';
import { Allocation } from '../reference/machine/allocation.ts';
import { isBound, stepsTo } from '../reference/place.ts';
import type { Prediction } from '../reference/predict.ts';
import { isWritable } from '../reference/sensitivity.ts';
import { withNote } from '../results/status.ts';
import { nativeVersionFor, runsHandWrittenC } from './job.ts';
import type { Backend, DeviceInfo } from './protocol.ts';
import type { Trial } from './trial.ts';
import type { Verdict } from './verdict.ts';

/** The variables that a version is given. */
function variablesOf(version: NativeVersion): string[] {
  return version.arguments.flatMap((each) => ('buffer' in each ? [each.buffer] : []));
}

function usesBuffer(subject: PreparedCase, step: PreparedCase['dispatches'][number], index: number): boolean {
  const variables =
    step.compiled?.resources.map(({ symbol }) => symbol.name) ?? step.native!.flatMap(variablesOf);
  return variables.some((name) => bufferName(step, name) === subject.buffers[index]!.name);
}

/**
 * The buffers that a backend lacks and can do without: they pass from one dispatch to another, and have no `expect`.
 * One that lacks every output is excused none.
 */
export function scratchFor({ subject, prediction }: Trial, { lacks }: Backend): string[] {
  if (!lacks?.length || subject.dispatches.length < 2) return [];
  const outputs = [...subject.buffers.entries()].filter(([i]) =>
    prediction().allocations[i]!.written.some(Boolean),
  );
  if (outputs.every(([, { name }]) => lacks.includes(name))) return [];
  return outputs
    .filter(([, { name, expect }]) => lacks.includes(name) && !expect)
    .filter(([i]) => subject.dispatches.filter((step) => usesBuffer(subject, step, i)).length > 1)
    .map(([, { name }]) => name);
}

/** A trial in which nothing writes to the buffers of these names, so that none of their values counts. */
export function withoutBuffers(trial: Trial, names: readonly string[]): Trial {
  const { buffers } = trial.subject;
  const isLeftOut = (index: number): boolean => names.includes(buffers[index]!.name);
  const prediction: Trial['prediction'] = (language) => {
    const whole = trial.prediction(language);
    const allocations = whole.allocations.map((allocation, i) =>
      isLeftOut(i) ? new Allocation(buffers[i]!.bytes, allocation.shift) : allocation,
    );
    return { ...whole, allocations, nominal: allocations.map(({ bytes }) => bytes) };
  };
  return { ...trial, prediction };
}

/** The buffers of the versions on this device that have `writesPadding`. */
function paddedBuffers(subject: PreparedCase, info: DeviceInfo): number[] {
  return subject.dispatches.flatMap((step) => {
    const version = nativeVersionFor(step, info);
    return version?.writesPadding ? variablesOf(version).map((name) => bufferIndex(subject, step, name)) : [];
  });
}

/** Undoes the changes to padding that a case allows. A buffer that the WGSL cannot write to must still stay as it is. */
export function withPaddingRestored(
  subject: PreparedCase,
  prediction: Prediction,
  info: DeviceInfo,
  allocations: readonly Uint8Array[],
): Uint8Array[] {
  const padded = paddedBuffers(subject, info);
  return allocations.map((actual, index) => {
    const buffer = subject.buffers[index]!;
    const { type, written, shift } = prediction.allocations[index]!;
    if (!padded.includes(index) || !type || !isWritable(subject, index)) return actual;
    const wanted = buffer.expect ?? buffer.bytes;
    const isPadding = (at: number): boolean =>
      isBound(buffer, at) && !written[at >> shift] && !stepsTo(buffer, type, at);
    return actual.map((byte, at) => (byte !== wanted[at] && isPadding(at) ? wanted[at]! : byte));
  });
}

export function withPaddingAdvice(verdict: Verdict, { subject }: Trial, info: DeviceInfo): Verdict {
  const isPadding = verdict.differences?.every(({ remark }) => remark === PADDING_CHANGED);
  return isPadding && runsHandWrittenC(subject, info)
    ? withNote(
        verdict,
        'if padding may change, as a store of a float3 makes it, give this version "writesPadding"',
      )
    : verdict;
}

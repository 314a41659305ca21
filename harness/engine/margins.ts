/** Nothing keeps a hand-written kernel within its buffers, so each gets a margin in which a stray store shows. */
import { concatUint8Arrays } from 'uint8array-extras';
import type { PreparedCase } from '../kernel/case.ts';
import { digest } from '../kernel/hash.ts';
import type { Difference } from '../results/schema.ts';
import { runJob, runsHandWrittenC } from './job.ts';
import type { BufferArgument, DeviceInfo, JobModule } from './protocol.ts';
import type { Verdict } from './verdict.ts';

const MARGIN_BYTES = 4096;

/** As floats, ordinary negative numbers. They differ between buffers, so that a copy of one to another shows too. */
const fillerOf = (index: number): number => 0xc1 + (index % 8);

/** An emulation has a page that cannot even be read at the next multiple of 16 bytes, and a margin only up to it. */
const marginOf = ({ length }: Uint8Array, { emulated }: DeviceInfo): number =>
  emulated ? -length & 15 : MARGIN_BYTES;

/** A `constant` parameter of OpenCL has a small limit, which a margin could take it past. */
const mayBeConstant = ({ usage }: BufferArgument, { language, source }: JobModule): boolean =>
  language === 'opencl' && usage !== 'read_write' && /\b(__)?constant\b/.test(source);

/** Like `runJob`. An argument that ends with its buffer takes in the margin, which an OpenCL sub-buffer would hide. */
export function jobWithMargins(subject: PreparedCase, info: DeviceInfo): ReturnType<typeof runJob> {
  const job = runJob(subject, info);
  // WebGPU checks bounds itself.
  if (!runsHandWrittenC(subject, info) || subject.outOfBounds) return job;
  const allocations = job.allocations.map((bytes, i) =>
    concatUint8Arrays([bytes, new Uint8Array(marginOf(bytes, info)).fill(fillerOf(i))]),
  );
  const dispatches = job.dispatches.map((dispatch) => ({
    ...dispatch,
    arguments: dispatch.arguments.map((each) =>
      each.kind === 'buffer' &&
      each.offset + each.size === job.allocations[each.allocation]!.length &&
      !mayBeConstant(each, job.modules[dispatch.module]!)
        ? { ...each, size: allocations[each.allocation]!.length - each.offset }
        : each,
    ),
  }));
  return { ...job, allocations, dispatches };
}

export function withoutMargins({ buffers }: PreparedCase, allocations: readonly Uint8Array[]): Uint8Array[] {
  return allocations.map((bytes, i) => bytes.subarray(0, buffers[i]!.bytes.length));
}

/** One for each buffer whose margin was stored to. */
export function overrunsIn({ buffers }: PreparedCase, allocations: readonly Uint8Array[]): Difference[] {
  return buffers.flatMap(({ name, bytes: { length } }, i): Difference[] => {
    const margin = allocations[i]!.subarray(length);
    const isChanged = (byte: number): boolean => byte !== fillerOf(i);
    if (!margin.some(isChanged)) return [];
    const place = `${name}, bytes ${length + margin.findIndex(isChanged)} to ${length + margin.findLastIndex(isChanged)}`;
    const remark = `past the end of its ${length} bytes`;
    return [{ name: place, type: 'bytes', allowed: 'no store', actual: 'a store', inputs: [], remark }];
  });
}

/** A store to a margin is a `mismatch`, and is told before any wrong value. */
export function withOverruns(verdict: Verdict, overruns: readonly Difference[]): Verdict {
  if (overruns.length === 0) return verdict;
  return {
    ...verdict,
    status: 'mismatch',
    wrong: overruns.length + (verdict.wrong ?? 0),
    differences: [...overruns, ...(verdict.differences ?? [])],
    digest: digest(JSON.stringify([overruns, verdict.digest])),
  };
}

/** Nothing keeps a hand-written kernel within its buffers, so each gets a margin in which a stray store shows. */
import { concatUint8Arrays } from 'uint8array-extras';
import type { PreparedCase } from '../kernel/case.ts';
import { digest } from '../kernel/hash.ts';
import type { Difference } from '../results/schema.ts';
import { nativeVersionFor, runJob } from './job.ts';
import type { DeviceInfo } from './protocol.ts';
import type { Verdict } from './verdict.ts';

const MARGIN_BYTES = 4096;

/** As floats, ordinary negative numbers. They differ between buffers, so that a copy of one to another shows too. */
const fillerOf = (index: number): number => 0xc1 + (index % 8);

/** WebGPU checks bounds itself, and an emulation ends a buffer at a page that cannot even be read. */
function needsMargins({ dispatches, outOfBounds }: PreparedCase, info: DeviceInfo): boolean {
  const languages = dispatches.map((step) => nativeVersionFor(step, info)?.source.language);
  const isUnchecked = languages.some((each) => each === 'opencl' || each === 'cuda' || each === 'msl');
  return isUnchecked && !outOfBounds && !info.emulated;
}

/** Like `runJob`. The kernels' arguments keep their sizes. */
export function jobWithMargins(subject: PreparedCase, info: DeviceInfo): ReturnType<typeof runJob> {
  const job = runJob(subject, info);
  if (!needsMargins(subject, info)) return job;
  const allocations = job.allocations.map((bytes, i) =>
    concatUint8Arrays([bytes, new Uint8Array(MARGIN_BYTES).fill(fillerOf(i))]),
  );
  return { ...job, allocations };
}

export function withoutMargins({ buffers }: PreparedCase, allocations: readonly Uint8Array[]): Uint8Array[] {
  return allocations.map((bytes, i) => bytes.subarray(0, buffers[i]!.bytes.length));
}

/** The verdict, or a `mismatch` if it is none already and something was stored in a margin. */
export function withOverruns(
  verdict: Verdict,
  { buffers }: PreparedCase,
  allocations: readonly Uint8Array[],
): Verdict {
  const differences = buffers.flatMap(({ name, bytes: { length } }, i): Difference[] => {
    const margin = allocations[i]!.subarray(length);
    const isChanged = (byte: number): boolean => byte !== fillerOf(i);
    if (!margin.some(isChanged)) return [];
    const place = `${name}, bytes ${length + margin.findIndex(isChanged)} to ${length + margin.findLastIndex(isChanged)}`;
    const remark = `past the end of its ${length} bytes`;
    return [{ name: place, type: 'bytes', allowed: 'no store', actual: 'a store', inputs: [], remark }];
  });
  if (differences.length === 0 || verdict.status === 'mismatch') return verdict;
  const places = digest(differences.map(({ name }) => name).join());
  return { ...verdict, status: 'mismatch', wrong: differences.length, differences, digest: places };
}

/** Nothing keeps a hand-written or translated kernel within its buffers, so each gets margins in which a stray store shows. */
import type { Language, PreparedCase } from '../kernel/case.ts';
import { digest } from '../kernel/hash.ts';
import type { Difference } from '../results/schema.ts';
import { runJob, runsHandWrittenC } from './job.ts';
import type { BufferArgument, DeviceInfo, JobDispatch, JobModule } from './protocol.ts';
import type { Verdict } from './verdict.ts';

const MARGIN_BYTES = 4096;

/** In bytes. */
export interface Margins {
  readonly before: number;
  readonly after: number;
}

const NONE: Margins = { before: 0, after: 0 };

/** As floats, ordinary negative numbers. They differ between buffers, so that a copy of one to another shows too. */
export const fillerOf = (index: number): number => 0xc1 + (index % 8);

/** NVIDIA's OpenCL shows no store outside a sub-buffer, which an argument is unless it spans its whole allocation. */
const needsWholeBuffers = (language: Language | undefined, { software }: DeviceInfo): boolean =>
  language === 'opencl' && !software;

/** WebGPU checks bounds itself. A translator must, even where the WGSL is out of bounds. */
export function hasMargins(subject: PreparedCase, info: DeviceInfo): boolean {
  const { directLanguage = 'wgsl' } = info;
  if (directLanguage !== 'wgsl') return !needsWholeBuffers(directLanguage, info);
  return runsHandWrittenC(subject, info) && !subject.outOfBounds;
}

export function marginsOf(subject: PreparedCase, info: DeviceInfo): Margins[] {
  if (!hasMargins(subject, info)) return subject.buffers.map(() => NONE);
  const { minStorageBufferOffsetAlignment: storage = 1, minUniformBufferOffsetAlignment: uniform = 1 } =
    info.limits;
  return subject.buffers.map(({ bytes: { length } }) => {
    if (needsWholeBuffers(info.languages[0], info)) return { before: 0, after: MARGIN_BYTES };
    if (!info.emulated) return { before: Math.max(MARGIN_BYTES, storage, uniform), after: MARGIN_BYTES };
    // An emulation has a page that cannot even be read on either side, and margins only up to those.
    const after = -length & 15;
    return { before: -(length + after) & (MARGIN_BYTES - 1), after };
  });
}

/** In WGSL it gives an array its length, and a `constant` parameter of OpenCL has a small limit. */
const sizeMatters = ({ usage }: BufferArgument, { language, source }: JobModule): boolean =>
  language === 'wgsl' ||
  (language === 'opencl' && usage !== 'read_write' && /\b(__)?constant\b/.test(source));

type RunJob = ReturnType<typeof runJob>;

/** An argument that ends with its buffer takes in the margin, which an OpenCL sub-buffer would hide. */
export function dispatchesWithin(job: RunJob, margins: readonly Margins[]): JobDispatch[] {
  return job.dispatches.map((dispatch) => ({
    ...dispatch,
    arguments: dispatch.arguments.map((each) => {
      if (each.kind !== 'buffer') return each;
      const { before, after } = margins[each.allocation]!;
      const takesMargin =
        each.offset + each.size === job.allocations[each.allocation]!.length &&
        !sizeMatters(each, job.modules[dispatch.module]!);
      return { ...each, offset: before + each.offset, size: each.size + (takesMargin ? after : 0) };
    }),
  }));
}

/** Like `runJob`. */
export function jobWithMargins(subject: PreparedCase, info: DeviceInfo): RunJob {
  const job = runJob(subject, info);
  if (!hasMargins(subject, info)) return job;
  const margins = marginsOf(subject, info);
  const allocations = job.allocations.map((bytes, i) => {
    const { before, after } = margins[i]!;
    const widened = new Uint8Array(before + bytes.length + after).fill(fillerOf(i));
    widened.set(bytes, before);
    return widened;
  });
  return { ...job, allocations, dispatches: dispatchesWithin(job, margins) };
}

/** A twin reads no job, and gives back the bare buffers. */
function marginsIn(subject: PreparedCase, info: DeviceInfo, allocations: readonly Uint8Array[]): Margins[] {
  return marginsOf(subject, info).map((margins, i) =>
    allocations[i]!.length > subject.buffers[i]!.bytes.length ? margins : NONE,
  );
}

export function withoutMargins(
  subject: PreparedCase,
  info: DeviceInfo,
  allocations: readonly Uint8Array[],
): Uint8Array[] {
  return marginsIn(subject, info, allocations).map(({ before }, i) =>
    allocations[i]!.subarray(before, before + subject.buffers[i]!.bytes.length),
  );
}

const NO_STORE = 'no store';

export const isOverrun = ({ allowed }: Difference): boolean => allowed === NO_STORE;

/** One for each margin that was stored to. Its bytes are counted from the start of the buffer. */
export function overrunsIn(
  subject: PreparedCase,
  info: DeviceInfo,
  allocations: readonly Uint8Array[],
): Difference[] {
  return marginsIn(subject, info, allocations).flatMap(({ before, after }, i) => {
    const { name, bytes } = subject.buffers[i]!;
    const isChanged = (byte: number): boolean => byte !== fillerOf(i);
    const storesIn = (start: number, size: number, remark: string): Difference[] => {
      const margin = allocations[i]!.subarray(before + start, before + start + size);
      if (!margin.some(isChanged)) return [];
      const place = `${name}, bytes ${start + margin.findIndex(isChanged)} to ${start + margin.findLastIndex(isChanged)}`;
      return [{ name: place, type: 'bytes', allowed: NO_STORE, actual: 'a store', inputs: [], remark }];
    };
    return [
      ...storesIn(-before, before, 'before its start'),
      ...storesIn(bytes.length, after, `past the end of its ${bytes.length} bytes`),
    ];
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

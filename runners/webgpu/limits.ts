/** What WebGPU would refuse in a job though the kernel is valid, and so must not count as a rejection. */
import {
  alignmentLimitOf,
  type DeviceInfo,
  type Job,
  type JobDispatch,
  needsOf,
} from '../../harness/engine/protocol.ts';

export type Limits = DeviceInfo['limits'];
type Need = readonly [limit: string, amount: number];

/** Why a device with these limits cannot take the job, if it cannot. */
export function shortfallOf(job: Job & { kind: 'run' }, limits: Limits): string | undefined {
  const needs = [
    ...job.allocations.map(({ length }): Need => ['maxBufferSize', length]),
    ...job.dispatches.flatMap((dispatch) => Object.entries(needsOf(dispatch, 0))),
  ];
  const unmet = needs.find(([limit, amount]) => amount > (limits[limit] ?? Infinity));
  if (unmet) return `the job needs a ${unmet[0]} of ${unmet[1]}, and the device has ${limits[unmet[0]]}`;
  return job.dispatches.map((dispatch) => unbindable(dispatch, limits)).find(Boolean);
}

function unbindable(dispatch: JobDispatch, limits: Limits): string | undefined {
  const buffers = dispatch.arguments.filter((argument) => argument.kind === 'buffer');
  if (buffers.length < dispatch.arguments.length) return 'WebGPU passes no arguments by value';
  for (const buffer of buffers) {
    const { offset, size, usage, allocation } = buffer;
    const limit = alignmentLimitOf(buffer);
    if (offset % (limits[limit] ?? 1) !== 0)
      return `the offset ${offset} is no multiple of ${limit}, ${limits[limit]}`;
    if (usage !== 'uniform' && size % 4 !== 0)
      return `WebGPU binds storage in multiples of 4 bytes, not ${size}`;
    // WebGPU's "usage scope" tracks a buffer whole, whatever ranges are bound.
    if (
      usage === 'read_write' &&
      buffers.some((other) => other.allocation === allocation && other.usage !== usage)
    ) {
      return 'WebGPU cannot bind one allocation both as writable and as read-only in one dispatch';
    }
  }
  return undefined;
}

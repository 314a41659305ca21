/** Oclgrind prints the faults that it sees in a kernel, and goes on, often to the right values. */
import type { PreparedCase } from '../kernel/case.ts';
import { isFailure } from '../results/status.ts';
import { runsHandWrittenC } from './job.ts';
import type { DeviceInfo } from './protocol.ts';
import { bareVerdict, type Verdict } from './verdict.ts';

/** A whole report, not one that the log cuts. Not those of uninitialised values, which it also makes of a `float3`'s fourth lane. */
const FAULT =
  /^(Invalid (read|write|memory)|Unaligned address|\S+ data race|Work-group divergence).*\n\tKernel:.*(\n\t.*)*(?=\n\n(?!\[\d))/gm;

/** OpenCL 1.2 has no atomic load, so correct kernels read what others update atomically. */
const LOAD_BESIDE_ATOMIC = /^Read-write data race.* call [^\n]*atom(ic)?_/s;

/** The first such report on a hand-written kernel is a `crash`, like a sanitizer's on an emulation. */
export function withOclgrindFault(
  verdicts: ReadonlyMap<string, Verdict>,
  subject: PreparedCase,
  info: DeviceInfo,
  log = '',
): ReadonlyMap<string, Verdict> {
  if (subject.outOfBounds || !runsHandWrittenC(subject, info)) return verdicts;
  const report = `${log}\n\n`.match(FAULT)?.find((each) => !LOAD_BESIDE_ATOMIC.test(each));
  if (!report || isFailure(verdicts.get(subject.id)!.status)) return verdicts;
  return new Map([[subject.id, bareVerdict('crash', report.trim())]]);
}

/** Oclgrind prints the faults that it sees in a kernel, and goes on, often to the right values. */
import type { PreparedCase } from '../kernel/case.ts';
import { isFailure, withNote } from '../results/status.ts';
import { runsHandWrittenC } from './job.ts';
import type { DeviceInfo } from './protocol.ts';
import { bareVerdict, type Verdict } from './verdict.ts';

/** A whole report, not one that the log cuts. Not those of uninitialised values, which it also makes of a `float3`'s fourth lane. */
const FAULT =
  /^(Invalid (read|write|memory)|Unaligned address|(Read|Write)-write data race|Work-group divergence).*\n\tKernel:.*(\n\t.*)*(?=\n\n(?!\[\d))/gm;

/** OpenCL 1.2 has no atomic load, so correct kernels read what others update atomically. */
const LOAD_BESIDE_ATOMIC = /^Read-write data race.* call [^\n]*atom(ic)?_/s;

const EXCUSED =
  'Oclgrind reports loads that race with an atomic, which may hide other reports: try it without OCLGRIND_DATA_RACES too';

/** The first such report on a hand-written kernel is a `crash`, like a sanitizer's on an emulation. */
export function withOclgrindFault(
  verdicts: ReadonlyMap<string, Verdict>,
  subject: PreparedCase,
  info: DeviceInfo,
  log = '',
): ReadonlyMap<string, Verdict> {
  if (subject.outOfBounds || !runsHandWrittenC(subject, info)) return verdicts;
  const [reports, verdict] = [`${log}\n\n`.match(FAULT), verdicts.get(subject.id)!];
  if (!reports || isFailure(verdict.status)) return verdicts;
  const report = reports.find((each) => !LOAD_BESIDE_ATOMIC.test(each));
  const judged = report ? bareVerdict('crash', report.trim()) : withNote(verdict, EXCUSED);
  return new Map([[subject.id, judged]]);
}

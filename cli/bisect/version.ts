/** What one version of a backend makes of the case. */

import { gistOf, type Verdict } from '../../harness/engine/verdict.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import { type BackendSpec, BackendUnavailable } from '../../runners/runner.ts';
import { openBackend } from '../../runners/session.ts';
import { confirmedResult } from '../library/flakes.ts';
import { print } from '../print.ts';

/** A verdict, or why there is none. */
export type Reading = { readonly verdict: Verdict } | { readonly untested: string };

export interface Step {
  /** A backend's id, or a commit. */
  readonly version: string;
  readonly reading: Reading;
}

export interface Bisection {
  readonly steps: readonly Step[];
  /** The version that brought the change; several if some could not be tested, and none if it was not found. */
  readonly suspects: readonly string[];
  readonly code: number;
  readonly conclusion: string;
}

/** The end of a search whose versions are all alike. `where` is such as "at both ends". */
export function unchanged({ status }: Verdict, where: string): Pick<Bisection, 'code' | 'conclusion'> {
  if (status === 'unsupported' || status === 'undetermined')
    return { code: EXIT.couldNotTest, conclusion: `Nothing was checked: the case is ${status} ${where}.` };
  const limit = status === 'mismatch' ? ' One wrong value is not told from another.' : '';
  return { code: EXIT.failed, conclusion: `The verdict does not change: it is ${status} ${where}.${limit}` };
}

/** The worker is a fresh one, so it loads whatever was last built. */
export async function readVersion(
  spec: BackendSpec,
  subject: Case,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Reading> {
  const backend = await openBackend(spec).catch((error: unknown) => {
    if (error instanceof BackendUnavailable) return error;
    throw error;
  });
  if (backend instanceof BackendUnavailable) return { untested: `not available: ${backend.reason}` };
  const close = (): Promise<void> => backend.close();
  signal?.addEventListener('abort', close);
  try {
    signal?.throwIfAborted();
    const verdict = await confirmedResult(subject, backend, timeoutMs);
    signal?.throwIfAborted();
    const telling = verdict.status !== 'flaky' && verdict.status !== 'error';
    return telling ? { verdict } : { untested: `${verdict.status}: ${verdict.message}` };
  } finally {
    signal?.removeEventListener('abort', close);
    await close();
  }
}

export function describeReading(reading: Reading): string {
  if ('untested' in reading) return reading.untested.split('\n')[0]!;
  const { status, differences: [first] = [], message } = reading.verdict;
  if (first) return `${status}: ${first.name} is ${first.actual}, allowed ${first.allowed}`;
  if (!message) return status;
  return `${status}: ${status === 'undetermined' ? message.split('\n')[0] : gistOf(message)}`;
}

export function announce(label: string, reading: Reading): void {
  print(`${label}: ${describeReading(reading)}`);
}

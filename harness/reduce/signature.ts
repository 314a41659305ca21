/** What names a fault, whichever kernel and seed showed it. */
import { DRIVER_REFUSED, TRANSLATOR_REFUSED } from '../engine/protocol.ts';
import { gistOf } from '../engine/verdict.ts';
import type { Case } from '../kernel/case.ts';
import { digest } from '../kernel/hash.ts';
import type { Signature, Status } from '../results/schema.ts';
import { isUnreduced } from '../results/status.ts';
import { draftOf } from './draft.ts';
import type { Failure } from './reduce.ts';
import { RANKS, type Rank, traitsOf } from './traits.ts';

export function hasTraits({ invalid, dispatches }: Case): boolean {
  return !invalid && dispatches.every(({ kernel }) => kernel);
}

export function traitsOfCase(subject: Case): Map<string, Rank> {
  const modules = hasTraits(subject) ? [...draftOf(subject).modules.values()] : [];
  return new Map(modules.flatMap((module) => [...traitsOf(module)]));
}

/** The mechanisms of a kernel or, with none, all its traits; the most telling first. */
function triggerOf(subject: Case): string[] {
  const traits = [...traitsOfCase(subject)]
    .filter(([, rank]) => rank !== 'suspicion')
    .sort(
      ([nameA, rankA], [nameB, rankB]) =>
        RANKS.indexOf(rankA) - RANKS.indexOf(rankB) || (nameA < nameB ? -1 : 1),
    );
  const tiers = [
    traits.filter(([, rank]) => rank === 'mechanism'),
    traits.filter(([, rank]) => rank !== 'plumbing'),
    traits,
  ];
  return (tiers.find((tier) => tier.length > 0) ?? []).map(([name]) => name);
}

/** One gap in a compiler gives the same message for each operation that meets it. */
function withoutOperation(gist: string): string {
  return gist.replace(/\w+(?= (built-?in|operation)\b)/g, 'NAME');
}

const FLAKE = 'a result that does not repeat';
const HANG = 'no answer in time';
/** The first lines of logs, the last of them wgpu's. */
const HEADINGS = [TRANSLATOR_REFUSED, DRIVER_REFUSED, 'Validation Error'];
const BARE_ENDING = / (was ended by SIG\w+|(exited|crashed) with (exit )?code N)$/;

/** What identifies the fault with no reduction, if anything does. */
export function symptomOf({ subject, verdict: { status, message, native } }: Failure): string | undefined {
  if (subject.probe) return `the probe ${subject.probe.name}`;
  if (status === 'rejected' || status === 'crash') return withoutOperation(gistOf(message ?? ''));
  if (status === 'flaky') return FLAKE;
  if (status === 'timeout') return HANG;
  if (status === 'accepted') return subject.id.split('/').slice(0, 2).join('/');
  return native
    ? `the hand-written ${hasTraits(subject) ? 'version' : 'kernel'} of ${subject.id}`
    : undefined;
}

/** Whether failures that have nothing to do with each other would all get this signature. */
export function isVague(signature: Signature): boolean {
  const { symptom, trigger } = signature;
  if (symptom === undefined) return trigger.length === 0;
  return [FLAKE, HANG, ...HEADINGS].includes(symptom) || BARE_ENDING.test(symptom) || isUnreduced(signature);
}

export function signatureOf(failure: Failure): Signature {
  return { symptom: symptomOf(failure), trigger: triggerOf(failure.subject) };
}

export function titleOf({ symptom, trigger }: Signature): string {
  return symptom ?? (trigger.join(', ') || 'plain loads and stores');
}

/** Stands for the status in the id of a fault that is named by its cure, since that may show in any way. */
export const ANY_STATUS = 'any';

/** Also the name of the finding's folder. */
export function findingId(backend: string, status: Status | typeof ANY_STATUS, signature: Signature): string {
  return `${backend.replace(/[^\w-]/g, '_')}-${status}-${digest(titleOf(signature))}`;
}

/** Experiments on a failing case: what becomes of the failure when one trait is rewritten out of the kernel. */
import { createTrial, type Trial } from '../engine/trial.ts';
import type { Case } from '../kernel/case.ts';
import type { Module } from '../kernel/ir.ts';
import { UNZEROED_MEMORY } from '../results/status.ts';
import { draftOf, mapModules, withText } from './draft.ts';
import type { Oracle } from './oracle.ts';
import { type Failure, failsAlike, soundTrial } from './reduce.ts';
import { canShrink, keyOf } from './shrink.ts';
import { traitsOfCase } from './signature.ts';
import { withoutAliases } from './spelling.ts';
import { ANY_ZERO_VALUE } from './suspicions.ts';
import { withoutTrait } from './traits.ts';

function rewritten(subject: Case, rewrite: (module: Module) => Module): Case | undefined {
  const buffers = subject.buffers.map((buffer) => ({ ...buffer, expect: undefined }));
  const loose = { ...subject, parts: undefined, buffers };
  return canShrink(loose) ? mapModules(draftOf(loose), rewrite)?.subject : undefined;
}

export function stopsEarly({ verdict: { status } }: Failure): boolean {
  return status === 'rejected' || status === 'crash';
}

/** A rewritten kernel is printed afresh, which alone would cure a failure that rests on its spelling or on `expect`. */
async function survivesPrinting({ subject, verdict }: Failure, oracle: Oracle): Promise<boolean> {
  const printed = rewritten(subject, (module) => module);
  if (!printed) return false;
  const isSame = canShrink(subject) && keyOf(printed) === keyOf(subject);
  return isSame || failsAlike(verdict, await oracle(createTrial(printed)));
}

/** The case without a trait, and its verdict: if that is a sound case, and any change is the rewrite's doing. */
export async function retryWithout(
  failure: Failure,
  trait: string,
  oracle: Oracle,
  original?: Trial,
): Promise<Failure | undefined> {
  const subject = rewritten(failure.subject, (module) => withoutTrait(module, trait));
  if (!subject) return undefined;
  const trial = soundTrial(subject, original ?? createTrial(failure.subject));
  if (!trial) return undefined;
  const verdict = await oracle(trial);
  const isTelling = failsAlike(failure.verdict, verdict) || (await survivesPrinting(failure, oracle));
  return isTelling ? { subject, verdict } : undefined;
}

/** Like `retryWithout`, for a trait that is to take the blame if the failure goes. */
export async function tryWithout(
  failure: Failure,
  trait: string,
  oracle: Oracle,
): Promise<Failure | undefined> {
  if (trait !== UNZEROED_MEMORY) return retryWithout(failure, trait, oracle);
  const original = createTrial(failure.subject);
  // Clearing memory that is never read as it starts can only lead a compiler around some other fault.
  return original.prediction().readsZeroedMemory ? retryWithout(failure, trait, oracle, original) : undefined;
}

const valuesWritten = ({ verdict }: Failure): number => verdict.checked + verdict.undetermined;

/**
 * A rewrite that changes what is computed may just steer the kernel past its stores, which cures nothing. Reduction may
 * have left a kernel nothing to write, though, and one that was refused or crashed need only run.
 */
export function isCured(before: Failure, after: Failure): boolean {
  if (valuesWritten(after) < valuesWritten(before)) return false;
  const { status } = after.verdict;
  return (
    status === 'pass' || (status === 'undetermined' && (valuesWritten(after) === 0 || stopsEarly(before)))
  );
}

/** A compiler that takes an aliased type for another has a message for each place where two types meet. */
async function restsOnAlias(failure: Failure, oracle: Oracle): Promise<boolean> {
  if (!stopsEarly(failure) || !canShrink(failure.subject)) return false;
  const draft = draftOf(failure.subject);
  const text = [...draft.modules.keys()].find((each) => withoutAliases(each) !== each);
  const subject = text === undefined ? undefined : withText(draft, text, withoutAliases(text))?.subject;
  const trial = subject && soundTrial(subject, createTrial(failure.subject));
  return !!trial && isCured(failure, { subject, verdict: await oracle(trial) });
}

/** The first suspicion whose rewrite cures a reduced case. */
export async function cureOf(failure: Failure, oracle: Oracle): Promise<string | undefined> {
  if (await restsOnAlias(failure, oracle)) return 'type alias';
  const suspicions = [...traitsOfCase(failure.subject)].filter(([, rank]) => rank === 'suspicion');
  if (suspicions.every(([trait]) => trait === ANY_ZERO_VALUE)) return undefined;
  for (const [trait] of suspicions) {
    const retried = await tryWithout(failure, trait, oracle);
    if (retried && isCured(failure, retried)) return trait === ANY_ZERO_VALUE ? undefined : trait;
  }
  return undefined;
}

/** Garbage and races can give the same in two runs by chance, so a rerun does not show that a digest is steady. */
import type { Suspect } from '../engine/batch.ts';
import type { Result } from '../results/schema.ts';
import { UNZEROED_MEMORY, withoutDigest } from '../results/status.ts';
import { retryWithout } from './cure.ts';
import type { Oracle } from './oracle.ts';
import { canShrink } from './shrink.ts';
import { traitsOfCase } from './signature.ts';
import { SHARED_BOOLS } from './widening.ts';

/** Traits whose faults give values that vary, each with what its rewrite does. */
const UNSTEADY = new Map([
  // The kernel may write before it reads, since a store that is lost leaves garbage too.
  [UNZEROED_MEMORY, 'first clears workgroup memory'],
  // A store that changes its neighbours may race with the invocations that own them.
  [SHARED_BOOLS, 'keeps the bools of its workgroup arrays as u32'],
]);

/** The result, less its digest if its kernel gives other values without one of those traits. */
export async function withSteadyDigest(suspect: Suspect, oracle: Oracle): Promise<Result> {
  const { result } = suspect;
  if (result.status !== 'mismatch' || !result.digest) return result;
  const subject = suspect.subject();
  // The rewrite would leave out `expect` and the parts, which alone changes the digest.
  if (subject.parts || !canShrink(subject)) return result;
  const traits = traitsOfCase(subject);
  for (const [trait, change] of UNSTEADY) {
    if (!traits.has(trait)) continue;
    const { status, digest } =
      (await retryWithout({ subject, verdict: result }, trait, oracle))?.verdict ?? {};
    if (status === 'pass' || (status === 'mismatch' && digest !== result.digest))
      return withoutDigest(result, `It gives other values if it ${change}.`);
  }
  return result;
}

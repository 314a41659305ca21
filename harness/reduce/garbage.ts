/** Memory that is not zeroed can hold the same in two runs by chance, so a rerun does not show that a digest is steady. */
import type { Suspect } from '../engine/batch.ts';
import type { Result } from '../results/schema.ts';
import { UNZEROED_MEMORY, withoutDigest } from '../results/status.ts';
import { retryWithout } from './cure.ts';
import type { Oracle } from './reduce.ts';
import { canShrink } from './shrink.ts';
import { traitsOfCase } from './signature.ts';

/**
 * The result, less its digest if its kernel gives other values once it clears workgroup memory by hand. It may write
 * before it reads, since a store that is lost leaves garbage too.
 */
export async function withSteadyDigest(suspect: Suspect, oracle: Oracle): Promise<Result> {
  const { result } = suspect;
  if (result.status !== 'mismatch' || !result.digest) return result;
  const subject = suspect.subject();
  // The rewrite would leave out `expect` and the parts, which alone changes the digest.
  if (subject.parts || !canShrink(subject) || !traitsOfCase(subject).has(UNZEROED_MEMORY)) return result;
  const { status, digest } =
    (await retryWithout({ subject, verdict: result }, UNZEROED_MEMORY, oracle))?.verdict ?? {};
  return status === 'pass' || (status === 'mismatch' && digest !== result.digest)
    ? withoutDigest(result, 'It gives other values if it first clears workgroup memory.')
    : result;
}

/** The further runs of a hand-written kernel on our emulations, which show what one run hides. */
import { isRunWhole } from '../reference/held.ts';
import { withNote } from '../results/status.ts';
import { nativeVersionFor, runsHandWrittenC } from './job.ts';
import { SLOW_EMULATION } from './judge-refusal.ts';
import type { Backend } from './protocol.ts';
import type { Trial } from './trial.ts';
import type { Verdict } from './verdict.ts';

/** Our emulations run one invocation after another, which hides a missing barrier where the writer comes first. */
export function needsBothOrders({ subject }: Trial, { info }: Backend): boolean {
  return info.emulated && info.api === 'host' && !subject.invalid && runsHandWrittenC(subject, info);
}

/** An invocation that spins until an earlier one is done never gives up its turn. A header may hide the spin. */
function maySpin({ subject }: Trial, { info }: Backend): boolean {
  const sources = subject.dispatches.map((step) => nativeVersionFor(step, info)?.source.text ?? '');
  return sources.some((text) => /atomic|volatile|#\s*include\s*"/.test(text));
}

/** The further runs on an emulation, each with what it means if that one is the first to fail. */
const VARIATIONS = [
  [{ reversed: true }, 'it passes if the invocations run from first to last: is a barrier missing?'],
  [
    { reversed: true, positiveGarbage: true },
    'it passes with other garbage in memory: is an initial value missing, or a barrier?',
  ],
] as const;

/** The bytes of the scheduler's garbage. */
const NEGATIVE = [0xcd, 0xfe];
const POSITIVE = 0x5b;

/**
 * With no reference, an `expect` beside a tolerance may be an emulation's output, with garbage in its padding.
 * What is only copied out has passed in the earlier run, and must not fail for being other garbage.
 */
function withGarbageOf(earlier: Uint8Array, later: Uint8Array): Uint8Array {
  return later.map((byte, at) =>
    byte === POSITIVE && NEGATIVE.includes(earlier[at]!) ? earlier[at]! : byte,
  );
}

export async function withVariations(
  verdict: Verdict,
  trial: Trial,
  backend: Backend,
  judgeOn: (backend: Backend) => Promise<Verdict>,
): Promise<Verdict> {
  if (verdict.status !== 'pass' || !needsBothOrders(trial, backend)) return verdict;
  let earlier: readonly Uint8Array[] | undefined;
  for (const [variation, hint] of VARIATIONS) {
    const run: Backend['run'] = async (job, limit) => {
      const outcome = await backend.run(job.kind === 'run' ? { ...job, ...variation } : job, limit);
      if (outcome.kind !== 'done' || isRunWhole(trial.subject)) return outcome;
      if (!earlier) {
        earlier = outcome.allocations;
        return outcome;
      }
      return {
        ...outcome,
        allocations: outcome.allocations?.map((bytes, i) =>
          trial.subject.buffers[i]?.tolerance ? withGarbageOf(earlier![i]!, bytes) : bytes,
        ),
      };
    };
    const other = await judgeOn({ ...backend, run });
    if (other.status === 'timeout' && !('positiveGarbage' in variation) && maySpin(trial, backend))
      return withNote(
        verdict,
        'it was judged in one order of invocations: from last to first it does not end',
      );
    // It has ended in time once.
    const notes = other.notes?.filter((note) => note !== SLOW_EMULATION);
    if (other.status !== 'pass') return withNote({ ...other, notes }, hint);
  }
  return verdict;
}

/** Gives each case of a batch its own verdict on one backend, with as few compilations as it can. */
import type { Case } from '../kernel/case.ts';
import { isFailure, type Result } from '../results/schema.ts';
import { isByValue, isFailureOrError, RERUN_GAVE, withNote, withoutDigest } from '../results/status.ts';
import { type Judgement, judge } from './judge.ts';
import type { Backend } from './protocol.ts';
import { piecesOf, type Screen, screenOn, suspectsIn } from './split.ts';
import { createTrial, type Trial } from './trial.ts';
import { abandonedVerdict, errorVerdict, type Verdict } from './verdict.ts';

export interface Batch {
  readonly ids: readonly string[];
  /** The cases that need a verdict. The others still share the kernel, so a filter changes no verdict. */
  readonly wanted: ReadonlySet<string>;
  /** The kernel of any subset of `ids`, and its trial. Both may throw. */
  subject(ids: readonly string[]): Case;
  trial(ids: readonly string[]): Trial;
}

export interface BatchOptions {
  readonly timeoutMs: number;
  /** The cases that are not to be run, by backend. */
  readonly skip?: ReadonlyMap<string, ReadonlySet<string>>;
}

/** What can be tried with some of a batch's cases on one backend. */
interface Bench {
  attempt(ids: readonly string[]): Promise<Judgement>;
  readonly screen: Screen;
}

/** The failure that a kernel of `ids` lays on `id`. What belongs to no case is laid on the first. */
function failureOf(judgement: Judgement, ids: readonly string[], id: string): Verdict | undefined {
  const candidates =
    judgement.kind === 'whole'
      ? [id === ids[0] ? judgement.verdict : undefined]
      : [...judgement.verdicts]
          .filter(([key]) => key === id || (id === ids[0] && !ids.includes(key)))
          .map(([, verdict]) => verdict);
  return candidates.find((verdict) => verdict && isFailure(verdict.status));
}

/** These cost a new worker, or the whole timeout. */
const isFatal = ({ status }: Verdict): boolean => status === 'crash' || status === 'timeout';

/** Whether a case's own verdict accounts for that of its shared kernel. A wrong value is no cause of a crash or a refusal. */
function explains(verdict: Verdict, shared: Judgement): boolean {
  if (shared.kind !== 'whole') return isFailure(verdict.status);
  if (isFatal(shared.verdict)) return isFatal(verdict);
  return isFailure(verdict.status) && !isByValue(verdict);
}

const told = ({ status, message }: Verdict): string => [status, message].filter(Boolean).join(': ');

function wantedFirst(ids: readonly string[], wanted: ReadonlySet<string>): string[] {
  return ids.toSorted((a, b) => Number(wanted.has(b)) - Number(wanted.has(a)));
}

/** The cases of a refused kernel that the screen points to, and that do not run alone either. */
async function culpritsIn(
  bench: Bench,
  ids: readonly string[],
  wanted: ReadonlySet<string>,
): Promise<Map<string, Verdict>> {
  const culprits = new Map<string, Verdict>();
  const open = new Set(ids.filter((id) => wanted.has(id)));
  for (const id of wantedFirst(await suspectsIn(ids, bench.screen), wanted)) {
    const judgement = await bench.attempt([id]);
    if (judgement.kind !== 'whole') continue;
    culprits.set(id, judgement.verdict);
    if (isFailure(judgement.verdict.status)) open.delete(id);
    if (open.size === 0) break;
  }
  return culprits;
}

/**
 * The verdict on each wanted case alone, if some case alone is fatal. Splitting would pay for that case again
 * at every level.
 */
async function settleAlone(
  bench: Bench,
  ids: readonly string[],
  wanted: ReadonlySet<string>,
): Promise<Map<string, Verdict> | undefined> {
  const verdicts = new Map<string, Verdict>();
  let explained = false;
  for (const id of wantedFirst(ids, wanted)) {
    if (explained && !wanted.has(id)) break;
    const verdict = (await settle(bench, [id], new Set([id]))).get(id)!;
    explained ||= isFatal(verdict);
    if (wanted.has(id)) verdicts.set(id, verdict);
  }
  return explained ? verdicts : undefined;
}

async function settle(
  bench: Bench,
  ids: readonly string[],
  wanted: ReadonlySet<string>,
  triedAlone = false,
): Promise<Map<string, Verdict>> {
  const judgement = await bench.attempt(ids);
  const mine = ids.filter((id) => wanted.has(id));
  if (judgement.kind === 'whole' && (ids.length === 1 || judgement.shared)) {
    return new Map(mine.map((id) => [id, judgement.verdict]));
  }
  const fatal = judgement.kind === 'whole' && isFatal(judgement.verdict);
  const alone = fatal && !triedAlone && (await settleAlone(bench, ids, wanted));
  if (alone) return alone;

  const refused = judgement.kind === 'whole' && judgement.verdict.status === 'rejected';
  const verdicts = refused ? await culpritsIn(bench, ids, wanted) : new Map<string, Verdict>();
  const settleApart = async (group: readonly string[], needed = wanted): Promise<void> => {
    if (!group.some((id) => needed.has(id))) return;
    for (const [id, verdict] of await settle(bench, group, needed, triedAlone || fatal))
      verdicts.set(id, verdict);
  };
  const blameBatch = (id: string): void => {
    const failure = failureOf(judgement, ids, id);
    if (!failure || !wanted.has(id)) return;
    const [own, blamed] = [verdicts.get(id)!, { ...failure, batch: [...ids] }];
    verdicts.set(
      id,
      isFailureOrError(own) ? withNote(blamed, `Apart from that kernel, it gave ${told(own)}`) : blamed,
    );
  };
  const unexplained = (): boolean => ![...verdicts.values()].some((verdict) => explains(verdict, judgement));

  if (judgement.kind === 'compared' && [...judgement.verdicts.keys()].every((key) => ids.includes(key))) {
    for (const id of mine) {
      const verdict = judgement.verdicts.get(id)!;
      if (ids.length === 1 || !isFailure(verdict.status)) verdicts.set(id, verdict);
      else {
        await settleApart([id]);
        if (!isFailure(verdicts.get(id)!.status)) blameBatch(id);
      }
    }
    return verdicts;
  }
  // The first case answers for a failure that no piece repeats, so its verdict needs those of all the others.
  const needed = wanted.has(ids[0]!) && unexplained() ? new Set(ids) : wanted;
  const pieces = verdicts.size > 0 ? [ids.filter((id) => !verdicts.has(id))] : piecesOf(ids);
  for (const piece of pieces) await settleApart(piece, needed);
  if (unexplained()) blameBatch(ids[0]!);
  return new Map(mine.map((id) => [id, verdicts.get(id)!]));
}

async function attemptOn(backend: Backend, trial: () => Trial, timeoutMs: number): Promise<Judgement> {
  try {
    const judgement = backend.abandoned ? undefined : await judge(trial(), backend, timeoutMs);
    if (judgement && !backend.abandoned) return judgement;
    return { kind: 'whole', verdict: abandonedVerdict(backend.abandoned!), shared: true };
  } catch (error) {
    return { kind: 'whole', verdict: errorVerdict(error) };
  }
}

/**
 * A kernel that fails is split until each case has its own verdict. A failure that no smaller kernel
 * repeats is kept, with the ids of the kernel that shows it in `batch`.
 */
export async function runBatch(batch: Batch, backend: Backend, options: BatchOptions): Promise<Result[]> {
  const skipped = options.skip?.get(backend.id);
  const ids = batch.ids.filter((id) => !skipped?.has(id));
  if (!ids.some((id) => batch.wanted.has(id))) return [];
  const bench: Bench = {
    attempt: (group) => attemptOn(backend, () => batch.trial(group), options.timeoutMs),
    screen: screenOn(backend, batch.subject, options.timeoutMs),
  };
  const verdicts = await settle(bench, ids, batch.wanted);
  return [...verdicts].map(([id, verdict]) => ({ case: id, backend: backend.id, ...verdict }));
}

/** A failure, and the kernel that showed it. */
export interface Suspect {
  readonly result: Result;
  subject(): Case;
}

/** Runs failures again in a fresh worker, and gives their results: `flaky` for those that do not fail again. */
export async function confirm(
  suspects: readonly Suspect[],
  backend: Backend,
  timeoutMs: number,
): Promise<Result[]> {
  await backend.close();
  const results: Result[] = [];
  for (const { result, subject } of suspects) {
    const again = await attemptOn(backend, () => createTrial(subject()), timeoutMs);
    const message =
      `It gave ${result.status}, but not when rerun in a fresh worker.\n${result.message ?? ''}`.trim();
    const repeated = failureOf(again, result.batch ?? [result.case], result.case);
    if (repeated && repeated.status !== result.status)
      results.push(withoutDigest(result, `${RERUN_GAVE}${repeated.status}.`));
    else if (repeated)
      results.push(
        repeated.digest === result.digest
          ? result
          : withoutDigest(result, 'It fails in another way each time.'),
      );
    else if (again.kind === 'whole' && again.verdict.status === 'error') {
      const error = { case: result.case, backend: result.backend, seed: result.seed, ...again.verdict };
      // The first failure may be why the device is gone.
      results.push(withNote(error, `This was a rerun. Its first run gave ${told(result)}`));
    } else results.push({ ...result, status: 'flaky', digest: undefined, message });
  }
  return results;
}

/** Turns the failures of one backend into findings, reducing only those that no known finding explains. */
import type { Finding, Status } from '../results/schema.ts';
import { NOT_REDUCED, readsGarbage } from '../results/status.ts';
import { cureOf, isCured, stopsEarly, tryWithout } from './cure.ts';
import type { Oracle } from './oracle.ts';
import { type Failure, failsAlike, isUnanswered, type Reduction, reduce } from './reduce.ts';
import { withResidue } from './residue.ts';
import { ANY_STATUS, findingId, signatureOf, symptomOf, traitsOfCase } from './signature.ts';
import { BROAD } from './suspicions.ts';
import { RANKS } from './traits.ts';
import { withWitness } from './witness.ts';

export type KnownFinding = Pick<Finding, 'id' | 'status' | 'signature'>;

/** The most attempts that one failure gets. */
export const ATTEMPTS_PER_FAILURE = 800;

/** The most of the budget that goes on failures which a known finding seems to explain. */
const SHARE_FOR_DOUBTS = 0.25;

export interface Triaged {
  readonly finding: KnownFinding;
  /** The reduced case, when the finding is new. */
  readonly reduction?: Reduction;
  /** The exception of our own that kept the failure from being reduced. */
  readonly mishap?: unknown;
}

/** Every attempt at these would wait out the timeout, or prove nothing. */
function isElusive(status: Status): boolean {
  return status === 'timeout' || status === 'flaky';
}

function withSameSymptom(failure: Failure, known: readonly KnownFinding[]): KnownFinding | undefined {
  const symptom = symptomOf(failure);
  if (!symptom) return undefined;
  return known.find(
    ({ status, signature }) => status === failure.verdict.status && signature.symptom === symptom,
  );
}

/** The findings whose triggers the kernel holds. One named by its cure is a suspect whatever the symptom. */
function suspectsFor(failure: Failure, known: readonly KnownFinding[]): KnownFinding[] {
  const named = known.filter(({ signature }) => !signature.symptom && signature.trigger.length > 0);
  if (named.length === 0) return [];
  const traits = traitsOfCase(failure.subject);
  const order = [...traits.keys()];
  const culpritOf = ({ signature }: KnownFinding): string => signature.trigger[0]!;
  const rankOf = (each: KnownFinding): number => RANKS.indexOf(traits.get(culpritOf(each))!);
  const fits = (each: KnownFinding): boolean =>
    traits.get(culpritOf(each)) === 'suspicion'
      ? stopsEarly(failure) || !BROAD.has(culpritOf(each))
      : each.status === failure.verdict.status && !symptomOf(failure);
  return named
    .filter((each) => each.signature.trigger.every((name) => traits.has(name)) && fits(each))
    .sort((a, b) => rankOf(a) - rankOf(b) || order.indexOf(culpritOf(a)) - order.indexOf(culpritOf(b)));
}

/**
 * Takes the triggers of known findings out of the kernel, one after another. The one that cures it explains
 * it. If none does, what is left is a failure that the known faults were hiding.
 */
async function explain(
  failure: Failure,
  known: readonly KnownFinding[],
  oracle: Oracle,
): Promise<KnownFinding | Failure> {
  let rest = failure;
  let uncovered: { readonly by: KnownFinding; readonly next: Failure } | undefined;
  for (const suspect of suspectsFor(failure, known)) {
    const next = await tryWithout(rest, suspect.signature.trigger[0]!, oracle);
    if (!next) continue;
    if (isCured(failure, next)) return suspect;
    if (failsAlike(failure.verdict, next.verdict)) rest = next;
    else if (stopsEarly(failure) && (stopsEarly(next) || next.verdict.status === 'mismatch'))
      uncovered ??= { by: suspect, next };
  }
  if (!uncovered) return rest;
  // The rewrite ended one refusal or crash, and the kernel went on to meet a second fault.
  const { by, next } = uncovered;
  const others = known.filter((each) => each !== by);
  const second = withSameSymptom(next, others) ?? (await explain(next, others, oracle));
  if (!('id' in second)) return second;
  // A refusal may be the rewrite's doing, and keep the kernel from the place where it crashed.
  return failure.verdict.status === 'crash' && next.verdict.status === 'rejected' ? rest : by;
}

/**
 * The rewrite of an operation also discards its operands, and so cures any fault in what computes them. Whether the
 * kernel has room for such a fault.
 */
function mayBeAnother({ subject }: Failure, { signature: { symptom, trigger } }: KnownFinding): boolean {
  if (symptom) return false;
  const traits = traitsOfCase(subject);
  const discards = ['builtin', 'operator', 'plumbing'].includes(traits.get(trigger[0]!)!);
  return (
    discards &&
    [...traits].some(([name, rank]) => !trigger.includes(name) && rank !== 'plumbing' && rank !== 'suspicion')
  );
}

/** Watches the reduction of a failure that a known trigger seems to explain. */
class Doubt {
  retries = 0;
  /** A step without the trigger got no answer, so that the trigger may have stayed for no other reason. */
  isUnsettled = false;

  constructor(
    private readonly trigger: string,
    private readonly backend: Oracle,
  ) {}

  readonly oracle: Oracle = async (trial, patienceMs) => {
    const first = await this.backend(trial, patienceMs);
    if (this.isUnsettled || !isUnanswered(first) || traitsOfCase(trial.subject).has(this.trigger))
      return first;
    this.retries += 1;
    const second = await this.backend(trial, patienceMs);
    this.isUnsettled = isUnanswered(second);
    return second;
  };
}

/** Holds a backend's findings. Past its budget it still explains failures; with none, it runs nothing. */
export class Triage {
  readonly known: KnownFinding[];
  attempts = 0;
  private spentOnDoubts = 0;
  private runs = 0;
  private readonly oracle: Oracle;

  constructor(
    private readonly backend: string,
    oracle: Oracle,
    private readonly budget: number,
    known: readonly KnownFinding[] = [],
  ) {
    this.known = [...known];
    this.oracle = (trial, patienceMs) => {
      this.runs += 1;
      return oracle(trial, patienceMs);
    };
  }

  async add(failure: Failure): Promise<Triaged> {
    if (this.budget <= 0 || isElusive(failure.verdict.status)) return this.place(failure, false);
    const { attempts, runs } = this;
    try {
      return await this.place(failure, true);
    } catch (mishap) {
      this.attempts = attempts + this.runs - runs;
      return { ...(await this.place(failure, false)), mishap };
    }
  }

  private async place(failure: Failure, mayRun: boolean): Promise<Triaged> {
    const explained =
      withSameSymptom(failure, this.known) ??
      (mayRun ? await explain(failure, this.known, this.oracle) : failure);
    const [likely, rest] = 'id' in explained ? [explained, failure] : [undefined, explained];
    const share = likely ? SHARE_FOR_DOUBTS * this.budget - this.spentOnDoubts : Infinity;
    const budget = mayRun ? Math.min(this.budget - this.attempts, share, ATTEMPTS_PER_FAILURE) : 0;
    if (likely && !(budget > 0 && mayBeAnother(failure, likely))) return { finding: likely };
    const doubt = likely && new Doubt(likely.signature.trigger[0]!, this.oracle);
    const reduction = await reduce(rest, doubt?.oracle ?? this.oracle, budget);
    const spent = (reduction.wasted ?? reduction.attempts) + (doubt?.retries ?? 0);
    this.attempts += spent;
    if (likely) this.spentOnDoubts += spent;
    // Only the budget, or a case that cannot be shrunk, leaves the doubt standing. An error of the backend does not.
    const isCutShort = !reduction.minimal && (spent === 0 || spent >= budget);
    if (likely && isCutShort) return { finding: likely };
    const finding = await this.name(reduction);
    if (likely && !doubt?.isUnsettled && finding.signature.trigger.includes(likely.signature.trigger[0]!))
      return { finding: likely };
    if (this.known.some(({ id }) => id === finding.id)) return { finding };
    const complete = readsGarbage(finding.signature) ? withResidue : withWitness;
    const completed = await complete(reduction, this.oracle);
    this.known.push(finding);
    return { finding, reduction: completed };
  }

  /** A suspicion whose rewrite cures the reduced case is its whole signature. */
  private async name(reduction: Reduction): Promise<KnownFinding> {
    const { status } = reduction.verdict;
    const isReduced = reduction.attempts > 0;
    const cure = isReduced ? await cureOf(reduction, this.oracle) : undefined;
    if (cure) {
      const signature = { trigger: [cure] };
      // By signature, since a baseline may list it under an id that has a status.
      const listed = this.known.find((each) => each.signature.trigger[0] === cure);
      return listed ?? { id: findingId(this.backend, ANY_STATUS, signature), status, signature };
    }
    // The traits of a whole kernel say nothing about its fault.
    const signature =
      isReduced || symptomOf(reduction)
        ? signatureOf(reduction)
        : { symptom: NOT_REDUCED + reduction.subject.id.split('/')[0], trigger: [] };
    return { id: findingId(this.backend, status, signature), status, signature };
  }
}

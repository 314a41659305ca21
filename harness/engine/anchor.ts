/** What has no reference and no `expect` can still hold its backends to one another, if it has a tolerance. */
import type { Case, CaseBuffer } from '../kernel/case.ts';
import { hiddenOriginAt } from '../reference/arbitrary.ts';
import { compare } from '../reference/compare.ts';
import { dependsOnScheduling } from '../reference/held.ts';
import { CAUSES } from '../reference/machine/sites.ts';
import { isFailure, type Result } from '../results/schema.ts';
import { HELD_TO, withNote } from '../results/status.ts';
import { type Evaluation, evaluateCase } from './evaluate.ts';
import { scratchFor } from './exemptions.ts';
import { judgeCase } from './judge.ts';
import { judgedAllocations } from './judge-values.ts';
import type { Backend, Outcome } from './protocol.ts';
import { createTrial, type Trial } from './trial.ts';
import { needsBothOrders } from './variations.ts';

const lacksAnchor = ({ tolerance, expect }: CaseBuffer): boolean => tolerance !== undefined && !expect;

/** Whether a buffer gets values from a kernel that the reference does not run, at once or by way of later ones. */
function isBeyondReference({ subject, prediction }: Trial, index: number): boolean {
  return prediction().allocations[index]!.written.some(
    (kind, slot) => kind && hiddenOriginAt(subject, prediction(), index, slot)?.cause === CAUSES.native,
  );
}

interface Anchoring {
  /** With the anchor's output as its `expect`. */
  readonly subject: Case;
  /** On the anchor, by what can be judged without another backend. */
  readonly result: Result;
}

/** The anchor is the first backend that runs the case and is not seen to be wrong. */
async function anchoringOf(
  given: Case,
  backends: readonly Backend[],
  timeoutMs: number,
): Promise<Anchoring | undefined> {
  if (given.dispatches.every(({ kernel }) => kernel) || !given.buffers.some(lacksAnchor)) return undefined;
  const trial = createTrial(given);
  // Another backend may order its atomics in another way, and be as right.
  if (trial.subject.dispatches.some(({ compiled }) => compiled && dependsOnScheduling(compiled)))
    return undefined;
  const adrift = given.buffers.map((buffer, i) => lacksAnchor(buffer) && isBeyondReference(trial, i));
  if (!adrift.includes(true)) return undefined;
  for (const backend of backends) {
    let outcome: Outcome | undefined;
    const run: Backend['run'] = async (job, limit) => {
      const answer = await backend.run(job, limit);
      outcome ??= answer;
      return answer;
    };
    const verdict = await judgeCase(trial, { ...backend, run }, timeoutMs);
    if (outcome?.kind !== 'done' || isFailure(verdict.status)) continue;
    const written = judgedAllocations(trial, backend.info, outcome.allocations!);
    const buffers = given.buffers.map((buffer, i) =>
      adrift[i] && !backend.lacks?.includes(buffer.name) ? { ...buffer, expect: written[i] } : buffer,
    );
    const subject = { ...given, buffers };
    // It must agree with itself.
    if (
      needsBothOrders(trial, backend) &&
      isFailure((await judgeCase(createTrial(subject), backend, timeoutMs)).status)
    )
      continue;
    const scratch = scratchFor(trial, backend);
    const notes = buffers
      .filter(({ name, expect }, i) => adrift[i] && !expect && !scratch.includes(name))
      .map(({ name }) => `its command does not name ${name}, so no backend is held to that tolerance`);
    // An `expect` changes how outputs are hashed, and the others have one.
    const alike = compare({ ...trial.subject, buffers }, trial.prediction(), written).get(given.id)!;
    const own = { ...notes.reduce(withNote, verdict), output: verdict.output && alike.output };
    return { subject, result: { case: given.id, backend: backend.id, ...own } };
  }
  return undefined;
}

/** Values to which another backend was held count for that one, and not against the anchor. */
function asAnchor(own: Result, others: readonly Result[]): Result {
  const held = others.filter(({ checked }) => checked > 0);
  const note =
    held.length > 0 ? 'the other backends are held to its output' : 'no other backend was held to its output';
  const undetermined = Math.min(own.undetermined, ...held.map((other) => other.undetermined));
  return withNote({ ...own, undetermined }, note);
}

/** Evaluates a user's case. `anchored` is the case as it was judged, where a backend's output became its `expect`. */
export async function evaluateAnchored(
  given: Case,
  backends: readonly Backend[],
  timeoutMs: number,
): Promise<Evaluation & { anchored?: Case }> {
  const anchoring = await anchoringOf(given, backends, timeoutMs);
  if (!anchoring) return evaluateCase(given, backends, { timeoutMs });
  const { subject, result } = anchoring;
  const others = backends.filter(({ id }) => id !== result.backend);
  const { cases, results } = await evaluateCase(subject, others, { timeoutMs });
  const doubt = `${HELD_TO}${result.backend}, which may be the one that is wrong`;
  const held = results.map((each) => (each.status === 'drift' ? withNote(each, doubt) : each));
  return { cases, results: [asAnchor(result, results), ...held], anchored: subject };
}

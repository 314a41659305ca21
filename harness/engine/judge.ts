/** Runs one trial on one backend and turns the outcome into verdicts. */
import { NotSupportedError } from '../kernel/errors.ts';
import { CAUSES } from '../reference/machine/sites.ts';
import { withNote } from '../results/status.ts';
import { timed } from './effort.ts';
import { scratchFor, withoutBuffers, withPaddingAdvice } from './exemptions.ts';
import { nativeVersionFor } from './job.ts';
import { judgeInvalid, notDone } from './judge-refusal.ts';
import { judgeValues } from './judge-values.ts';
import { jobWithMargins } from './margins.ts';
import { withOclgrindFault } from './oclgrind.ts';
import { judgeProbe } from './probe.ts';
import type { Backend, Outcome } from './protocol.ts';
import { COSTLY_STEPS } from './recall.ts';
import { MissingFeatureError } from './support.ts';
import type { Trial } from './trial.ts';
import { withVariations } from './variations.ts';
import { bareVerdict, errorVerdict, type Verdict } from './verdict.ts';

export type Judgement =
  /** The kernel ran. Keyed by case; a batch's own id stands for damage outside all of its parts. */
  | { readonly kind: 'compared'; readonly verdicts: ReadonlyMap<string, Verdict> }
  /** One verdict on the kernel as a whole. `shared`: it holds for every part of a batch too. */
  | { readonly kind: 'whole'; readonly verdict: Verdict; readonly shared?: boolean };

/** After a defect WGSL promises nothing, and a hand-written version might harm its process, so nothing runs. */
function judgeDefective({ subject, prediction }: Trial): Verdict | undefined {
  const { defects, allocations } = prediction();
  const [defect] = subject.outOfBounds ? [] : defects;
  if (!defect) return undefined;
  let undetermined = 0;
  for (const { written } of allocations) for (const kind of written) if (kind !== 0) undetermined++;
  const message = `not run, because of a defect of the kernel at line ${defect.line}: ${defect.message}`;
  return { status: 'undetermined', checked: 0, undetermined, message };
}

/** The `cpu` backend answers with the nominal result, which is not worked out twice where that is costly. */
function recalled({ prediction }: Trial, { info }: Backend): Outcome | undefined {
  const { nominal, totalSteps } = prediction();
  return info.api === 'cpu' && totalSteps > COSTLY_STEPS ? { kind: 'done', allocations: nominal } : undefined;
}

/** The reference has shown only that the kernel ends with its own rounding. */
function withLoopDoubt(verdict: Verdict, { prediction }: Trial): Verdict {
  const branch =
    verdict.status === 'timeout' && prediction().causes.find(({ cause }) => cause === CAUSES.branch);
  if (!branch) return verdict;
  return withNote(
    verdict,
    `line ${branch.line} branches on an inexact value: if a loop waits for that, it need not end on a correct device`,
  );
}

async function judgeValid(trial: Trial, backend: Backend, timeoutMs: number): Promise<Judgement> {
  const { subject } = trial;
  const defective = judgeDefective(trial);
  if (defective) return { kind: 'whole', verdict: defective };
  const job = jobWithMargins(subject, backend.info);
  const outcome = recalled(trial, backend) ?? (await backend.run(job, timeoutMs));
  if (outcome.kind !== 'done') {
    const kernels = subject.dispatches.flatMap(({ compiled }) => compiled ?? []);
    return { kind: 'whole', verdict: withLoopDoubt(notDone(outcome, kernels, backend.info), trial) };
  }
  const verdicts = timed('judging', () =>
    judgeValues(trial, outcome.allocations!, job.modules[0]!.language, backend.info),
  );
  const reported = withOclgrindFault(verdicts, subject, backend.info, outcome.log);
  return { kind: 'compared', verdicts: await withControl(reported, trial, backend, timeoutMs) };
}

/** A wrong value is laid to a translator and its driver together. A run without the translator hints at which. */
async function withControl(
  verdicts: ReadonlyMap<string, Verdict>,
  trial: Trial,
  backend: Backend,
  timeoutMs: number,
): Promise<ReadonlyMap<string, Verdict>> {
  const { id, parts } = trial.subject;
  const { directLanguage } = backend.info;
  const verdict = verdicts.get(id);
  if (!directLanguage || backend.isControl || parts || verdict?.status !== 'mismatch') return verdicts;
  const direct: Backend = {
    ...backend,
    isControl: true,
    info: { ...backend.info, languages: [directLanguage] },
    run: (job, limit) => backend.run(job.kind === 'run' ? { ...job, direct: true } : job, limit),
  };
  // A hand-written version in that language is another kernel.
  const dispatches = trial.subject.dispatches.map((step) => ({ ...step, native: undefined }));
  const { status } = await judgeCase(
    { ...trial, subject: { ...trial.subject, dispatches } },
    direct,
    timeoutMs,
  );
  return new Map([[id, withNote(verdict, `control: without the translator, this device gives ${status}`)]]);
}

function soleVerdict({ subject }: Trial, judgement: Judgement): Verdict {
  return judgement.kind === 'whole' ? judgement.verdict : judgement.verdicts.get(subject.id)!;
}

async function judgeWithout(
  names: readonly string[],
  trial: Trial,
  backend: Backend,
  timeoutMs: number,
): Promise<Verdict> {
  const verdict = await judgeCase(withoutBuffers(trial, names), { ...backend, lacks: [] }, timeoutMs);
  return withNote({ ...verdict, output: undefined }, `not given, and so not judged: ${names.join(', ')}`);
}

/** Never rejects: a fault of our own is the verdict `error`. */
export async function judge(trial: Trial, backend: Backend, timeoutMs: number): Promise<Judgement> {
  try {
    const scratch = scratchFor(trial, backend);
    if (scratch.length > 0)
      return { kind: 'whole', verdict: await judgeWithout(scratch, trial, backend, timeoutMs) };
    const { invalid, dispatches, probe } = trial.subject;
    if (probe) return { kind: 'whole', verdict: await judgeProbe(probe, backend, timeoutMs) };
    const judgement: Judgement = invalid
      ? { kind: 'whole', verdict: await judgeInvalid(trial, backend, timeoutMs) }
      : await judgeValid(trial, backend, timeoutMs);
    if (!dispatches.some((step) => nativeVersionFor(step, backend.info))) return judgement;
    const verdict = await withVariations(soleVerdict(trial, judgement), trial, backend, async (varied) =>
      soleVerdict(trial, await judgeValid(trial, varied, timeoutMs)),
    );
    return { kind: 'whole', verdict: { ...withPaddingAdvice(verdict, trial, backend.info), native: true } };
  } catch (error) {
    if (!(error instanceof NotSupportedError)) return { kind: 'whole', verdict: errorVerdict(error) };
    const shared = error instanceof MissingFeatureError;
    return { kind: 'whole', verdict: bareVerdict('unsupported', error.message), shared };
  }
}

/** The verdict on a trial of one case. */
export async function judgeCase(trial: Trial, backend: Backend, timeoutMs: number): Promise<Verdict> {
  return soleVerdict(trial, await judge(trial, backend, timeoutMs));
}

/** From one backend's failures to findings and the files of their folders. It runs in a lane. */
import { inspect } from 'node:util';
import { confirm, type Suspect } from '../harness/engine/batch.ts';
import { compileJob, runJob } from '../harness/engine/job.ts';
import { judgeCase } from '../harness/engine/judge.ts';
import type { Backend, DeviceInfo, Job } from '../harness/engine/protocol.ts';
import type { Lender } from '../harness/engine/roster.ts';
import { generateCase } from '../harness/engine/suite.ts';
import { createTrial, type Trial } from '../harness/engine/trial.ts';
import type { Case } from '../harness/kernel/case.ts';
import { withSteadyDigest } from '../harness/reduce/garbage.ts';
import { oracleOn } from '../harness/reduce/oracle.ts';
import type { Reduction } from '../harness/reduce/reduce.ts';
import { titleOf } from '../harness/reduce/signature.ts';
import { type KnownFinding, Triage } from '../harness/reduce/triage.ts';
import type { FileSet } from '../harness/results/save-case.ts';
import { type Finding, type Result, resultSchema } from '../harness/results/schema.ts';
import { withNote } from '../harness/results/status.ts';
import type { Evidence } from '../reports/finding/evidence.ts';
import { findingFiles } from '../reports/finding/folder.ts';
import { suiteOf } from './suites.ts';

export interface InquiryRequest {
  /** A failure of a user's case comes with the case; the others are generated again from the seed. */
  readonly failures: readonly { readonly result: Result; readonly subject?: Case }[];
  readonly seed: number;
  readonly known: readonly KnownFinding[];
  readonly budget: number;
}

export interface Inquiry {
  readonly findings: readonly { readonly finding: Finding; readonly files: FileSet }[];
  /** The id of each failure's finding, in the order of the request. */
  readonly explanations: readonly string[];
  readonly attempts: number;
  /** Why the backend was given up, which cuts reductions short. */
  readonly abandoned?: string | undefined;
  /** An account of each failure that a fault of our own left unreduced. */
  readonly mishaps?: readonly string[] | undefined;
}

type Settings = Required<Pick<Evidence, 'configured' | 'timeoutMs'>>;

function jobOf({ subject }: Trial, info: DeviceInfo): Job {
  if (subject.probe) return { kind: 'probe', name: subject.probe.name };
  const [{ kernel, native }] = subject.dispatches as [Case['dispatches'][number]];
  return subject.invalid ? compileJob(subject, kernel ?? native![0]!.source, info) : runJob(subject, info);
}

/** A new finding, and the failure that was reduced to it. */
interface Discovery {
  readonly known: KnownFinding;
  readonly origin: Result;
  readonly reduction: Reduction;
  /** Of the reduced case. */
  readonly trial: Trial;
}

async function document(
  { known, origin, trial, reduction: { subject, verdict, attempts, minimal } }: Discovery,
  backend: Pick<Backend, 'id' | 'info'>,
  settings: Settings,
  askOthers: (trial: Trial) => Promise<Omit<Result, 'case'>[]>,
): Promise<Inquiry['findings'][number]> {
  const verdicts = [{ ...verdict, backend: backend.id }, ...(await askOthers(trial))];
  // The schema orders the keys, so the files are the same for a verdict that was read from a journal or a shard.
  const results = verdicts.map((each) => resultSchema.parse({ ...each, case: known.id }));
  const job = jobOf(trial, backend.info);
  const finding: Finding = {
    ...known,
    backend: backend.id,
    file: `findings/${known.id}/case.json`,
    title: titleOf(known.signature),
    case: origin.case,
    attempts,
    minimal,
    kernels: [...new Set(subject.dispatches.flatMap(({ kernel }) => kernel?.text ?? []))],
    sources: 'modules' in job ? job.modules.map(({ language, source }) => ({ language, text: source })) : [],
    results,
  };
  return { finding, files: findingFiles({ finding, trial, job, device: backend.info, ...settings }) };
}

function suspectsOf({ failures, seed }: Pick<InquiryRequest, 'failures' | 'seed'>): Suspect[] {
  return failures.map(({ result, subject }) => ({
    result,
    subject: () => subject ?? generateCase(suiteOf(result.case), result.batch ?? [result.case], seed),
  }));
}

/** Reruns failures in a fresh worker, to tell which repeat, and which of their digests would. */
export async function rerunOn(
  backend: Backend,
  request: Pick<InquiryRequest, 'failures' | 'seed'>,
  timeoutMs: number,
): Promise<Result[]> {
  const suspects = suspectsOf(request);
  const attempt = oracleOn(backend, timeoutMs);
  const results: Result[] = [];
  for (const [place, result] of (await confirm(suspects, backend, timeoutMs)).entries())
    results.push(await withSteadyDigest({ ...suspects[place]!, result }, attempt));
  return results;
}

const NEEDS_USED_WORKER =
  'This reduced case passed in a fresh worker, so a replay may pass too: it may need what earlier kernels left in memory.';

/** A reduction runs in a used worker, and its reader's replay will not. */
async function replayed(discovery: Discovery, backend: Backend, timeoutMs: number): Promise<Discovery> {
  const { reduction, trial } = discovery;
  if (reduction.attempts === 0) return discovery;
  await backend.close();
  if ((await judgeCase(trial, backend, timeoutMs)).status !== 'pass') return discovery;
  return {
    ...discovery,
    reduction: { ...reduction, verdict: withNote(reduction.verdict, NEEDS_USED_WORKER) },
  };
}

/** The failures are those of the first of `backends`. The others run each new finding. */
export async function inquire(
  request: InquiryRequest,
  [own, ...others]: readonly string[],
  lender: Lender,
  settings: Settings,
): Promise<Inquiry> {
  const { timeoutMs } = settings;
  const discoveries: Discovery[] = [];
  const explanations: string[] = [];
  const mishaps: string[] = [];
  const { attempts, abandoned, ...device } = await lender.lend(own!, async (backend) => {
    const triage = new Triage(backend.id, oracleOn(backend, timeoutMs), request.budget, request.known);
    for (const { result, subject } of suspectsOf(request)) {
      const { finding, reduction, mishap } = await triage.add({ subject: subject(), verdict: result });
      if (reduction) {
        const trial = createTrial({ ...reduction.subject, parts: undefined });
        discoveries.push({ known: finding, origin: result, reduction, trial });
      }
      if (mishap) mishaps.push(`${result.case} on ${backend.id}, which is left as it is\n${inspect(mishap)}`);
      explanations.push(finding.id);
    }
    for (const [place, each] of discoveries.entries())
      discoveries[place] = await replayed(each, backend, timeoutMs);
    return { attempts: triage.attempts, abandoned: backend.abandoned, id: backend.id, info: backend.info };
  });
  const askOthers = (trial: Trial) =>
    Promise.all(
      others.map((id) =>
        lender.lend(id, async (other) => ({ ...(await judgeCase(trial, other, timeoutMs)), backend: id })),
      ),
    );
  const findings: Inquiry['findings'][number][] = [];
  for (const discovery of discoveries) findings.push(await document(discovery, device, settings, askOthers));
  return { findings, explanations, attempts, abandoned, mishaps };
}

/** Whether a device is fit for a job, in a worker process or in a page. Uses no Node API. */
import type { Backend, DeviceInfo, Job, Outcome } from '../harness/engine/protocol.ts';
import { knownJob, textLanguageOf, wordsOf } from './known-kernels.ts';
import { totalBytes } from './runner.ts';

/** The most that a job's allocations may add up to. In base64 they must fit one JavaScript string. */
const MAX_JOB_BYTES = 320 * 2 ** 20;

/** After these, nothing is known of the worker's state. */
export const FATAL: ReadonlySet<Outcome['kind']> = new Set(['crash', 'timeout', 'error']);

const PROOF_WORDS = [0x11, 0x2200, 0x330000, 0x44000000, 5, 6, 7, 8];

/** It only copies a buffer. There is none for a backend that takes no text. */
export function proofJob({ languages }: DeviceInfo): Job | undefined {
  const language = textLanguageOf(languages);
  return language && knownJob(language, 'dst[i] = src[i]', PROOF_WORDS);
}

/**
 * A broken installation can report success and run nothing. One right word shows that kernels do run:
 * a backend that gets the others wrong is to be judged, not passed over.
 */
export async function faultInProof(backend: Backend, timeoutMs: number): Promise<string | undefined> {
  const job = proofJob(backend.info);
  if (!job) return undefined;
  const outcome = await backend.run(job, timeoutMs);
  if (outcome.kind !== 'done') return `${outcome.kind}: ${outcome.log}`;
  if (wordsOf(outcome.allocations![1]!).some((word, index) => word === PROOF_WORDS[index])) return undefined;
  return `it reported success, but the copy is not there\n${outcome.log ?? ''}`.trim();
}

/** Checked here, so that no runner has to. */
export function lackFor(job: Job, info: DeviceInfo): string | undefined {
  if (job.kind === 'probe')
    return info.probes.includes(job.name) ? undefined : `there is no probe "${job.name}"`;
  const languages = job.kind === 'run' && job.direct ? [info.directLanguage] : info.languages;
  const foreign = job.modules.find(({ language }) => !languages.includes(language));
  if (foreign) return `the backend does not compile ${foreign.language}`;
  const bytes = job.kind === 'run' ? totalBytes(job.allocations) : 0;
  return bytes > MAX_JOB_BYTES
    ? `a job may hold ${MAX_JOB_BYTES} bytes, and this one has ${bytes}`
    : undefined;
}

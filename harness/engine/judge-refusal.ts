/** Verdicts on a kernel that did not run, or that must not. */
import type { Kernel } from '../kernel/ir.ts';
import { withNote } from '../results/status.ts';
import { compile } from '../wgsl/compile.ts';
import { specialize } from '../wgsl/specialize.ts';
import { compileJob } from './job.ts';
import { type Backend, type DeviceInfo, DRIVER_REFUSED, INTERNAL_ERROR, type Outcome } from './protocol.ts';
import { requireFeatures, unadvertised } from './support.ts';
import type { Trial } from './trial.ts';
import { bareVerdict, type Verdict } from './verdict.ts';

export const SLOW_EMULATION =
  'the emulation runs one invocation at a time, so a large dispatch may need a longer --timeout';

export function notDone(
  outcome: Exclude<Outcome, { kind: 'done' }>,
  kernels: readonly Kernel[],
  info: DeviceInfo,
): Verdict {
  const verdict = bareVerdict(outcome.kind, outcome.log);
  if (outcome.kind === 'rejected' && info.api === 'host' && !info.directLanguage)
    return withNote(verdict, 'the emulation has only part of the language, so a real compiler may take this');
  if (outcome.kind === 'timeout' && info.api === 'host') return withNote(verdict, SLOW_EMULATION);
  if (outcome.kind === 'crash' && info.api === 'host' && outcome.log.includes('SIGSEGV'))
    return withNote(
      verdict,
      'on an emulation, that is mostly an access outside a buffer, or a stack of over 1 MiB',
    );
  if (outcome.kind === 'crash' && info.api === 'host' && outcome.log.includes('SIGFPE'))
    return withNote(
      verdict,
      'that is an integer division by zero, or of the least by -1: a GPU gives some value and goes on',
    );
  if (outcome.kind === 'crash' && outcome.log.includes('was ended by SIGKILL'))
    return withNote(verdict, 'gpuconform did not send that signal: the system may have run out of memory');
  if (info.languages[0] !== 'wgsl') return verdict;
  const missing = unadvertised([...new Set(kernels.flatMap((each) => each.languageFeatures))], info);
  const reason = `the device does not advertise the language extension ${missing.join(', ')}`;
  if (outcome.kind === 'crash' && missing.length > 0)
    return withNote(verdict, `${reason}, so it may refuse the kernel, but not crash`);
  if (outcome.kind !== 'rejected') return verdict;
  if (missing.length > 0 && !outcome.log.startsWith(DRIVER_REFUSED))
    return bareVerdict('unsupported', reason);
  const unchecked = [...new Set(kernels.flatMap((each) => each.unchecked ?? []))];
  const doubt = `the mistake may be the file's own: gpuconform does not check ${unchecked.join(', ')}`;
  return unchecked.length > 0 ? withNote(verdict, doubt) : verdict;
}

/** A refusal proves nothing unless the backend accepts the same kernel with the rule unbroken. */
export async function judgeInvalid(
  { subject }: Trial,
  backend: Backend,
  timeoutMs: number,
): Promise<Verdict> {
  const dispatch = subject.dispatches[0]!;
  const job = compileJob(subject, dispatch.kernel ?? dispatch.native![0]!.source, backend.info);
  if (subject.control) {
    const control = specialize(compile(subject.control.text), dispatch);
    requireFeatures(control.module.enables, backend.info);
    const outcome = await backend.run(compileJob(subject, subject.control, backend.info), timeoutMs);
    if (outcome.kind !== 'done') {
      const log = `The valid control kernel failed.\n${outcome.log}`;
      return notDone({ ...outcome, log }, [control], backend.info);
    }
  }
  const outcome = await backend.run(job, timeoutMs);
  if (outcome.kind === 'done') return bareVerdict('accepted', 'an invalid kernel was accepted');
  if (outcome.kind !== 'rejected') return notDone(outcome, [], backend.info);
  if (outcome.log.startsWith(DRIVER_REFUSED)) {
    const message = `the translator took the invalid kernel, and ${outcome.log}`;
    return bareVerdict('undetermined', message);
  }
  if (outcome.log.includes(INTERNAL_ERROR)) return bareVerdict('undetermined', outcome.log);
  return { status: 'pass', checked: 0, undetermined: 0 };
}

/** A program that shows a finding without gpuconform. */
import { compileJob, nativeVersionFor } from '../../harness/engine/job.ts';
import { dispatchesWithin, hasMargins, isOverrun, marginsOf } from '../../harness/engine/margins.ts';
import { alignmentLimitOf, type Job, type JobDispatch, needsOf } from '../../harness/engine/protocol.ts';
import { featureOf } from '../../harness/engine/support.ts';
import type { Language } from '../../harness/kernel/case.ts';
import type { Kernel } from '../../harness/kernel/ir.ts';
import { isByValue } from '../../harness/results/status.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { checksOf } from './checks.ts';
import type { Evidence } from './evidence.ts';
import { type Host, hostProgram } from './host-program.ts';
import { page } from './page.ts';
import type { Script } from './script.ts';

/** The inputs are written out as source text. */
const MOST_INPUT_BYTES = 2 ** 20;

/** A program that is built elsewhere would be refused for lack of these, and so claim the fault for ever. */
const RELATIVE_INCLUDES = /(^|\s)(-I|--include-path)(?![\s="]*([\\/]|[A-Za-z]:))/;

export type Reproducer =
  /** `command` builds and runs it; a page has none. */
  | { readonly kind: 'file'; readonly name: string; readonly text: string; readonly command?: string }
  | { readonly kind: 'none'; readonly reason: string };

const inC =
  (host: Host, command: string) =>
  (script: Script): Reproducer => ({
    kind: 'file',
    name: 'repro.c',
    text: hostProgram(script, host, command),
    command,
  });

const WRITERS: Partial<Record<Language, (script: Script) => Reproducer>> = {
  wgsl: (script) => ({ kind: 'file', name: 'repro.html', text: page(script) }),
  opencl: inC('opencl', 'cc repro.c -o repro -lOpenCL && ./repro'),
  cuda: inC('cuda', 'nvcc repro.c -o repro -lcuda -lnvrtc && ./repro'),
};

/** An invalid case also fails when the backend cannot take its valid control kernel. */
export function controlFailed({ finding, trial }: Evidence): boolean {
  return Boolean(
    trial.subject.control && finding.results[0]!.message?.startsWith('The valid control kernel'),
  );
}

function languageFeaturesOf(evidence: Evidence): string[] {
  const { control, dispatches } = evidence.trial.subject;
  const parsed = controlFailed(evidence)
    ? [compile(control!.text)]
    : dispatches.map(({ compiled }) => compiled);
  return parsed.flatMap((kernel) => kernel?.languageFeatures ?? []);
}

function limitsOf(
  dispatches: readonly JobDispatch[],
  kernels: readonly (Kernel | undefined)[],
): Record<string, number> {
  const limits: Record<string, number> = {};
  for (const [i, dispatch] of dispatches.entries()) {
    for (const [name, need] of Object.entries(needsOf(dispatch, kernels[i]?.workgroupBytes ?? 0)))
      if (need > (limits[name] ?? 1)) limits[name] = need;
    for (const argument of dispatch.arguments) {
      if (argument.kind !== 'buffer' || argument.offset === 0) continue;
      const name = alignmentLimitOf(argument);
      limits[name] = Math.min(limits[name] ?? Infinity, argument.offset & -argument.offset);
    }
  }
  return limits;
}

function scriptOf(evidence: Evidence, job: Exclude<Job, { kind: 'probe' }>): Omit<Script, 'checks'> {
  const { subject } = evidence.trial;
  const { device, flags, emulated } = evidence.device;
  // An emulation's flags are for g++, but its macros are the kernel's. A real compiler states the architecture itself.
  const macros = flags
    .map((flag, i) => (/^-[DU]$/.test(flag) ? flag + flags[i + 1] : flag))
    .filter((flag) => /^-[DU](?!__CUDA_ARCH__)./.test(flag));
  const common = {
    modules: job.modules,
    device,
    flags: emulated ? macros : flags,
    languageFeatures: languageFeaturesOf(evidence),
  };
  if (job.kind === 'run') {
    // The program is for the real API, even where an emulation found the fault.
    const real = { ...evidence.device, emulated: false };
    const margins = hasMargins(subject, real) ? marginsOf(subject, real) : undefined;
    const dispatches = margins ? dispatchesWithin(job, margins) : job.dispatches;
    const kernels = subject.dispatches.map((step) =>
      nativeVersionFor(step, real) ? undefined : step.compiled,
    );
    return {
      ...common,
      invalid: false,
      pipelines: dispatches,
      buffers: subject.buffers,
      margins,
      dispatches,
      features: [...new Set(kernels.flatMap((kernel) => kernel?.module.enables ?? []))].map(featureOf),
      limits: limitsOf(job.dispatches, kernels),
    };
  }
  const pipelines = job.pipelines.length > 0 ? job.pipelines : [{ module: 0 }];
  const invalid = !controlFailed(evidence);
  const control = invalid ? subject.control?.text : undefined;
  return { ...common, invalid, control, pipelines, buffers: [], dispatches: [], limits: {} };
}

export function reproducerOf(evidence: Evidence): Reproducer {
  const { finding, trial, device } = evidence;
  const { subject } = trial;
  const none = (reason: string): Reproducer => ({ kind: 'none', reason });
  const job = controlFailed(evidence) ? compileJob(subject, subject.control!, device) : evidence.job;
  if (job.kind === 'probe') return none('the case tests an API, not a kernel');
  const { language } = job.modules[0]!;
  const write = WRITERS[language];
  if (!write) return none(`none is written for ${language}`);
  if (language === 'wgsl' && device.directLanguage) return none('the kernel goes through a translator');
  if (job.modules.some(({ options = [] }) => RELATIVE_INCLUDES.test(options.join(' '))))
    return none('the kernel takes headers from a folder that `-I` names by a relative path');
  const script = scriptOf(evidence, job);
  if (script.buffers.reduce((sum, { bytes }) => sum + bytes.length, 0) > MOST_INPUT_BYTES)
    return none(`the buffers hold more than ${MOST_INPUT_BYTES} bytes`);
  if (job.kind === 'compile') return write({ ...script, checks: [] });
  const result = finding.results[0]!;
  const { telling, others } = checksOf(trial, result, language);
  if (isByValue(result) && telling.length === 0 && !result.differences?.some(isOverrun))
    return none('no bound on a single value shows the fault');
  return write({ ...script, checks: [...telling, ...others] });
}

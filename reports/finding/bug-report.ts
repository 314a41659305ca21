/** A finding as a Markdown bug report, short enough for an issue tracker. */

import type { JobDispatch, JobModule } from '../../harness/engine/protocol.ts';
import type { Trial } from '../../harness/engine/trial.ts';
import { boundRange, type CaseBuffer, type Language } from '../../harness/kernel/case.ts';
import { InputError, NotSupportedError } from '../../harness/kernel/errors.ts';
import type { Result, Status } from '../../harness/results/schema.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { specialize } from '../../harness/wgsl/specialize.ts';
import { clipped, code, codeBlock, table } from '../markdown-text.ts';
import { wrongPhrase } from '../summary.ts';
import { shellCommand } from '../text.ts';
import type { Evidence } from './evidence.ts';
import { PROBE_CALLS } from './probes.ts';
import { controlFailed, type Reproducer } from './reproducer.ts';
import { wordList } from './script.ts';

/** Of all the kernels together. GitHub takes 65,536 characters in an issue. */
const SOURCE_SHOWN = 30_000;
const BYTES_SHOWN = 128;

const HEADLINES: Partial<Record<Status, string>> = {
  mismatch: 'Wrong result',
  drift: 'Result outside its tolerance',
  rejected: 'Valid kernel refused',
  accepted: 'Invalid kernel accepted',
  crash: 'Crash',
  timeout: 'Hang',
  flaky: 'Result that does not repeat',
};

const HIGHLIGHTING: Record<Language, string> = {
  wgsl: 'wgsl',
  opencl: 'c',
  cuda: 'cuda',
  msl: 'cpp',
  spirv: 'text',
};

/** Nothing vouches for a hand-written version, or for the parts of a file that render. */
function headline({ finding, trial }: Evidence): string | undefined {
  const isUnchecked =
    finding.results[0]!.native ||
    trial.subject.dispatches.some(({ compiled }) => compiled?.unchecked?.length);
  return finding.status === 'rejected' && isUnchecked ? 'Kernel refused' : HEADLINES[finding.status];
}

function section(title: string, blocks: readonly string[]): string[] {
  return blocks.length > 0 ? [`## ${title}`, ...blocks] : [];
}

function environment({ finding, device }: Evidence): string {
  const libraries = device.libraries.map(({ name, version, sha256 }) => [
    code(name),
    [version && code(version), sha256 && `SHA-256 ${code(sha256.slice(0, 16))}`].filter(Boolean).join(', '),
  ]);
  return table([
    ['Backend', `${code(finding.backend)}${device.emulated ? ', emulated on the CPU' : ''}`],
    ['Device', code(device.device)],
    ['Driver', code(device.driver)],
    ['API', code(device.api)],
    ...libraries,
    ...(device.flags.length > 0 ? [['Flags', device.flags.map(code).join(' ')]] : []),
  ]);
}

function kernels(evidence: Evidence): string[] {
  const { finding, trial } = evidence;
  const versions = trial.subject.dispatches.flatMap(({ native = [] }) => native.map(({ source }) => source));
  const opaque = new Set(versions.flatMap(({ language, text }) => (language === 'wgsl' ? [text] : [])));
  const wgsl = controlFailed(evidence) ? [trial.subject.control!.text] : [...finding.kernels, ...opaque];
  const others = finding.sources.filter(({ language }) => language !== 'wgsl' && language !== 'spirv');
  const show = (text: string, language: Language): string =>
    codeBlock(
      clipped(text, Math.floor(SOURCE_SHOWN / (wgsl.length + others.length))),
      HIGHLIGHTING[language],
    );
  const origin = trial.subject.buffers.some(({ expect }) => expect)
    ? "the case's `expect`, and for other buffers of this WGSL"
    : 'this WGSL';
  const meaning = others.length > 0 && wgsl.length > 0 ? [`The allowed values are those of ${origin}:`] : [];
  return [
    ...others.map(({ text, language }) => show(text, language)),
    ...meaning,
    ...wgsl.map((text) => show(text, 'wgsl')),
  ];
}

/** What the front end has against a kernel that was accepted. */
function objection({ finding, trial }: Evidence): string[] {
  const [dispatch] = trial.subject.dispatches;
  if (finding.status !== 'accepted' || dispatch?.kernel?.language !== 'wgsl') return [];
  try {
    specialize(compile(dispatch.kernel.text), dispatch);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error instanceof NotSupportedError ? [] : [codeBlock(error.message)];
  }
}

function calls({ trial }: Evidence): string[] {
  return Object.entries(PROBE_CALLS).flatMap(([name, text]) =>
    name === trial.subject.probe?.name ? text : [],
  );
}

function describeBuffer(buffer: CaseBuffer): string {
  const { name, bytes } = buffer;
  const { offset, size } = boundRange(buffer);
  const bound = size < bytes.length ? `, of which ${size} are bound from offset ${offset}` : '';
  const shown = bytes.subarray(0, BYTES_SHOWN);
  const rest = bytes.subarray(shown.length).some(Boolean) ? ' and more in case.json' : '';
  return `${name} (${bytes.length} bytes${bound}) = [${wordList(shown)}]${rest}`;
}

/** What a kernel of C does not say itself. */
function callOf({ subject }: Trial, dispatch: JobDispatch, { language, options = [] }: JobModule): string[] {
  if (language === 'wgsl' || language === 'spirv') return [];
  const args = dispatch.arguments.map((each) =>
    each.kind === 'buffer' ? subject.buffers[each.allocation]!.name : `[${wordList(each.bytes)}] by value`,
  );
  return [
    `  arguments: ${args.join(', ')}`,
    ...(options.length > 0 ? [`  options: ${options.join(' ')}`] : []),
  ];
}

function inputs({ job, trial }: Evidence): string[] {
  if (job.kind !== 'run') return [];
  const launches = job.dispatches.flatMap((dispatch) => {
    const { entryPoint, workgroups, workgroupSize, constants = {} } = dispatch;
    const overrides = Object.entries(constants).map(([name, value]) => `, ${name} = ${value}`);
    return [
      `${entryPoint}: ${workgroups.join(' x ')} workgroups of ${workgroupSize.join(' x ')}${overrides.join('')}`,
      ...callOf(trial, dispatch, job.modules[dispatch.module]!),
    ];
  });
  const text = [...launches, ...trial.subject.buffers.map(describeBuffer)].join('\n');
  return ['Buffers are given as 32-bit words, less the zeros at their end.', codeBlock(clipped(text, 5000))];
}

function values(result: Result): string[] {
  const { differences = [] } = result;
  if (differences.length === 0) return [];
  const rows = differences.map(({ name, type, allowed, actual, inputs, remark }) => [
    code(`${name}: ${type}`),
    code(allowed),
    code(remark ? `${actual} (${remark})` : actual),
    code(clipped(inputs.map((input) => `${input.name} = ${input.value}`).join('; '), 500)),
  ]);
  return [`${wrongPhrase(result)}.`, table([['Value', 'Allowed', 'Actual', 'Inputs'], ...rows])];
}

function otherBackends([, ...others]: readonly Result[]): string[] {
  const rows = others.map(({ backend, status, differences: [first] = [], message = '' }) => [
    code(backend),
    status,
    code(first ? `${first.name} = ${first.actual}` : message.trim().split('\n')[0]!.slice(0, 200)),
  ]);
  return rows.length > 0 ? [table([['Backend', 'Status', 'Detail'], ...rows])] : [];
}

function steps({ finding, configured, timeoutMs }: Evidence, reproducer: Reproducer): string[] {
  const limit = finding.status === 'timeout' && timeoutMs ? ['--timeout', `${timeoutMs}ms`] : [];
  const replay = [
    codeBlock(
      shellCommand(['npx', 'gpuconform', 'check', 'case.json', '--backend', finding.backend, ...limit]),
      'sh',
    ),
    ...(configured
      ? [
          "That backend is an entry of the reporter's config; name yours with `--config FILE`, or put your own backend in its place. The entry's `env`, if it has one, is not in these files, and the fault may need it.",
        ]
      : []),
  ];
  if (reproducer.kind === 'none')
    return [
      `There is no stand-alone reproducer, because ${reproducer.reason}. With the attached files:`,
      ...replay,
    ];
  const standAlone = reproducer.command
    ? [
        'The attached `repro.c` prints FAIL, or dies, when the fault shows.',
        codeBlock(reproducer.command, 'sh'),
      ]
    : [
        'Open the attached `repro.html`, which prints FAIL when the fault shows, in a browser built on the same implementation: Chrome has Dawn, and Firefox has wgpu.',
      ];
  return [...standAlone, 'Or, with gpuconform and the attached case:', ...replay];
}

export function bugReport(evidence: Evidence, reproducer: Reproducer): string {
  const { finding } = evidence;
  const result = finding.results[0]!;
  const log = [result.message ?? '', ...(result.notes ?? [])].join('\n').trim();
  const extent = finding.minimal
    ? ' and reduced'
    : ' and partly reduced, so it may not need all that the title names';
  const origin = finding.attempts > 0 ? extent : '';
  return `${[
    `# ${headline(evidence)} on ${code(finding.backend)}: ${code(finding.title.slice(0, 150))}`,
    `Found by gpuconform in ${code(finding.case)}${origin}.`,
    environment(evidence),
    ...section('Kernel', kernels(evidence)),
    ...section('The calls', calls(evidence)),
    ...section('Why it is invalid', objection(evidence)),
    ...section('Inputs', inputs(evidence)),
    ...section('Allowed and actual values', values(result)),
    ...section('Log', log ? [codeBlock(log)] : []),
    ...section('The same case elsewhere', otherBackends(finding.results)),
    ...section('To reproduce', steps(evidence, reproducer)),
  ].join('\n\n')}\n`;
}

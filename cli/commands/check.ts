import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { groupBy } from '../../harness/kernel/group-by.ts';
import type { Triple } from '../../harness/kernel/ir.ts';
import { type Contents, contentsSchema } from '../../harness/results/case-file.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import { parseJson } from '../../harness/results/json.ts';
import { saveCase } from '../../harness/results/save-case.ts';
import type { Run } from '../../harness/results/schema.ts';
import { bareCases } from '../../suites/files/bare.ts';
import type { Files } from '../../suites/files/files.ts';
import { triple } from '../../suites/files/native.ts';
import { campaign, type Task } from '../campaign.ts';
import { refuseReplacedTwin, type Subject, subjectsIn } from '../check/case-files.ts';
import { namedApart } from '../check/names.ts';
import { taskFor } from '../check/task.ts';
import { TWIN, TWIN_INFO, twinsEnded } from '../check/twin.ts';
import { disk, noting, writeFile } from '../disk.ts';
import {
  assignments,
  DEFAULT_SEED,
  flag,
  hiding,
  integerFrom,
  overrideValue,
  type SharedOptions,
  seedOption,
  withSharedOptions,
} from '../options.ts';
import { printError, remark, warn } from '../print.ts';
import { publish } from '../publish.ts';
import { CannotTestError } from '../rig.ts';
import { expanded } from '../wildcards.ts';

interface CheckOptions extends SharedOptions {
  readonly seed: number;
  readonly entry?: string;
  readonly workgroups?: Triple;
  readonly constant?: Map<string, number>;
  readonly length?: Map<string, number>;
  readonly buffer?: Map<string, Contents>;
  readonly save?: string;
  readonly reportOnly?: boolean;
  readonly allowCommands?: boolean;
  readonly minChecked?: number;
}

/** The flags that shape generated inputs, as they were given. */
function generationFlags(options: CheckOptions): string[] {
  const each = (name: string, values?: ReadonlyMap<string, unknown>): string[] =>
    [...(values ?? [])].flatMap(([key, value]) => flag(name, `${key}=${JSON.stringify(value)}`));
  return [
    ...flag('entry', options.entry),
    ...flag('workgroups', options.workgroups?.join(',')),
    ...each('constant', options.constant),
    ...each('length', options.length),
    ...each('buffer', options.buffer),
  ];
}

function save(subject: Case, folder: string): void {
  const files = [...saveCase(subject, subject.id.replaceAll('/', '-'))].map(
    ([name, data]) => [join(folder, name), data] as const,
  );
  const fresh = files.filter(([path, data]) => {
    if (!existsSync(path)) return true;
    if (Buffer.from(data).equals(disk.read(path))) return false;
    throw new InputError('--save would overwrite it; name another folder', path);
  });
  for (const [path, data] of fresh) writeFile(path, data);
  remark(`${subject.id}: saved as ${files.at(-1)![0]}`);
}

async function load(path: string, options: CheckOptions, files: Files): Promise<Subject[]> {
  const extension = extname(path).toLowerCase();
  if (extension === '.json') {
    const [stray] = generationFlags(options);
    if (stray)
      throw new InputError(`${stray} is for a bare .wgsl file; a case file states its own inputs`, path);
    return subjectsIn(path, options, files);
  }
  if (extension !== '.wgsl') throw new InputError('expected a case file (.json) or a kernel (.wgsl)', path);
  const { seed, entry, workgroups, constant, length, buffer } = options;
  const constants = constant && Object.fromEntries(constant);
  const stated = { seed, entryPoint: entry, workgroups, constants, lengths: length, contents: buffer };
  return bareCases(files, path, stated, warn).map(({ subject, account, avoided }) => {
    for (const line of account) remark(`${subject.id}: ${line}`);
    if (options.save !== undefined) save(subject, options.save);
    return { file: path, first: subject, avoided: avoided.length > 0 ? avoided : undefined };
  });
}

/** A twin runs whenever its case does, but the replay of its result names it. */
function withoutTwin(backends: readonly string[] | undefined): string[] | undefined {
  const others = backends?.filter((id) => id !== TWIN);
  return others?.length === 0 ? ['cpu'] : others;
}

function withTwin(run: Run): Run {
  const ran = run.results.some(({ backend }) => backend === TWIN);
  return ran ? { ...run, backends: [...run.backends, { id: TWIN, ...TWIN_INFO }] } : run;
}

/** A pass says nothing of a hand-written version in a language that none of the backends takes. */
function warnOfUnrun(subjects: readonly Subject[], { backends }: Run): void {
  const unrun = subjects
    .flatMap(({ first }) => first.dispatches.flatMap(({ native = [] }) => native))
    .filter(({ source }) => !backends.some(({ languages }) => languages.includes(source.language)));
  for (const [language, versions] of groupBy(unrun, ({ source }) => source.language)) {
    const files = new Set(versions.map(({ source }) => source.file));
    warn(`${[...files].join(', ')} did not run, because no backend of this run takes ${language}`);
  }
}

/** A bad file is reported and makes the exit code 2, but the others still run. */
async function check(
  command: 'check' | 'reduce',
  paths: readonly string[],
  options: CheckOptions,
): Promise<void> {
  const problems: InputError[] = [];
  const noteProblem = (error: unknown): void => {
    if (!(error instanceof InputError)) throw error;
    problems.push(error);
  };
  const subjects: Subject[] = [];
  const inputs = new Set(paths);
  for (const path of new Set(paths)) {
    try {
      subjects.push(...(await load(path, options, noting(inputs))));
    } catch (error) {
      noteProblem(error);
    }
  }
  const owners = new Map<string, string>();
  const tasks: Task[] = [];
  for (const subject of namedApart(subjects)) {
    const owner = owners.get(subject.first.id);
    try {
      if (owner) throw new InputError(`its case has the same name as that of ${owner}`, subject.file);
      refuseReplacedTwin(subject);
      tasks.push(taskFor(subject, options.minChecked ?? 0, noteProblem));
    } catch (error) {
      noteProblem(error);
    }
    owners.set(subject.first.id, owner ?? subject.file);
  }
  const { seed, config, backend } = options;
  if (backend?.every((id) => id === TWIN) && tasks.length > 0 && !subjects.some(({ twin }) => twin))
    noteProblem(new InputError(`--backend ${TWIN}: none of these cases has a twin`));
  if ((seed !== DEFAULT_SEED || options.save !== undefined) && paths.every((path) => /\.json$/i.test(path)))
    warn('--seed and --save are for a bare .wgsl file; a case file states its own inputs');
  const replay = [
    ...flag('seed', seed === DEFAULT_SEED ? undefined : seed),
    ...generationFlags(options),
    ...flag('config', config),
    ...flag('min-checked', options.minChecked),
    ...(options.allowCommands ? ['--allow-commands'] : []),
  ];
  try {
    const run =
      tasks.length > 0
        ? await campaign({ command, seed, replay }, tasks, {
            ...options,
            backend: withoutTwin(backend),
          }).finally(twinsEnded)
        : undefined;
    if (run && (run.partial || run.results.length > 0)) {
      const unusable = problems.map(({ file, message }) => ({ file, message }));
      process.exitCode = publish(
        { ...withTwin(run), ...(unusable.length > 0 && { unusable }) },
        { ...options, inputs },
      );
      if (!run.partial) warnOfUnrun(subjects, run);
    }
  } catch (error) {
    if (problems.length === 0 || !(error instanceof CannotTestError)) throw error;
    remark(error.message);
  }
  for (const problem of problems) printError(problem.message);
  if (problems.length > 0) process.exitCode = EXIT.badInput;
}

function extent(text: string): Triple {
  const counts = text.split(/[,x]/).map(integerFrom(1));
  if (counts.length > 3) throw new InvalidArgumentError('Expected at most three numbers.');
  return triple(counts);
}

function share(text: string): number {
  const value = /^[\d.]+%?$/.test(text)
    ? Number.parseFloat(text) / (text.endsWith('%') ? 100 : 1)
    : Number.NaN;
  if (value <= 1) return value;
  throw new InvalidArgumentError('Expected a share, such as 90% or 0.9.');
}

function withCheckOptions(command: Command): Command {
  return withSharedOptions(command)
    .option('--report-only', 'exit 0 whatever the backends get wrong')
    .option('--min-checked <share>', 'fail a case of which less was checked, such as 90%', share)
    .option('--allow-commands', 'run the "prepare" and "twin" commands of case files')
    .optionsGroup('For a bare .wgsl file:')
    .addOption(seedOption())
    .option('--entry <name>', 'the entry point (default: each in turn)')
    .option('--workgroups <x,y,z>', 'how many workgroups to dispatch', extent)
    .option('--constant <name=value>', 'the value of an override', assignments(overrideValue))
    .option('--length <buffer=n>', 'the length of a runtime-sized array', assignments(integerFrom(1)))
    .option(
      '--buffer <buffer=json>',
      'the contents of a buffer, as in a case file',
      assignments((text) => parseJson(text, contentsSchema, '--buffer')),
    )
    .option('--save <dir>', 'write the generated case to this folder');
}

export function checkCommand(): Command {
  return withCheckOptions(new Command('check'))
    .description('run your own kernels on the backends and judge them by the reference')
    .argument('<file...>', 'case files, or bare .wgsl files, for which inputs are generated')
    .action((paths: string[], options: CheckOptions) => check('check', expanded(paths), options));
}

export function reduceCommand(): Command {
  return hiding(['no-reduce'], withCheckOptions(new Command('reduce')))
    .description('shrink a failing case, and print its kernel')
    .argument('<file>', 'a case file, or a bare .wgsl file')
    .action((path: string, options: CheckOptions) => check('reduce', [path], options));
}

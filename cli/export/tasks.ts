/** From patterns or files to the tasks of a page. This runs on the author's machine. */
import { basename } from 'node:path';
import type { PlannedBatch, Selection } from '../../harness/engine/plan.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import type { Case, NativeVersion, Source } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { bareCases } from '../../suites/files/bare.ts';
import { SUITES } from '../../suites/index.ts';
import { type CommandOptions, type Subject, subjectsIn } from '../check/case-files.ts';
import { namedApart } from '../check/names.ts';
import { disk } from '../disk.ts';
import { warn } from '../print.ts';
import { planSelection } from '../selection.ts';
import { suiteOf } from '../suites.ts';
import type { Task } from './assignment.ts';

/** The most that the buffers of a page's cases may add up to. A phone must hold them several times over. */
const MAX_PAGE_BYTES = 128 * 2 ** 20;

export const isFile = (name: string): boolean => /\.(json|wgsl)$/i.test(name);

/** The page gets published, so it holds no path but those that its author typed, and no source that it cannot run. */
function published(subject: Case): Case {
  const dispatches = subject.dispatches.map(({ kernel, native, ...rest }) => ({
    ...rest,
    kernel: kernel && renamed(kernel),
    native: native?.map(publishedVersion),
  }));
  return { ...subject, dispatches };
}

const renamed = (source: Source): Source => ({ ...source, file: source.file && basename(source.file) });

function publishedVersion({ source, options, ...rest }: NativeVersion): NativeVersion {
  return source.language === 'wgsl'
    ? { ...rest, options, source: renamed(source) }
    : { ...rest, source: renamed({ ...source, text: '' }) };
}

/** The page has the generators of `SUITES`. The cases of the other suites travel as data. */
function tasksOf(planned: PlannedBatch): Task[] {
  const suite = suiteOf(planned.suite);
  if (SUITES.includes(suite)) return [{ planned }];
  return planned.wanted.map((id) => ({ sets: [published(generateCase(suite, [id], planned.seed))] }));
}

export function suiteTasks(selection: Selection): Task[] {
  return planSelection(selection).flatMap(tasksOf);
}

async function load(file: string, options: CommandOptions & { readonly seed: number }): Promise<Subject[]> {
  if (!isFile(file))
    throw new InputError('a page runs either files or patterns; expected a .json or .wgsl file', file);
  if (/\.json$/i.test(file)) return subjectsIn(file, options);
  return bareCases(disk, file, { seed: options.seed }, warn).map(({ subject }) => ({ file, first: subject }));
}

export async function fileTasks(
  paths: readonly string[],
  options: Parameters<typeof load>[1],
): Promise<Task[]> {
  const owners = new Map<string, string>();
  let bytes = 0;
  const subjects: Subject[] = [];
  for (const path of new Set(paths)) subjects.push(...(await load(path, options)));
  return namedApart(subjects).map(({ file, first, more }) => {
    if (owners.has(first.id))
      throw new InputError(`its case has the same name as that of ${owners.get(first.id)}`, file);
    owners.set(first.id, file);
    const length = more?.sets ?? 1;
    for (const { bytes: given, expect, plainest } of first.buffers)
      bytes += length * (given.length + (expect?.length ?? 0) + (plainest?.length ?? 0));
    if (bytes > MAX_PAGE_BYTES)
      throw new InputError(`with it, the page is past the limit of ${MAX_PAGE_BYTES} bytes of buffers`, file);
    // A kernel that the reference cannot finish is the author's to hear of, not a visitor's.
    createTrial(first);
    return {
      file,
      sets: Array.from({ length }, (_, i) => published(i === 0 ? first : more!.inputSet(i))),
    };
  });
}

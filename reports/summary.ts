/** What every report format shows of a run: the matrix, and how to replay a result. */
import { groupBy } from '../harness/kernel/group-by.ts';
import { plural } from '../harness/results/exit-code.ts';
import type { BackendInfo, Finding, Result, Run } from '../harness/results/schema.ts';
import { HELD_TO, STATUSES, type Status } from '../harness/results/status.ts';
import { shellCommand } from './text.ts';

export interface Tally {
  readonly statuses: Map<Status, number>;
  checked: number;
  undetermined: number;
}

export function tally(results: readonly Result[]): Tally {
  const sum: Tally = {
    statuses: new Map(STATUSES.map((status) => [status, 0])),
    checked: 0,
    undetermined: 0,
  };
  for (const { status, checked, undetermined, count = 1 } of results) {
    sum.statuses.set(status, sum.statuses.get(status)! + count);
    sum.checked += checked;
    sum.undetermined += undetermined;
  }
  for (const [status, count] of sum.statuses) if (count === 0) sum.statuses.delete(status);
  return sum;
}

/** Whether the run's cases are a user's files, which are few enough to be shown one by one. */
export function isOfFiles({ command }: Run): boolean {
  return command === 'check' || command === 'reduce';
}

/** The rows of the matrix: a suite each, or for `check` a case each. */
export function rowsOf(run: Run): Map<string, Result[]> {
  return groupBy(run.results, (result) => (isOfFiles(run) ? result.case : result.case.split('/')[0]!));
}

/** Rounded down, so that 100% means all. */
export function checkedShare({ checked, undetermined }: Pick<Tally, 'checked' | 'undetermined'>): string {
  return `${Math.floor((1000 * checked) / (checked + undetermined || 1)) / 10}%`;
}

export function backendLabel({ id, emulated }: BackendInfo): string {
  return emulated ? `${id} (emulated)` : id;
}

/** A hunt may have drawn its seed, and whoever repeats a run does not mean to change its baseline. */
export function repeatCommand({ command, argv, seed }: Run): string {
  const words = argv.filter((word) => word !== '--update-baseline');
  if (command === 'hunt' && !words.some((word) => /^--seed(=|$)/.test(word)))
    words.splice(1, 0, '--seed', String(seed));
  return shellCommand(['npx', 'gpuconform', ...words]);
}

export function replayCommand(run: Run, result: Result): string {
  const file = run.cases.find(({ id }) => id === result.case)?.file;
  // No command line reaches a visitor's browser, but a page with just this case does.
  if (run.argv[0] === 'export')
    return shellCommand(['npx', 'gpuconform', 'export', ...run.replay, '--', file ?? result.case]);
  const subject =
    file === undefined ? ['run', result.case] : ['check', file.startsWith('-') ? `./${file}` : file];
  const seed = result.seed === undefined ? [] : ['--seed', String(result.seed)];
  const anchor = run.backends.find(({ id }) =>
    result.notes?.some((note) => note.startsWith(`${HELD_TO}${id},`)),
  );
  const backends = anchor ? `${anchor.id},${result.backend}` : result.backend;
  return shellCommand(['npx', 'gpuconform', ...subject, '--backend', backends, ...seed, ...run.replay]);
}

/** To be given in the run's folder. */
export function findingCommand({ replay }: Run, { file, backend }: Finding): string {
  const limit = replay.filter((_, i) => [replay[i], replay[i - 1]].includes('--timeout'));
  return shellCommand(['npx', 'gpuconform', 'check', file, '--backend', backend, ...limit]);
}

/** Bytes that a kernel must leave alone can be wrong too, and are not among the values checked. */
export function wrongPhrase({ wrong = 0, checked }: Result): string {
  return wrong > checked
    ? `${wrong} wrong, counting what the kernel must leave alone`
    : `${wrong} wrong, of ${plural(checked, 'value')} checked`;
}

export const RAN_AS_WRITTEN = 'A hand-written kernel ran, not a translation.';

/** The facts of one result, a line each. */
export function detailLines(result: Result): string[] {
  const lines = (result.differences ?? []).flatMap(({ name, type, allowed, actual, inputs, remark }) => [
    `${name}: ${type}${remark ? ` (${remark})` : ''}`,
    ...inputs.map((input) => `  input    ${input.name} = ${input.value}`),
    `  allowed  ${allowed}`,
    `  actual   ${actual}`,
  ]);
  if (result.wrong) lines.unshift(wrongPhrase(result));
  if (result.native) lines.push(RAN_AS_WRITTEN);
  if (result.batch) lines.push(`It fails only in a kernel shared by ${result.batch.length} cases.`);
  return [...lines, ...(result.message?.trim().split('\n') ?? []), ...(result.notes ?? [])];
}

/** One result of each suite and status before a second of any, so that a frequent fault crowds out no other. */
export function interleaved(results: readonly Result[]): Result[] {
  const groups = [...groupBy(results, (result) => `${result.status} ${result.case.split('/')[0]}`).values()];
  const ranked = groups.flatMap((group) => group.map((result, rank) => ({ result, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ result }) => result);
}

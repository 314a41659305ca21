/** Any number of runs, side by side: a column for each backend of each run, and a row for each case. */
import { groupBy } from '../harness/kernel/group-by.ts';
import { incomparability } from '../harness/results/compare.ts';
import { omissionsOf } from '../harness/results/exit-code.ts';
import type { BackendInfo, CaseInfo, Result, Run, Surprise } from '../harness/results/schema.ts';
import { backendLabel } from './summary.ts';

export interface NamedRun {
  readonly name: string;
  readonly run: Run;
}

/** Columns are never merged: the same id may be another device, driver or build in another run. */
export interface Column extends NamedRun {
  readonly index: number;
  /** Unique in the survey, and safe as the name of a file. */
  readonly key: string;
  /** Unique among runs of different names. */
  readonly label: string;
  readonly backend: BackendInfo;
  readonly results: readonly Result[];
}

export interface Row {
  readonly id: string;
  readonly info?: CaseInfo;
  /** By column. A hunt may have several results of one case, each with its seed. */
  readonly cells: (Result[] | undefined)[];
  /** A run with a fixed set of cases has it, so another such run that lacks it has a gap. */
  planned: boolean;
}

export interface Survey {
  readonly runs: readonly NamedRun[];
  readonly columns: readonly Column[];
  readonly rows: ReadonlyMap<string, Row>;
}

export function columnsOf(runs: readonly NamedRun[]): Column[] {
  const ids = runs.flatMap(({ run }) => run.backends.map(({ id }) => id));
  const keys = new Set<string>();
  return runs.flatMap(({ name, run }) => {
    const results = groupBy(run.results, ({ backend }) => backend);
    return run.backends.map((backend): Column => {
      const stem =
        backend.id
          .toLowerCase()
          .replace(/^\W|[^\w.-]/g, '_')
          .slice(0, 80) || '_';
      let key = stem;
      for (let n = 2; keys.has(key); n++) key = `${stem}-${n}`;
      const repeated = ids.indexOf(backend.id) !== ids.lastIndexOf(backend.id);
      const label = backendLabel(backend) + (repeated ? ` in ${name}` : '');
      const index = keys.add(key).size - 1;
      return { name, run, index, key, label, backend, results: results.get(backend.id) ?? [] };
    });
  });
}

export function surveyOf(runs: readonly NamedRun[]): Survey {
  const columns = columnsOf(runs);
  const infos = new Map(runs.flatMap(({ run }) => run.cases).map((info) => [info.id, info]));
  const rows = new Map<string, Row>();
  for (const { index, run, results } of columns) {
    for (const result of results) {
      const id = result.case;
      const row = rows.get(id) ?? { id, info: infos.get(id), cells: [], planned: false };
      rows.set(id, row);
      row.cells[index] ??= [];
      row.cells[index].push(result);
      row.planned ||= run.command !== 'hunt';
    }
  }
  return { runs, columns, rows };
}

/** Whether a case's id means the same kernel and inputs in both. */
export function areComparable(a: NamedRun, b: NamedRun): boolean {
  return a.run === b.run || incomparability(a.run, b.run) === undefined;
}

export function surprisesIn({ run, backend }: Column): Surprise[] {
  return run.gate?.surprises.filter((surprise) => surprise.backend === backend.id) ?? [];
}

/** What a run left untested, which none of its results shows. Each continues a sentence that names the run. */
export function gapsIn(
  { partial, shard, unusable = [], gate, backends }: Run,
  quote = (text: string) => text,
): string[] {
  const absent = gate?.surprises.filter(({ backend }) => !backends.some(({ id }) => id === backend)) ?? [];
  return [
    ...(partial ? ['was interrupted, so its results are partial'] : []),
    ...(shard ? [`is shard ${shard.index} of ${shard.count}; merge joins them`] : []),
    ...unusable.map(({ message }) => `could not use ${quote(message.split('\n')[0]!)}`),
    ...absent.map(({ backend }) => `lacks ${quote(backend)}, which its baseline records`),
  ];
}

/** Whether a backend's results leave out something that they might be taken to cover. */
export function isPartial({ run, backend }: Column): boolean {
  return gapsIn(run).length > 0 || omissionsOf(run, [backend]).length > 0;
}

/** What a reader must know before trusting these runs, or holding one against another. */
export function caveatsOf(runs: readonly NamedRun[]): string[] {
  return runs.flatMap(({ name, run }, i) => {
    const other = runs.slice(0, i).find((earlier) => incomparability(earlier.run, run));
    return [
      ...gapsIn(run).map((gap) => `The run ${name} ${gap}.`),
      ...omissionsOf(run).map((omission) => `In the run ${name}, ${omission}.`),
      ...(other ? [`${other.name} and ${name} cannot be compared: ${incomparability(other.run, run)}.`] : []),
    ];
  });
}

/** The columns that passed a case, grouped by the values that they wrote; nothing if they all agree. */
export function campsOf({ cells }: Row, columns: readonly Column[]): Column[][] | undefined {
  const outputOf = ({ index }: Column): string | undefined =>
    cells[index]?.find(({ status }) => status === 'pass' || status === 'undetermined')?.output;
  const answering = columns.filter((column) => column.run.command !== 'hunt' && outputOf(column));
  for (const first of answering) {
    const peers = answering.filter((column) => areComparable(first, column));
    if (peers.some((peer) => outputOf(peer) !== outputOf(first)))
      return [...groupBy(peers, (peer) => outputOf(peer)!).values()];
  }
  return undefined;
}

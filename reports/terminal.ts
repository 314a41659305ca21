/** The summary of a run, for a terminal or a CI log. */
import { groupBy } from '../harness/kernel/group-by.ts';
import { plural } from '../harness/results/exit-code.ts';
import { type CaseInfo, countResults, isFailure, type Result, type Run } from '../harness/results/schema.ts';
import { defectLines, errorRows, unexecutedLines } from './errors.ts';
import {
  backendLabel,
  checkedShare,
  detailLines,
  interleaved,
  isOfFiles,
  replayCommand,
  rowsOf,
  tally,
} from './summary.ts';
import { plainText } from './text.ts';

/** For each backend. The page and `results.json` hold them all. */
const FAILURES_SHOWN = 5;
const LINES_SHOWN = 12;
const ROWS_SHOWN = 40;

function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('   ')
      .trimEnd(),
  );
}

function cell(results: readonly Result[], oneCase: boolean): string {
  const counts = [...tally(results).statuses].map(([status, count]) =>
    oneCase ? status : `${count} ${status}`,
  );
  return counts.join(', ') || 'not run';
}

function matrix(run: Run): string[] {
  const row = (
    name: string,
    results: readonly Result[],
    show: (results: readonly Result[]) => string,
  ): string[] => [
    name,
    ...run.backends.map(({ id }) => show(results.filter(({ backend }) => backend === id))),
  ];
  const values = (results: readonly Result[]): string => {
    const sum = tally(results);
    return `${sum.checked.toLocaleString('en-US')} (${checkedShare(sum)})`;
  };
  return table([
    ['', ...run.backends.map(backendLabel)],
    ...[...rowsOf(run)].map(([name, results]) => row(name, results, (own) => cell(own, isOfFiles(run)))),
    row('values checked', run.results, values),
  ]);
}

function describeResult(run: Run, result: Result): string[] {
  const details = detailLines({
    ...result,
    differences: result.differences?.slice(0, isOfFiles(run) ? 3 : 1),
  });
  const shown = isOfFiles(run) ? details : details.slice(0, LINES_SHOWN);
  const lines = [...shown, `replay: ${replayCommand(run, result)}`];
  return [`${result.status}: ${result.case} on ${result.backend}`, ...lines.map((line) => `  ${line}`), ''];
}

/** Errors first, then one result of each finding. */
function sample(results: readonly Result[]): Result[] {
  const firsts = [...groupBy(interleaved(results), (result) => result.finding ?? result.case).values()].map(
    ([first]) => first!,
  );
  return firsts
    .sort((a, b) => Number(b.status === 'error') - Number(a.status === 'error'))
    .slice(0, FAILURES_SHOWN);
}

function failures(run: Run): string[] {
  const failed = run.results.filter(
    ({ status, known }) => (isFailure(status) && !known) || status === 'error',
  );
  return [...groupBy(failed, ({ backend }) => backend)].flatMap(([backend, results]) => {
    const shown = isOfFiles(run) ? results : sample(results);
    const rest = results.length - shown.length;
    return [
      ...shown.flatMap((result) => describeResult(run, result)),
      ...(rest > 0 ? [`${rest} more on ${backend} are in the report.`, ''] : []),
    ];
  });
}

function shortTable(rows: readonly (readonly string[])[]): string[] {
  const rest = rows.length > ROWS_SHOWN ? [`and ${rows.length - ROWS_SHOWN} more`] : [];
  return [...table(rows.slice(0, ROWS_SHOWN)), ...rest];
}

function section(title: string, rows: readonly (readonly string[])[]): string[] {
  return rows.length === 0 ? [] : [title, ...shortTable(rows).map((line) => `  ${line}`), ''];
}

function findings(run: Run, out: string): string[] {
  const members = groupBy(run.results, ({ finding }) => finding ?? '');
  const rows = run.findings.map(({ id, title }) => [
    id,
    plural(countResults(members.get(id) ?? []), 'case'),
    title.slice(0, 100),
  ]);
  const reduced = run.findings.filter(({ attempts }) => isOfFiles(run) && attempts > 0);
  const kernels = reduced.flatMap(({ id, kernels, results }) => [
    `${id}, reduced:`,
    '',
    ...kernels,
    ...detailLines(results[0]!),
    '',
  ]);
  return [...kernels, ...section(`Findings, each with a folder in ${out}/findings:`, rows)];
}

function surprises({ gate }: Run): string[] {
  const rows = (gate?.surprises ?? []).map((each) => [each.kind, each.backend, each.case ?? '', each.detail]);
  return section(`Differences from ${gate?.baseline} (--update-baseline accepts them):`, rows);
}

/** What the author of a kernel should know although nothing failed. */
function remarks(run: Run, info: CaseInfo): string[] {
  const results = run.results.filter((result) => result.case === info.id);
  const outputs = groupBy(
    results.filter(({ output, status }) => output && !isFailure(status)),
    ({ output }) => output!,
  );
  const isIdle =
    !info.defects?.length &&
    !info.causes?.length &&
    results.some(({ status, undetermined }) => status === 'undetermined' && undetermined === 0);
  const errors = errorRows(results);
  const isJudgedOtherwise = errors.length > 0 || results.every(({ undetermined }) => undetermined === 0);
  const camps = [...outputs.values()].map((camp) => camp.map(({ backend }) => backend).join(' = '));
  const lines = [
    ...defectLines(info),
    ...(info.causes ?? []).map(
      ({ cause, line, count }) =>
        `${plural(count, 'value')} ${isJudgedOtherwise ? `${count === 1 ? 'has' : 'have'} no bound` : 'undetermined'}: ${cause}${line ? ` (line ${line})` : ''}`,
    ),
    ...(info.boundsOnly
      ? [`no tolerance, so held only to WGSL's bounds: ${info.boundsOnly.join(', ')}`]
      : []),
    ...(info.unchecked ? [`written, but no value is checked: ${info.unchecked.join(', ')}`] : []),
    ...results.flatMap(({ backend, unchecked }) =>
      unchecked ? [`written, but at most 1% is checked on ${backend}: ${unchecked.join(', ')}`] : [],
    ),
    ...(isIdle ? ['nothing to check: on these inputs the kernel writes to no buffer'] : []),
    ...results
      .filter(({ status }) => status === 'unsupported')
      .map(({ backend, message }) => `unsupported on ${backend}: ${message}`),
    ...results
      .filter(({ status }) => !isFailure(status) || status === 'timeout')
      .flatMap(({ backend, notes }) => notes?.map((note) => `${backend}: ${note}`) ?? []),
    ...unexecutedLines(info),
    ...shortTable(errors),
    ...(camps.length > 1 ? [`outputs differ where nothing forbids it: ${camps.join(' | ')}`] : []),
  ];
  return lines.length > 0 ? [`${info.id}:`, ...lines.map((line) => `  ${line}`), ''] : [];
}

export function terminalReport(run: Run, out: string): string {
  const devices = table(
    run.backends.map((backend) => [backendLabel(backend), backend.device, backend.driver]),
  );
  const notes = isOfFiles(run) ? run.cases.flatMap((info) => remarks(run, info)) : [];
  return plainText(
    [
      '',
      ...failures(run),
      ...notes,
      ...findings(run, out),
      ...surprises(run),
      ...devices,
      '',
      ...matrix(run),
      '',
    ].join('\n'),
  );
}

/** A run as GitHub Actions shows it: a step summary, and annotations. */
import { groupBy } from '../harness/kernel/group-by.ts';
import { type Conclusion, EXIT, plural } from '../harness/results/exit-code.ts';
import type { Run } from '../harness/results/schema.ts';
import { type Alarm, alarmDetails, alarmsOf } from './alarms.ts';
import { clipped, code, codeBlock, table } from './markdown-text.ts';
import { backendLabel, rowsOf, tally } from './summary.ts';
import { plainText } from './text.ts';

/** GitHub shows ten annotations of a level for each step, and drops a summary of more than 1 MiB. */
const ANNOTATIONS_SHOWN = 10;
const GROUPS_SHOWN = 20;
const ROWS_SHOWN = 100;
const TEXT_SHOWN = 4000;

/** The alarms of one finding, or else of one kind on one backend, go together. */
function alarmGroups(run: Run): Alarm[][] {
  const keyOf = ({ backend, kind, result, file }: Alarm): string =>
    `${backend} ${kind} ${result?.finding ?? file}`;
  return [...groupBy(alarmsOf(run), keyOf).values()];
}

function titleOf([first, ...rest]: readonly Alarm[]): string {
  const more = rest.length > 0 ? ` and ${rest.length} more` : '';
  return `${first!.case ?? 'all cases'}${more} on ${first!.backend}`;
}

function textOf(run: Run, alarm: Alarm): string {
  return clipped([alarm.headline, ...alarmDetails(run, alarm)].join('\n'), TEXT_SHOWN);
}

function matrix(run: Run): string {
  const all = [...rowsOf(run)];
  const rest = all.length > ROWS_SHOWN ? [[`and ${all.length - ROWS_SHOWN} more`]] : [];
  const rows = all.slice(0, ROWS_SHOWN).map(([name, results]) => [
    code(name),
    ...run.backends.map(({ id }) => {
      const { statuses } = tally(results.filter(({ backend }) => backend === id));
      return [...statuses].map(([status, count]) => `${count} ${status}`).join(', ') || 'not run';
    }),
  ]);
  return table([
    ['', ...run.backends.map((backend) => code(backendLabel(backend)))],
    ['Device', ...run.backends.map(({ device }) => code(device))],
    ['Driver', ...run.backends.map(({ driver }) => code(driver))],
    ...rows,
    ...rest,
  ]);
}

function describeGroup(run: Run, group: readonly Alarm[]): string[] {
  const first = group[0]!;
  const finding = run.findings.find(({ id }) => id === first.result?.finding);
  const heading = [`### ${code(titleOf(group))}`, codeBlock(textOf(run, first))];
  if (!finding) return heading;
  const reduced =
    finding.attempts > 0 ? [codeBlock(clipped(finding.kernels.join('\n'), TEXT_SHOWN), 'wgsl')] : [];
  return [...heading, `Finding ${code(finding.id)}: ${code(finding.title.slice(0, 200))}`, ...reduced];
}

export function stepSummary(run: Run, { reason }: Conclusion): string {
  const groups = alarmGroups(run);
  const rest = groups.length - GROUPS_SHOWN;
  return `${[
    // What follows a colon is a driver's.
    `## gpuconform ${run.command}: ${reason.replace(/(?<=: ).*/s, code)}`,
    ...(run.shard ? [`This is shard ${run.shard.index} of ${run.shard.count}.`] : []),
    matrix(run),
    ...groups.slice(0, GROUPS_SHOWN).flatMap((group) => describeGroup(run, group)),
    ...(rest > 0 ? [`The HTML report has ${plural(rest, 'other group')}.`] : []),
  ].join('\n\n')}\n\n`;
}

function escaped(text: string, special: RegExp): string {
  return plainText(text).replace(special, encodeURIComponent);
}

/** Workflow commands, a line each. `inRepository` gives a user's path as seen from the repository's root. */
export function annotations(
  run: Run,
  conclusion: Conclusion,
  inRepository: (path: string) => string,
): string[] {
  const level = conclusion.code === EXIT.ok ? 'warning' : 'error';
  return alarmGroups(run)
    .slice(0, ANNOTATIONS_SHOWN)
    .map((group) => {
      const first = group[0]!;
      const file = first.file ?? run.cases.find(({ id }) => id === first.case)?.file ?? run.gate?.baseline;
      const properties = Object.entries({ ...(file && { file: inRepository(file) }), title: titleOf(group) });
      const list = properties.map(([key, value]) => `${key}=${escaped(value, /[%\n:,]/g)}`).join(',');
      return `::${level} ${list}::${escaped(textOf(run, first), /[%\n]/g)}`;
    });
}

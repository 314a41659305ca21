import { basename, dirname, join, resolve } from 'node:path';
import { Command } from 'commander';
import { badge } from '../../reports/badge.ts';
import { csvReport } from '../../reports/csv.ts';
import { htmlReport } from '../../reports/html/report.ts';
import { markdownReport } from '../../reports/markdown.ts';
import { countPhrases, standingOf } from '../../reports/standing.ts';
import { caveatsOf, columnsOf, type NamedRun } from '../../reports/survey.ts';
import { writeFile } from '../disk.ts';
import { claimFolder, warnOfStaleBadges } from '../out-folder.ts';
import { print } from '../print.ts';
import { readRun } from '../read-run.ts';
import { expanded } from '../wildcards.ts';

/** A report gets published, so a run is named by no more of its path than tells it from the others. */
function readRuns(paths: readonly string[]): NamedRun[] {
  const placeOf = (path: string): string => resolve(basename(path) === 'results.json' ? dirname(path) : path);
  const places = [...new Map(paths.map((path) => [placeOf(path), path]))];
  const endOf = (place: string, depth: number): string => place.split(/[/\\]/).slice(-depth).join('/');
  return places.map(([place, path]) => {
    let depth = 1;
    while (places.some(([other]) => other !== place && endOf(other, depth) === endOf(place, depth))) depth++;
    return { name: endOf(place, depth), run: readRun(path) };
  });
}

function report(paths: readonly string[], { out }: { readonly out: string }): void {
  const runs = readRuns(expanded(paths));
  const columns = columnsOf(runs);
  const names = ['index.html', 'results.csv', ...columns.flatMap(({ key }) => [`${key}.md`, `${key}.svg`])];
  claimFolder(out, names);
  warnOfStaleBadges(out, names);
  writeFile(join(out, 'index.html'), htmlReport(runs));
  writeFile(join(out, 'results.csv'), csvReport(columns));
  const lines = columns.map((column) => {
    const stem = join(out, column.key);
    writeFile(`${stem}.md`, markdownReport(column));
    writeFile(`${stem}.svg`, badge(column));
    const counts = countPhrases(standingOf(column.results)).join(', ') || 'not run';
    return `${column.label}, ${column.backend.device}: ${counts} (${stem}.md, .svg)`;
  });
  print([...lines, ...caveatsOf(runs), `Report: ${join(out, 'index.html')}`].join('\n'));
}

export function reportCommand(): Command {
  return new Command('report')
    .description('show runs from any machines side by side: HTML, Markdown, CSV and badges')
    .argument('<dir...>', 'the folder of each run, or its results file')
    .option('--out <dir>', 'the folder for the reports', 'gpuconform-report')
    .action(report);
}

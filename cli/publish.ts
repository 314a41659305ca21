import { basename, join, resolve } from 'node:path';
import { type ConcludeOptions, conclude } from '../harness/results/exit-code.ts';
import type { Run } from '../harness/results/schema.ts';
import { htmlReport } from '../reports/html/report.ts';
import { junitReport } from '../reports/junit.ts';
import { terminalReport } from '../reports/terminal.ts';
import { plainText } from '../reports/text.ts';
import { writeFile } from './disk.ts';
import { inert, tellGitHub } from './github.ts';
import { removeStaleFindings } from './out-folder.ts';

/** Writes the results and the reports, prints the summary, and gives the exit code. */
export function publish(run: Run, options: ConcludeOptions & { readonly out: string }): number {
  const page = join(options.out, 'index.html');
  writeFile(join(options.out, 'results.json'), `${JSON.stringify(run)}\n`);
  writeFile(page, htmlReport([{ name: basename(resolve(options.out)), run }]));
  writeFile(join(options.out, 'junit.xml'), junitReport(run));
  removeStaleFindings(options.out, run);
  const { code, reason } = conclude(run, options);
  console.log(inert(terminalReport(run, options.out)));
  tellGitHub(run, { code, reason });
  console.log(inert(plainText(`Report: ${page}\nExit ${code}: ${reason} (${run.seconds.toFixed(1)} s)`)));
  return code;
}

import { basename, join, resolve } from 'node:path';
import { type ConcludeOptions, conclude } from '../harness/results/exit-code.ts';
import type { Run } from '../harness/results/schema.ts';
import { htmlReport } from '../reports/html/report.ts';
import { junitReport } from '../reports/junit.ts';
import { terminalReport } from '../reports/terminal.ts';
import { writeFile } from './disk.ts';
import { tellGitHub } from './github.ts';
import { removeStaleFindings } from './out-folder.ts';
import { print } from './print.ts';

interface PublishOptions extends ConcludeOptions {
  readonly out: string;
  /** The files that the command read. */
  readonly inputs?: Iterable<string>;
}

/** Writes the results and the reports, prints the summary, and gives the exit code. */
export function publish(run: Run, options: PublishOptions): number {
  const page = join(options.out, 'index.html');
  writeFile(join(options.out, 'results.json'), `${JSON.stringify(run)}\n`);
  writeFile(page, htmlReport([{ name: basename(resolve(options.out)), run }]));
  writeFile(join(options.out, 'junit.xml'), junitReport(run));
  removeStaleFindings(options.out, run, options.inputs);
  const { code, reason } = conclude(run, options);
  print(terminalReport(run, options.out));
  tellGitHub(run, { code, reason });
  print(`Report: ${page}\nExit ${code}: ${reason} (${run.seconds.toFixed(1)} s)`);
  return code;
}

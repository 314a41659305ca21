/** Speaks to GitHub Actions, when its variables say that it is listening. */
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Conclusion } from '../harness/results/exit-code.ts';
import type { Run } from '../harness/results/schema.ts';
import { annotations, stepSummary } from '../reports/github.ts';
import { onDisk } from './disk.ts';

const inActions = (): boolean => process.env.GITHUB_ACTIONS === 'true';

const WORKFLOW_COMMAND = /^\s*::|##\[/m;

/** Actions obeys any line of output that looks like a workflow command, as one of a driver's log may. */
export function inert(text: string): string {
  if (!inActions() || !WORKFLOW_COMMAND.test(text)) return text;
  const token = randomUUID();
  return `::stop-commands::${token}\n${text}\n::${token}::`;
}

export function tellGitHub(run: Run, conclusion: Conclusion): void {
  const { GITHUB_STEP_SUMMARY: summary, GITHUB_WORKSPACE: root = '.' } = process.env;
  if (summary) onDisk('write it', summary, () => appendFileSync(summary, stepSummary(run, conclusion)));
  if (!inActions()) return;
  for (const line of annotations(run, conclusion, (path) => relative(root, path).replaceAll(sep, '/')))
    console.log(line);
}

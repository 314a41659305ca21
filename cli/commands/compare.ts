import { Command } from 'commander';
import { InputError } from '../../harness/kernel/errors.ts';
import {
  CHANGE_KINDS,
  type Change,
  changesBetween,
  concludeComparison,
  incomparability,
} from '../../harness/results/compare.ts';
import type { Result, Run } from '../../harness/results/schema.ts';
import { expectationFor } from '../../harness/results/status.ts';
import { backendLabel, replayCommand } from '../../reports/summary.ts';
import { caveatsOf } from '../../reports/survey.ts';
import { print } from '../print.ts';
import { readRun } from '../read-run.ts';

/** Of each kind, unless `--all` is given. */
const CHANGES_SHOWN = 40;

function describeRun(label: string, { backends }: Run): string[] {
  return backends.map((each) => `${label}: ${backendLabel(each)}, ${each.device}, ${each.driver}`);
}

function describeChanges(changes: readonly Change[], after: Run, limit: number): string[] {
  const outcome = (result?: Result): string => (result ? expectationFor(result) : 'not run');
  return CHANGE_KINDS.flatMap((kind) => {
    const own = changes.filter((change) => change.kind === kind);
    const lines = own
      .slice(0, limit)
      .map(
        (each) =>
          `${kind}: ${each.case} on ${each.backend}: ${outcome(each.before)} -> ${outcome(each.after)}`,
      );
    if (own.length > limit) lines.push(`  and ${own.length - limit} more (--all lists them)`);
    if (kind !== 'fixed' && own[0]?.after)
      lines.push(`  replay the first: ${replayCommand(after, own[0].after)}`);
    return own.length > 0 ? [...lines, ''] : [];
  });
}

function compare(oldPath: string, newPath: string, options: { readonly all?: boolean }): void {
  const [before, after] = [readRun(oldPath), readRun(newPath)];
  const obstacle = incomparability(before, after);
  if (obstacle) throw new InputError(`${oldPath} and ${newPath} cannot be compared: ${obstacle}`);
  const changes = changesBetween(before, after);
  const { code, reason } = concludeComparison(before, after, changes);
  const lines = [
    ...describeRun('old', before),
    ...describeRun('new', after),
    ...caveatsOf([
      { name: oldPath, run: before },
      { name: newPath, run: after },
    ]),
    '',
    ...describeChanges(changes, after, options.all ? Number.POSITIVE_INFINITY : CHANGES_SHOWN),
    `Exit ${code}: ${reason}`,
  ];
  print(lines.join('\n'));
  process.exitCode = code;
}

export function compareCommand(): Command {
  return new Command('compare')
    .description('list what regressed, changed, went missing or was fixed between two runs')
    .argument('<old>', 'the folder of a run, or its results.json')
    .argument('<new>', 'the same, of the later run')
    .option('--all', `list every change, not just ${CHANGES_SHOWN} of each kind`)
    .action(compare);
}

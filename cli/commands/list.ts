import { Command } from 'commander';
import type { PlannedBatch } from '../../harness/engine/plan.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import { coverageOf } from '../../suites/coverage.ts';
import { type SelectionOptions, withSelectionOptions } from '../options.ts';
import { warn } from '../print.ts';
import { noCaseLeftBy, planSelection } from '../selection.ts';
import { suiteOf } from '../suites.ts';

function printCoverage(batches: readonly PlannedBatch[]): void {
  const tags = new Set(
    batches.flatMap(({ wanted, seed }) => generateCase(suiteOf(wanted[0]!), wanted, seed).tags),
  );
  for (const { title, covered, missing } of coverageOf(tags)) {
    console.log(`${title}: ${covered.length} of ${covered.length + missing.length}`);
    console.log(
      `  generated: ${covered.join(' ') || 'none'}\n  not generated: ${missing.join(' ') || 'none'}`,
    );
  }
}

function list(
  patterns: readonly string[],
  options: SelectionOptions & { readonly coverage?: boolean },
): void {
  const batches = planSelection({ ...options, patterns });
  if (batches.length === 0) warn(noCaseLeftBy(patterns));
  if (options.coverage) printCoverage(batches);
  else for (const { wanted } of batches) console.log(wanted.join('\n'));
}

export function listCommand(): Command {
  return withSelectionOptions(new Command('list'))
    .description('print case ids')
    .option('--coverage', 'print which parts of WGSL the cases use, and which they do not')
    .action(list);
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { InputError } from '../../harness/kernel/errors.ts';
import { bundled, htmlDocument } from '../../reports/html/document.ts';
import { counted } from '../../reports/standing.ts';
import { GENERATOR_VERSION } from '../../suites/version.ts';
import type { CommandOptions } from '../check/case-files.ts';
import { writeFile } from '../disk.ts';
import { type Assignment, caseCount, packAssignment } from '../export/assignment.ts';
import { fileTasks, isFile, suiteTasks } from '../export/tasks.ts';
import {
  flag,
  profileOption,
  type SelectionOptions,
  seedOption,
  timeoutFlag,
  timeoutOption,
} from '../options.ts';
import { claimFolder, PREPARED } from '../out-folder.ts';
import { print, warn } from '../print.ts';
import { VERSION } from '../version.ts';
import { expanded } from '../wildcards.ts';

async function exportPage(
  names: readonly string[],
  options: SelectionOptions & CommandOptions,
): Promise<void> {
  const { out, seed, timeout, allowCommands } = options;
  const profile = names.some(isFile) ? undefined : options.profile;
  const tasks = profile
    ? suiteTasks({ patterns: names, profile, seed })
    : await fileTasks(expanded(names), options);
  const replay = [
    ...flag('profile', profile),
    ...flag('seed', seed),
    ...timeoutFlag(options),
    ...(allowCommands ? ['--allow-commands'] : []),
  ];
  if (tasks.length === 0) throw new InputError('the patterns leave no case to run');
  const assignment: Assignment = {
    header: {
      version: 1,
      tool: VERSION,
      generator: GENERATOR_VERSION,
      command: profile ? 'run' : 'check',
      argv: ['export', ...names, ...replay],
      seed,
      profile,
      replay,
    },
    tasks,
    timeoutMs: timeout,
    worker: bundled('export-worker.js'),
  };
  claimFolder(out, ['index.html']);
  const page = join(out, 'index.html');
  writeFile(
    page,
    htmlDocument({
      title: 'gpuconform: test this device',
      script: 'export',
      json: packAssignment(assignment),
      fallback: 'This page needs JavaScript and WebGPU. Nothing was tested.',
      runsCases: true,
    }),
  );
  const prepared = join(out, PREPARED);
  if (existsSync(prepared)) warn(`the page does not need ${prepared}, so leave it out of what you publish`);
  print(`Page: ${page} (${counted(caseCount(tasks), 'case')})`);
}

export function exportCommand(): Command {
  return new Command('export')
    .description("write a page that runs cases on its visitor's own WebGPU")
    .argument('[pattern-or-file...]', 'globs over case ids, or your own case files and .wgsl kernels')
    .addOption(profileOption('smoke'))
    .addOption(seedOption())
    .addOption(timeoutOption())
    .option('--allow-commands', 'run the prepare commands of case files')
    .option('--out <dir>', 'the folder for the page', 'gpuconform-page')
    .action(exportPage);
}

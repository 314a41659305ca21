import { mkdirSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { createTrial } from '../../harness/engine/trial.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { backendSpec, loadConfig } from '../../runners/config.ts';
import { loadCaseFile } from '../../suites/files/load.ts';
import { bisectBackends } from '../bisect/backends.ts';
import { bisectCommits, type CommitSearch } from '../bisect/commits.ts';
import { type Bisection, readVersion } from '../bisect/version.ts';
import { disk, onDisk, writeFile } from '../disk.ts';
import { hiding, type SharedOptions, withSharedOptions } from '../options.ts';
import { BISECTION, claimFolder } from '../out-folder.ts';
import { print } from '../print.ts';

interface BisectOptions extends SharedOptions {
  readonly git?: CommitSearch['range'];
  readonly build?: string;
}

function range(text: string): CommitSearch['range'] {
  const [older, newer, ...rest] = text.split('..');
  if (!older || !newer || newer.startsWith('.') || rest.length > 0)
    throw new InvalidArgumentError('Expected GOOD..BAD, such as v1.2..HEAD.');
  return [older, newer];
}

/** The case and the config are read once, before any other commit is checked out. */
async function search(subject: Case, options: BisectOptions): Promise<Bisection> {
  const { backend = [], git, build, timeout } = options;
  if ((git === undefined) !== (build === undefined)) throw new InputError('--git and --build go together');
  if (git && backend.length !== 1)
    throw new InputError('--git needs one --backend: the one that --build makes');
  if (!git && backend.length < 2)
    throw new InputError('name two or more backends in order with --backend, or give --git and --build');
  const config = await loadConfig(options.config);
  const specs = backend.map((id) => backendSpec(id, config));
  if (!git) return bisectBackends(specs, (spec) => readVersion(spec, subject, timeout));
  return bisectCommits({
    range: git,
    build: build!,
    logs: join(options.out, 'builds'),
    read(signal) {
      // The backend starts in the config's folder, which git removes for a commit that has no file in it.
      const { directory = '.' } = specs[0]!;
      onDisk('create it', directory, () => mkdirSync(directory, { recursive: true }));
      return readVersion(specs[0]!, subject, timeout, signal);
    },
  });
}

async function bisect(path: string, options: BisectOptions): Promise<void> {
  if (extname(path).toLowerCase() !== '.json')
    throw new InputError('expected a case file (.json); `check --save` makes one of a bare kernel', path);
  const subject = loadCaseFile(disk, path);
  // A case that the reference cannot finish is refused now, not after a build.
  createTrial(subject);
  claimFolder(options.out, [BISECTION]);
  const file = join(options.out, BISECTION);
  // A search that ends in an error must not leave an earlier one's answer.
  onDisk('remove it', file, () => rmSync(file, { force: true }));
  const { steps, suspects, code, conclusion } = await search(subject, options);
  print(`\n${conclusion}`);
  const record = {
    version: 1,
    suspects,
    steps: steps.map(({ version, reading }) => ({ version, ...reading })),
  };
  writeFile(file, `${JSON.stringify(record, undefined, 2)}\n`);
  process.exitCode = code;
}

export function bisectCommand(): Command {
  const command = hiding(['jobs', 'reduce-budget', 'no-reduce'], withSharedOptions(new Command('bisect')));
  command.options.find(({ long }) => long === '--backend')!.description =
    'the backends to try, in order; with --git, the one that --build makes';
  return command
    .description(
      "find the backend in the ordered --backend list, or the commit, at which a case's verdict changes",
    )
    .argument('<file>', "a case file, such as a finding's case.json")
    .option('--git <good..bad>', 'search these commits of the repository in the working directory', range)
    .option('--build <command>', 'the shell command that builds the backend from a commit')
    .action(bisect);
}

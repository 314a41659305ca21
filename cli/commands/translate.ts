import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Command, Option } from 'commander';
import type { Dispatch, Target } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { describeKernel } from '../../harness/lower/describe.ts';
import { lower } from '../../harness/lower/lower.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { inFile } from '../../harness/wgsl/refusal.ts';
import { specialize } from '../../harness/wgsl/specialize.ts';
import { readText, stemOf } from '../../suites/files/files.ts';
import { loadCaseFile } from '../../suites/files/load.ts';
import { disk, writeFile } from '../disk.ts';
import { assignments, integerFrom, overrideValue } from '../options.ts';
import { remark, warn } from '../print.ts';

interface TranslateOptions {
  readonly to: Target;
  readonly entry?: string;
  readonly constant?: Map<string, number>;
  readonly dispatch?: number;
  readonly name: string;
  readonly out?: string;
  readonly json?: boolean;
}

type Choice = Pick<Dispatch, 'kernel' | 'entryPoint' | 'constants'>;

const EXTENSIONS: Readonly<Record<Target, string>> = { cuda: 'cu', opencl: 'cl', msl: 'metal' };

function choicesIn(path: string): readonly Choice[] {
  const extension = extname(path).toLowerCase();
  if (extension === '.json') return loadCaseFile(disk, path, ['inputSets', 'twin']).dispatches;
  if (extension !== '.wgsl') throw new InputError('expected a kernel (.wgsl) or a case file (.json)', path);
  return [{ kernel: { language: 'wgsl', text: readText(disk, path), file: path } }];
}

function choose(path: string, dispatch: number | undefined): Choice {
  const choices = choicesIn(path);
  const keys = choices.map(({ kernel, entryPoint, constants }) =>
    JSON.stringify([kernel?.text, entryPoint, constants]),
  );
  if (dispatch === undefined && new Set(keys).size > 1) {
    throw new InputError(
      `its dispatches differ; choose one with --dispatch, from 1 to ${choices.length}`,
      path,
    );
  }
  const choice = choices[(dispatch ?? 1) - 1];
  if (!choice) throw new InputError(`there is no dispatch ${dispatch}; the last is ${choices.length}`, path);
  return choice;
}

function translate(path: string, options: TranslateOptions): void {
  const { kernel: source, entryPoint, constants } = choose(path, options.dispatch);
  if (!source) throw new InputError('the case has no WGSL kernel to translate', path);
  const kernel = specialize(
    compile(source.text, source.file),
    {
      entryPoint: options.entry ?? entryPoint,
      constants: { ...constants, ...Object.fromEntries(options.constant ?? []) },
    },
    source.file,
  );
  const lowered = inFile(source.file, () => lower(kernel, options.to, options.name));
  const description = `${JSON.stringify(describeKernel(kernel, options.to, lowered), undefined, 2)}\n`;

  if (options.out !== undefined) {
    // With the target in its name, the description cannot replace a case file or another target's.
    const file = join(options.out, `${stemOf(path)}.${EXTENSIONS[options.to]}`);
    const earlier = existsSync(`${file}.json`) ? readText(disk, `${file}.json`) : undefined;
    if (earlier?.includes('"wgslEntryPoint"') === false)
      throw new InputError(
        'it is not a description, and would be replaced; name another folder',
        `${file}.json`,
      );
    if (existsSync(file) && earlier === undefined) {
      throw new InputError(
        'it has no description beside it, so may be hand-written; name another folder',
        file,
      );
    }
    const own = `"wgslEntryPoint": ${JSON.stringify(kernel.entryPoint.name)}`;
    if (existsSync(file) && !earlier?.includes(own))
      warn(`${file} held another entry point, which is replaced; give each its own --out`);
    writeFile(`${file}.json`, description);
    writeFile(file, lowered.source);
    remark(`Wrote ${file} and ${file}.json`);
  }
  if (options.json) process.stdout.write(description);
  else if (options.out === undefined) process.stdout.write(lowered.source);
}

export function translateCommand(): Command {
  return new Command('translate')
    .description('write a WGSL kernel as CUDA, OpenCL C or MSL, with a description of its entry point')
    .argument('<file>', 'a .wgsl file or a case file')
    .addOption(
      new Option('--to <target>', 'the language to write')
        .choices(Object.keys(EXTENSIONS))
        .makeOptionMandatory(),
    )
    .option('--entry <name>', 'the WGSL entry point, where there are several')
    .option('--constant <name=value>', 'the value of an override', assignments(overrideValue))
    .option('--dispatch <n>', "which of a case file's dispatches, from 1", integerFrom(1))
    .option('--name <name>', 'the name of the kernel function', 'entry')
    .option('--out <dir>', 'write the source and the description to this folder (default: print the source)')
    .option('--json', 'print the description')
    .action(translate);
}

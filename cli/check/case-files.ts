/** From a case file to what `check` runs: its variants, each prepared, with its input sets and its twin. */
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { digest } from '../../harness/kernel/hash.ts';
import { positionInJson } from '../../harness/results/json.ts';
import type { CaseInfo } from '../../harness/results/schema.ts';
import type { Files } from '../../suites/files/files.ts';
import { openVariant } from '../../suites/files/load.ts';
import { fillIn, type Variant, variantsOf } from '../../suites/files/variants.ts';
import { disk, onDisk } from '../disk.ts';
import { delayingSignals, lateSignal } from '../interruption.ts';
import { PREPARED } from '../out-folder.ts';
import { warn } from '../print.ts';
import { execute } from './command.ts';
import { doubtsAbout } from './doubts.ts';
import { misspeltIn, stampsOf, type Twin } from './twin-command.ts';

/** One row of the results. */
export interface Subject {
  readonly file: string;
  /** With its first set of inputs. */
  readonly first: Case;
  readonly more?: { readonly sets: number; inputSet(index: number): Case };
  readonly twin?: Twin;
  /** The `stampsOf` its twin, just after its `prepare`. */
  readonly prepared?: readonly (string | undefined)[];
  readonly avoided?: CaseInfo['avoided'];
}

export interface CommandOptions {
  readonly allowCommands?: boolean;
  readonly out: string;
  /** In milliseconds. */
  readonly timeout: number;
}

async function subjectOf(
  variant: Variant,
  { allowCommands, out, timeout }: CommandOptions,
  files: Files,
): Promise<Subject> {
  const { id, path } = variant;
  const cwd = dirname(resolve(path));
  const prepared = resolve(
    out,
    PREPARED,
    `${id.replace(/[^\w=,-]/g, '_').slice(0, 100)}-${digest(resolve(path) + id)}`,
  );
  const text = fillIn(variant.text, new Map([['prepared', prepared]]));
  const { file, inputSet } = openVariant(files, { ...variant, text });
  const refuse = (key: string, reason: string): never => {
    throw new InputError(`${key}: ${reason}`, path, positionInJson(variant.text, [key]));
  };
  for (const key of ['prepare', 'twin'] as const) {
    if (file[key] && !allowCommands)
      refuse(key, `this runs ${JSON.stringify(file[key])}; if you trust the file, add --allow-commands`);
  }
  if (file.prepare) {
    // What an earlier run left must not pass for this command's work.
    onDisk('write to it', prepared, () => {
      rmSync(prepared, { recursive: true, force: true });
      mkdirSync(prepared, { recursive: true });
    });
    const command = file.prepare;
    const failure = await delayingSignals(async (signal) => {
      const ending = await execute(command, cwd, { timeoutMs: timeout, signal, withChildren: true });
      if (ending) await lateSignal(signal);
      return ending;
    });
    if (failure) refuse('prepare', failure.log);
  }
  const first = inputSet(0);
  for (const doubt of doubtsAbout(file, first, cwd)) warn(`${id}: ${doubt}`);
  const twin = file.twin && { command: file.twin, cwd };
  const misspelt = twin && misspeltIn(twin, first);
  if (misspelt && twin.command.includes(`{${misspelt}}`)) refuse('twin', `there is no buffer "${misspelt}"`);
  if (misspelt) warn(`${id}: its twin has {${misspelt}}, but there is no such buffer`);
  return {
    file: path,
    first,
    more: file.inputSets === undefined ? undefined : { sets: file.inputSets, inputSet },
    twin,
    prepared: twin && file.prepare && onDisk("read its twin's files", path, () => stampsOf(twin)),
  };
}

/** Every `prepare` runs before any twin does. */
export function refuseReplacedTwin({ file, first, twin, prepared }: Subject): void {
  if (!twin || !prepared) return;
  const now = onDisk("read its twin's files", file, () => stampsOf(twin));
  const replaced = twin.command.find((_, i) => prepared[i] !== undefined && now[i] !== prepared[i]);
  if (replaced !== undefined)
    throw new InputError(
      `twin: a later "prepare" replaced the ${replaced} of ${first.id}; write it under {prepared}`,
      file,
    );
}

export async function subjectsIn(path: string, options: CommandOptions, files = disk): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const variant of variantsOf(files, path)) subjects.push(await subjectOf(variant, options, files));
  return subjects;
}

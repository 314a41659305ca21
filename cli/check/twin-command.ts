/** A CPU twin's command, which rewrites the files that hold a case's buffers. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Outcome } from '../../harness/engine/protocol.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { digest } from '../../harness/kernel/hash.ts';
import { makeScratch, nameScratch, removeScratch } from '../../runners/worker/scratch.ts';
import { execute, type Limits } from './command.ts';

const MOST_DIGESTED_BYTES = 8 * 2 ** 20;

export interface Twin {
  /** `{NAME}` in a word stands for the file of that buffer. */
  readonly command: readonly string[];
  readonly cwd: string;
}

/** The buffers that the command does not name. */
export function withheldFrom({ command }: Twin, { buffers }: Case): string[] {
  return buffers
    .map(({ name }) => name)
    .filter((name) => !command.some((word) => word.includes(`{${name}}`)));
}

/** A `{NAME}` of no buffer, while some buffer goes unnamed. */
export function misspeltIn(twin: Twin, subject: Case): string | undefined {
  if (withheldFrom(twin, subject).length === 0) return undefined;
  // With one dispatch an unnamed output is reported anyway, so the braces of an inline script are let be.
  const words = twin.command.filter((word) => subject.dispatches.length > 1 || /^[\w=-]*\{\w+\}$/.test(word));
  const names = words.flatMap((word) => word.match(/(?<=(?<!\$)\{)\w+(?=\})/g) ?? []);
  return names.find((name) => !subject.buffers.some((buffer) => buffer.name === name));
}

/** For each word of the command that names a file, what tells that file as it is now. */
export function stampsOf({ command, cwd }: Twin): (string | undefined)[] {
  return command.map((word) => {
    const path = resolve(cwd, word);
    const stats = existsSync(path) ? statSync(path) : undefined;
    if (!stats?.isFile()) return undefined;
    return stats.size > MOST_DIGESTED_BYTES ? `${stats.size} ${stats.mtimeMs}` : digest(readFileSync(path));
  });
}

async function runIn(folder: string, twin: Twin, { buffers }: Case, limits: Limits): Promise<Outcome> {
  const paths = new Map(buffers.map(({ name }, i) => [name, join(folder, `${i}.bin`)]));
  await Promise.all(buffers.map(({ name, bytes }) => writeFile(paths.get(name)!, bytes)));
  const command = twin.command.map((word) =>
    word.replace(/\{([^{}]+)\}/g, (match, name: string) => paths.get(name) ?? match),
  );
  const failure = await execute(command, twin.cwd, limits);
  if (failure) return failure;
  const allocations = await Promise.all(
    [...paths.values()].map((path) => readFile(path).catch(() => new Uint8Array())),
  );
  const resized = buffers.findIndex(({ bytes }, i) => bytes.length !== allocations[i]!.length);
  if (resized < 0) return { kind: 'done', allocations };
  const { name, bytes } = buffers[resized]!;
  return {
    kind: 'crash',
    log: `it left ${allocations[resized]!.length} bytes in ${name}, not ${bytes.length}`,
  };
}

export async function runTwin(twin: Twin, subject: Case, limits: Limits): Promise<Outcome> {
  const folder = nameScratch();
  try {
    makeScratch(folder);
    return await runIn(folder, twin, subject, limits);
  } catch (error) {
    return { kind: 'error', log: `the twin was not run: ${(error as Error).message}` };
  } finally {
    removeScratch(folder);
  }
}

/** A CPU twin's command, which rewrites the files that hold a case's buffers. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Outcome } from '../../harness/engine/protocol.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { endingOf } from '../../runners/worker/ending.ts';
import { makeScratch, nameScratch, removeScratch } from '../../runners/worker/scratch.ts';
import { within } from '../../runners/worker/within.ts';

/** From SIGTERM to SIGKILL. */
const GRACE_MS = 5000;
/** How long the output of a twin that has ended is still read. */
const LAST_WORDS_MS = 500;

export interface Twin {
  /** `{NAME}` in a word stands for the file of that buffer. */
  readonly command: readonly string[];
  readonly cwd: string;
}

interface Limits {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** What went wrong, if anything did. */
async function execute(
  [program, ...args]: readonly string[],
  cwd: string,
  { timeoutMs, signal }: Limits,
): Promise<Outcome | undefined> {
  signal.throwIfAborted();
  const running = execa(program!, args, {
    cwd,
    cancelSignal: signal,
    forceKillAfterDelay: GRACE_MS,
    // It would hook signals, even those that Node ignores.
    cleanup: false,
    stdin: 'ignore',
    reject: false,
  });
  const ended = endingOf('it', running);
  const late = !(await within(timeoutMs, ended));
  if (late) running.kill();
  await ended;
  // A child of the twin can outlive it, and hold these open for ever.
  await within(LAST_WORDS_MS, running);
  for (const stream of [running.stdout, running.stderr]) stream?.destroy();
  const { failed, message, stderr, stdout } = await running;
  if (!late) return failed ? { kind: 'crash', log: message ?? '' } : undefined;
  return { kind: 'timeout', log: `it did not end within ${timeoutMs / 1000} s\n${stderr}\n${stdout}`.trim() };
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

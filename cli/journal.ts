/** What a run has finished so far: a line of JSON for each batch, after one that says which run it is. */
import { appendFileSync, existsSync, openSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Evaluation } from '../harness/engine/evaluate.ts';
import { InputError } from '../harness/kernel/errors.ts';
import { caseInfoSchema, resultSchema } from '../harness/results/schema.ts';
import { onDisk, writeFile } from './disk.ts';

/** All that the results depend on, each part under the name by which an error calls it. */
export type Identity = Readonly<Record<string, unknown>>;

const headSchema = z.object({ gpuconform: z.literal('journal'), run: z.record(z.string(), z.unknown()) });
const entrySchema = z.object({
  task: z.int().nonnegative(),
  cases: z.array(caseInfoSchema),
  results: z.array(resultSchema),
});

type Entry = z.infer<typeof entrySchema>;

function parseLine<T>(schema: z.ZodType<T>, text: string, path: string, line: number): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new InputError('the journal is damaged; run without --resume', path, { line, column: 1 });
  }
}

function entriesIn(text: string, path: string, identity: Identity): Entry[] {
  const [head = '', ...lines] = text.trimEnd().split('\n');
  const { run } = parseLine(headSchema, head, path, 1);
  const current: Identity = JSON.parse(JSON.stringify(identity));
  const changed = Object.keys(identity).find((part) => !isDeepStrictEqual(run[part], current[part]));
  if (changed) throw new InputError(`cannot resume: that run and this one differ in their ${changed}`, path);
  return lines.map((line, i) => parseLine(entrySchema, line, path, i + 2));
}

/**
 * A crash or a timeout may have come of what stopped the run, such as a lost device, and would end as `flaky`. So its
 * batch is run again, but only once, or a run that is often stopped might never end.
 */
function settledIn(entries: readonly Entry[]): Entry[] {
  const seen = new Set<number>();
  return entries.filter(({ task, results }) => {
    const isRepeat = seen.has(task);
    seen.add(task);
    return isRepeat || !results.some(({ status }) => status === 'crash' || status === 'timeout');
  });
}

export interface Journal {
  /** What the run that is resumed had finished, by the task's place in the plan. */
  readonly earlier: ReadonlyMap<number, Evaluation>;
  add(task: number, evaluation: Evaluation): void;
  /** Says that the run has nothing left to do, so that `--resume` does not give its verdicts for a later build. */
  finish(): void;
}

interface JournalOptions {
  readonly resume?: boolean;
  readonly reduce: boolean;
}

const endLine = (reduced: boolean): string => `${JSON.stringify({ finished: true, reduced })}\n`;

/** Throws `InputError` when asked to resume another run. With nothing to resume, it starts afresh. */
export function openJournal(path: string, identity: Identity, { resume, reduce }: JournalOptions): Journal {
  const text =
    resume && existsSync(path) ? onDisk('read it', path, () => readFileSync(path, 'utf8')) : undefined;
  const isFinished = text?.endsWith(endLine(true)) || (!reduce && text?.endsWith(endLine(false)));
  // A kill or a full disk can leave half a line.
  const kept =
    text === undefined || isFinished
      ? undefined
      : text.slice(0, text.lastIndexOf('\n') + 1).replace(endLine(false), '');
  const entries = kept === undefined ? [] : entriesIn(kept, path, identity);
  const settled = text?.endsWith(endLine(false)) ? entries : settledIn(entries);
  const earlier = new Map(settled.map(({ task, ...evaluation }) => [task, evaluation]));
  writeFile(path, kept ?? `${JSON.stringify({ gpuconform: 'journal', run: identity })}\n`);
  // Another run with the same --out replaces the file, and must get no lines of this one.
  const file = onDisk('write it', path, () => openSync(path, 'a'));
  const append = (line: string): void => onDisk('write it', path, () => appendFileSync(file, line));
  return {
    earlier,
    add(task, evaluation) {
      // The cause of an error may be gone by the time the run is resumed.
      if (evaluation.results.some(({ status }) => status === 'error')) return;
      append(`${JSON.stringify({ task, ...evaluation })}\n`);
    },
    finish: () => append(endLine(reduce)),
  };
}

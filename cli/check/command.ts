/** A command of a case file, from its start to its end. */
import { once } from 'node:events';
import { execa } from 'execa';
import { endingOf } from '../../runners/worker/ending.ts';
import { within } from '../../runners/worker/within.ts';

/** From SIGTERM to SIGKILL. */
const GRACE_MS = 5000;
/** How long the output of a command that has ended is still read. */
const LAST_WORDS_MS = 500;

interface Failure {
  readonly kind: 'crash' | 'timeout';
  readonly log: string;
}

export interface Limits {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  /** It is not done while a child of its own holds its output open. */
  readonly withChildren?: boolean;
}

/** What went wrong, if anything did. */
export async function execute(
  [program, ...args]: readonly string[],
  cwd: string,
  { timeoutMs, signal, withChildren }: Limits,
): Promise<Failure | undefined> {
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
  const done = withChildren ? Promise.race([running, once(signal, 'abort')]) : ended;
  const late = !(await within<unknown>(timeoutMs, done));
  if (late) running.kill();
  await ended;
  // A child of the command can outlive it, and hold these open for ever.
  await within(LAST_WORDS_MS, running);
  for (const stream of [running.stdout, running.stderr]) stream?.destroy();
  const { failed, message, stderr, stdout } = await running;
  if (!late) return failed ? { kind: 'crash', log: message ?? '' } : undefined;
  return { kind: 'timeout', log: `it did not end within ${timeoutMs / 1000} s\n${stderr}\n${stdout}`.trim() };
}

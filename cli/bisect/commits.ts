/** Bisection over a git range, with a build of each commit. */
import { join } from 'node:path';
import { execa } from 'execa';
import { failsAlike } from '../../harness/reduce/reduce.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import { writeFile } from '../disk.ts';
import { onInterruption } from '../interruption.ts';
import { Checkout } from './checkout.ts';
import { sideOf } from './side.ts';
import { announce, type Bisection, type Reading, type Step, unchanged } from './version.ts';

export interface CommitSearch {
  readonly range: readonly [older: string, newer: string];
  /** A shell command. */
  readonly build: string;
  /** The folder for the builds' logs. */
  readonly logs: string;
  read(signal: AbortSignal): Promise<Reading>;
}

/** The build leads a process group, so that an interruption also ends its compilers. */
async function builds(command: string, log: string, signal: AbortSignal): Promise<boolean> {
  const grouped = process.platform !== 'win32';
  writeFile(log, '');
  signal.throwIfAborted();
  const output = { file: log, append: true };
  const build = execa(command, {
    shell: true,
    detached: grouped,
    reject: false,
    stdio: ['ignore', output, output],
  });
  const stop = (): unknown => (grouped ? process.kill(-build.pid!, 'SIGKILL') : build.kill());
  signal.addEventListener('abort', stop);
  const { failed } = await build;
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return !failed;
}

async function readCommit(
  checkout: Checkout,
  commit: string,
  search: CommitSearch,
  signal: AbortSignal,
): Promise<Reading> {
  const log = join(search.logs, `${commit.slice(0, 12)}.log`);
  await checkout.visit(commit);
  try {
    if (await builds(search.build, log, signal)) return await search.read(signal);
    return { untested: `the build failed; see ${log}` };
  } finally {
    const patch = await checkout.clean();
    if (patch) writeFile(log.replace(/log$/, 'patch'), `${patch}\n`);
  }
}

async function narrow(
  checkout: Checkout,
  [older, newer]: readonly [string, string],
  read: (commit: string) => Promise<Reading>,
): Promise<Omit<Bisection, 'steps'>> {
  const [after, before] = [await read(newer), await read(older)];
  if ('untested' in after || 'untested' in before)
    return {
      suspects: [],
      code: EXIT.couldNotTest,
      conclusion: 'Both ends of the range must give a verdict.',
    };
  if (failsAlike(before.verdict, after.verdict))
    return { suspects: [], ...unchanged(after.verdict, 'at both ends') };
  const cleared = [older];
  const tried = new Set([newer]);
  for (let last = newer; ; ) {
    const suspects = await checkout.suspects(last, cleared);
    const next = suspects.find((commit) => !tried.has(commit));
    if (next === undefined) {
      const change = `from ${before.verdict.status} to ${after.verdict.status}`;
      const names = await Promise.all(suspects.map((commit) => checkout.describe(commit)));
      if (names.length === 1)
        return {
          suspects,
          code: EXIT.ok,
          conclusion: `The verdict first changes, ${change}, at ${names[0]}`,
        };
      const conclusion = [`Commits were skipped. The verdict changes, ${change}, at one of:`, ...names].join(
        '\n  ',
      );
      return { suspects, code: EXIT.couldNotTest, conclusion };
    }
    tried.add(next);
    const reading = await read(next);
    const side = 'verdict' in reading ? sideOf(reading.verdict, before.verdict, after.verdict) : 'skip';
    if (side === 'before') cleared.push(next);
    if (side === 'after') last = next;
  }
}

/** However it ends, the checkout is put back where it was. */
export async function bisectCommits(search: CommitSearch): Promise<Bisection> {
  const checkout = await Checkout.open();
  const ends = await checkout.ends(...search.range);
  const interruption = new AbortController();
  const steps: Step[] = [];
  const read = async (commit: string): Promise<Reading> => {
    const reading = await readCommit(checkout, commit, search, interruption.signal);
    steps.push({ version: commit, reading });
    announce(await checkout.describe(commit), reading);
    return reading;
  };
  const stopListening = onInterruption(() => interruption.abort());
  try {
    return { steps, ...(await narrow(checkout, ends, read)) };
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    return { steps, suspects: [], code: EXIT.couldNotTest, conclusion: 'Interrupted.' };
  } finally {
    await checkout.restore();
    stopListening();
  }
}

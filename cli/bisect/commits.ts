/** Bisection over a git range, with a build of each commit. */
import { join } from 'node:path';
import { EXIT } from '../../harness/results/exit-code.ts';
import { writeFile } from '../disk.ts';
import { onInterruption } from '../interruption.ts';
import { remark } from '../print.ts';
import { builds } from './build.ts';
import { Checkout } from './checkout.ts';
import { narrow } from './narrow.ts';
import { announce, type Bisection, type Reading, type Step } from './version.ts';

export interface CommitSearch {
  readonly range: readonly [older: string, newer: string];
  /** A shell command. */
  readonly build: string;
  /** The folder for the builds' logs. */
  readonly logs: string;
  read(signal: AbortSignal): Promise<Reading>;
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
  const searched = narrow(checkout, ends, read).catch((error: unknown) => {
    if (!interruption.signal.aborted) throw error;
    return { suspects: [], code: EXIT.couldNotTest, conclusion: 'Interrupted.' };
  });
  await Promise.allSettled([searched]);
  const stranded = await checkout.restore();
  stopListening();
  if (stranded) remark(stranded);
  return { steps, ...(await searched), ...(stranded && { code: EXIT.badInput }) };
}

/** Which commits of a range to read, and what their readings show. */
import { failsAlike } from '../../harness/reduce/reduce.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import type { Checkout, Reach } from './checkout.ts';
import { type Side, sideOf } from './side.ts';
import { type Bisection, type Reading, unchanged } from './version.ts';

type Ends = readonly [older: string, newer: string];

class Search {
  private readonly sides = new Map<string, Side>();

  constructor(
    private readonly checkout: Checkout,
    private readonly ends: Ends,
    private readonly readSide: (commit: string) => Promise<Side>,
  ) {
    this.sides.set(ends[0], 'before').set(ends[1], 'after');
  }

  /**
   * A branch that forked before the older end may have had the newer end's verdict all along, as when it never had
   * the bug whose fix is sought. Then only the older end's descendants can be blamed.
   */
  async suspects(): Promise<string[]> {
    const suspects = await this.halve('all');
    return (await this.bringTheChange(suspects)) ? suspects : this.halve('descendants');
  }

  private async sideAt(commit: string): Promise<Side> {
    if (!this.sides.has(commit)) this.sides.set(commit, await this.readSide(commit));
    return this.sides.get(commit)!;
  }

  private async halve(reach: Reach): Promise<string[]> {
    const cleared = [this.ends[0]];
    for (let last = this.ends[1]; ; ) {
      const suspects = await this.checkout.suspects(last, cleared, reach);
      const next = suspects.find((commit) => commit !== last && this.sides.get(commit) !== 'skip');
      if (next === undefined) return suspects;
      const side = await this.sideAt(next);
      if (side === 'before') cleared.push(next);
      if (side === 'after') last = next;
    }
  }

  private async bringTheChange(suspects: readonly string[]): Promise<boolean> {
    const parents = await this.checkout.parents(suspects);
    if (parents.some((parent) => this.sides.get(parent) === 'before')) return true;
    for (const parent of parents) if ((await this.sideAt(parent)) === 'before') return true;
    return false;
  }
}

export async function narrow(
  checkout: Checkout,
  ends: Ends,
  read: (commit: string) => Promise<Reading>,
): Promise<Omit<Bisection, 'steps'>> {
  const [after, before] = [await read(ends[1]), await read(ends[0])];
  if ('untested' in after || 'untested' in before)
    return {
      suspects: [],
      code: EXIT.couldNotTest,
      conclusion: 'Both ends of the range must give a verdict.',
    };
  if (failsAlike(before.verdict, after.verdict))
    return { suspects: [], ...unchanged(after.verdict, 'at both ends') };
  const suspects = await new Search(checkout, ends, async (commit) => {
    const reading = await read(commit);
    return 'verdict' in reading ? sideOf(reading.verdict, before.verdict, after.verdict) : 'skip';
  }).suspects();
  const change = `from ${before.verdict.status} to ${after.verdict.status}`;
  const names = await Promise.all(suspects.map((commit) => checkout.describe(commit)));
  if (names.length === 1)
    return { suspects, code: EXIT.ok, conclusion: `The verdict first changes, ${change}, at ${names[0]}` };
  const heading = `Commits were skipped. The verdict changes, ${change}, at one of:`;
  return { suspects, code: EXIT.couldNotTest, conclusion: [heading, ...names].join('\n  ') };
}

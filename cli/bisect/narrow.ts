/** Which commits of a range to read, and what their readings show. */
import { failsAlike } from '../../harness/reduce/reduce.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import type { Checkout } from './checkout.ts';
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
    const suspects = await this.halve(() => true);
    const side = await this.sideBefore(suspects);
    if (side === 'before') return suspects;
    const descendants = await this.checkout.descendants(...this.ends);
    const others = await this.halve((commit) => descendants.has(commit));
    return side === 'after' ? others : [...new Set([...suspects, ...others])];
  }

  private async sideAt(commit: string): Promise<Side> {
    if (!this.sides.has(commit)) this.sides.set(commit, await this.readSide(commit));
    return this.sides.get(commit)!;
  }

  private async halve(counts: (commit: string) => boolean): Promise<string[]> {
    const cleared = [this.ends[0]];
    for (let last = this.ends[1]; ; ) {
      const suspects = (await this.checkout.suspects(last, cleared)).filter(counts);
      const next = suspects.find((commit) => commit !== last && this.sides.get(commit) !== 'skip');
      if (next === undefined) return suspects;
      const side = await this.sideAt(next);
      if (side === 'before') cleared.push(next);
      if (side === 'after') last = next;
    }
  }

  /** The side that the history is on, just before these commits. */
  private async sideBefore(suspects: readonly string[]): Promise<Side> {
    const parents = (await this.checkout.parents(suspects)).filter((parent) => !suspects.includes(parent));
    const has = (side: Side): boolean => parents.some((parent) => this.sides.get(parent) === side);
    for (const parent of parents) if (!has('before')) await this.sideAt(parent);
    if (has('before')) return 'before';
    return has('skip') ? 'skip' : 'after';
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

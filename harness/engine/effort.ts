/** Where a thread's time goes. The pool collects each thread's tally with every reply. */
import type { Effort } from '../results/schema.ts';

type Item = Omit<Effort, 'count' | 'seconds'>;

/** Sums efforts that are of the same activity, suite and backend. */
export class Tally {
  readonly #rows = new Map<string, Effort>();

  add(efforts: readonly Effort[]): this {
    for (const effort of efforts) {
      const key = JSON.stringify([effort.activity, effort.suite, effort.backend]);
      const { count = 0, seconds = 0 } = this.#rows.get(key) ?? {};
      this.#rows.set(key, { ...effort, count: count + effort.count, seconds: seconds + effort.seconds });
    }
    return this;
  }

  /** The dearest first. */
  get rows(): Effort[] {
    return [...this.#rows.values()].sort((a, b) => b.seconds - a.seconds);
  }
}

let tally = new Tally();
let suiteInHand = (): string | undefined => undefined;
let ownMs = 0;

function record(item: Item, milliseconds: number): void {
  tally.add([{ suite: suiteInHand(), ...item, count: 1, seconds: milliseconds / 1000 }]);
}

/** From now on, each effort is laid on the suite that `ask` gives at its end. */
export function chargeBy(ask: typeof suiteInHand): void {
  suiteInHand = ask;
}

/** All the time that this thread has spent on its own work, in milliseconds. */
export const ownTime = (): number => ownMs;

export function takeEffort(): Effort[] {
  const { rows } = tally;
  tally = new Tally();
  return rows;
}

/** Records the thread's own work, less the activities within it. */
export function timed<T>(activity: Effort['activity'], work: () => T): T {
  const start = performance.now() - ownMs;
  try {
    return work();
  } finally {
    const milliseconds = performance.now() - ownMs - start;
    ownMs += milliseconds;
    record({ activity }, milliseconds);
  }
}

/** Records a wait for a backend. */
export function waited<T>(activity: Effort['activity'], backend: string, work: Promise<T>): Promise<T> {
  const start = performance.now();
  return work.finally(() => record({ activity, backend }, performance.now() - start));
}

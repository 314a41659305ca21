import type { Clock } from './clock.ts';
import type { Invocation } from './invocation.ts';
import type { Site } from './sites.ts';

/** A barrier, by the address space that it orders. */
export type Barrier = 'workgroup' | 'storage' | 'handle';

/** One invocation's part in a subgroup operation. */
export interface Meeting {
  readonly site: Site;
  /** Called on one of the parties, with all of them. `everyone`: they are the whole workgroup. */
  resolve(parties: readonly this[], everyone: boolean): void;
}

export type Thread = Generator<Barrier | Meeting, void, void>;

/** Runs an invocation to its end; or, if the kernel ever waits, gives a thread that will. */
export type Entry = (self: Invocation, index: number) => Thread | undefined;

/** Runs each invocation in turn up to its next barrier. Subgroup operations meet in source order. */
export function runTogether(
  entry: Entry,
  invocations: readonly Invocation[],
  clocks: Partial<Record<Barrier, Clock>>,
): void {
  const threads = invocations.map((self, index) => entry(self, index)!);
  const waits = threads.map((thread) => thread.next().value);
  for (;;) {
    let site = Infinity;
    let barrier: Barrier | undefined;
    for (const wait of waits) {
      if (typeof wait === 'object') site = Math.min(site, wait.site);
      else if (wait) barrier = wait;
    }
    const meets = (wait: (typeof waits)[number]): wait is Meeting =>
      typeof wait === 'object' && wait.site === site;
    if (site !== Infinity) {
      const parties = waits.filter(meets);
      parties[0]!.resolve(parties, parties.length === threads.length);
    } else if (barrier) clocks[barrier]?.barrier(invocations.find(({ doubt }) => doubt > 0)?.origin);
    else return;
    for (let i = 0; i < threads.length; i++) {
      if (site === Infinity || meets(waits[i])) waits[i] = threads[i]!.next().value;
    }
  }
}

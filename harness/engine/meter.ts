import type { Backend } from './protocol.ts';
import type { Lender } from './roster.ts';

/** Adds up what a piece of work costs, without its wait for workers. */
export class Meter implements Lender {
  milliseconds = 0;

  constructor(private readonly lender: Lender) {}

  /** Counts what `work` does before it first waits. */
  begin<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const pending = work();
    this.milliseconds += performance.now() - start;
    return pending;
  }

  lend<T>(id: string, work: (backend: Backend) => Promise<T>): Promise<T> {
    return this.lender.lend(id, (backend) => {
      const start = performance.now();
      return work(backend).finally(() => {
        this.milliseconds += performance.now() - start;
      });
    });
  }

  hasGivenUp(id: string): boolean {
    return this.lender.hasGivenUp(id);
  }
}

/** The workers of one thread, which its jobs share. */
import type { Backend } from './protocol.ts';

export interface Lender {
  /** Gives `work` a worker of a backend to itself. `work` must not wait for another loan. */
  lend<T>(id: string, work: (backend: Backend) => Promise<T>): Promise<T>;
  hasGivenUp(id: string): boolean;
}

interface Claim {
  readonly id: string;
  grant(backend: Backend): void;
}

/** A start takes longer than most loans, so a single claim is better left to wait. */
const CLAIMS_PER_START = 2;

/**
 * Keeps `jobs` loans or starts going. Claims are met in order, but one whose backend has an idle worker goes
 * before those that must wait, and a worker is added only when a job would otherwise have nothing to do.
 */
export class Roster implements Lender {
  readonly #all: Backend[];
  readonly #idle: Backend[];
  readonly #claims: Claim[] = [];
  /** The backends for which a worker is being started, and those that had no room for one. */
  readonly #starting: string[] = [];
  readonly #full = new Set<string>();
  #closed = false;

  /** `first` has a worker of every backend, and `another` gives one more if it can. */
  constructor(
    first: readonly Backend[],
    private readonly jobs: number,
    private readonly another: (id: string) => Promise<Backend | undefined>,
  ) {
    this.#all = [...first];
    this.#idle = [...first];
  }

  async lend<T>(id: string, work: (backend: Backend) => Promise<T>): Promise<T> {
    const backend = await new Promise<Backend>((grant) => {
      this.#claims.push({ id, grant });
      this.#dispatch();
    });
    try {
      return await work(backend);
    } finally {
      this.#idle.push(backend);
      this.#dispatch();
    }
  }

  hasGivenUp(id: string): boolean {
    return this.#all.every((backend) => backend.id !== id || backend.abandoned);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#all.map((backend) => backend.close()));
  }

  #dispatch(): void {
    while (this.#all.length - this.#idle.length + this.#starting.length < this.jobs) {
      const place = this.#claims.findIndex((claim) => this.#idle.some(({ id }) => id === claim.id));
      if (place >= 0) {
        const [claim] = this.#claims.splice(place, 1) as [Claim];
        const [backend] = this.#idle.splice(
          this.#idle.findIndex(({ id }) => id === claim.id),
          1,
        );
        claim.grant(backend!);
      } else {
        const wanted = this.#claims.find(({ id }) => this.#isShortOf(id));
        if (!wanted) return;
        void this.#start(wanted.id);
      }
    }
  }

  #isShortOf(id: string): boolean {
    const claims = this.#claims.filter((claim) => claim.id === id).length;
    const starts = this.#starting.filter((each) => each === id).length;
    return !this.#full.has(id) && !this.hasGivenUp(id) && claims >= CLAIMS_PER_START * (starts + 1);
  }

  async #start(id: string): Promise<void> {
    this.#starting.push(id);
    const backend = await this.another(id);
    this.#starting.splice(this.#starting.indexOf(id), 1);
    if (!backend) this.#full.add(id);
    else if (this.#closed) await backend.close();
    else {
      this.#all.push(backend);
      this.#idle.push(backend);
    }
    this.#dispatch();
  }
}

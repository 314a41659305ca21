/** Gives up a backend that dies or hangs whatever it is given, so that a run need not learn it case by case. */
import type { Case } from '../kernel/case.ts';
import { judgeCase } from './judge.ts';
import type { Backend, DeviceInfo, Job, Outcome } from './protocol.ts';
import { createTrial } from './trial.ts';

/** How far each outcome counts towards `PATIENCE`. Any other outcome shows life, and clears the count. */
const STRIKES: Partial<Record<string, number>> = { crash: 1, error: 1, timeout: 2 };
const PATIENCE = 4;
/** A short `--timeout` is not the backend's fault. */
const LEAST_TIMEOUT_MS = 10_000;

/**
 * Deaths in a row may be one fault that many cases share, and that is a finding. So the backend is given up
 * only if it also dies on each of some plain, unrelated cases.
 */
export class Vigil implements Backend {
  readonly id: string;
  readonly info: DeviceInfo;
  #cause: string | undefined;
  #strikes = 0;
  /** The plain cases get the longest timeout so far, since a step of a reduction may have less. */
  #timeoutMs = LEAST_TIMEOUT_MS;

  constructor(
    private readonly backend: Backend,
    private readonly plainCases: () => readonly Case[],
  ) {
    this.id = backend.id;
    this.info = backend.info;
  }

  get abandoned(): string | undefined {
    return this.#cause ?? this.backend.abandoned;
  }

  async run(job: Job, timeoutMs: number): Promise<Outcome> {
    this.#timeoutMs = Math.max(this.#timeoutMs, timeoutMs);
    if (this.#strikes >= PATIENCE && !this.abandoned) {
      this.#strikes = 0;
      this.#cause = await this.#causeOfDeath();
    }
    if (this.abandoned) return { kind: 'error', log: this.abandoned };
    const outcome = await this.backend.run(job, timeoutMs);
    const strikes = STRIKES[outcome.kind];
    if (outcome.kind !== 'unsupported') this.#strikes = strikes ? this.#strikes + strikes : 0;
    return outcome;
  }

  close(): Promise<void> {
    return this.backend.close();
  }

  async #causeOfDeath(): Promise<string | undefined> {
    let cause: string | undefined;
    for (const subject of this.plainCases()) {
      const { status, message } = await judgeCase(createTrial(subject), this.backend, this.#timeoutMs);
      if (status === 'unsupported') continue;
      if (!STRIKES[status]) return undefined;
      cause = `every kernel, however plain, ends in ${status}: ${message}`;
    }
    return cause;
  }
}

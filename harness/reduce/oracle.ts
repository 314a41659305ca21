/** How a reduction asks a backend, and how long it waits for an answer. */
import { judgeCase } from '../engine/judge.ts';
import type { Backend } from '../engine/protocol.ts';
import type { Trial } from '../engine/trial.ts';
import type { Verdict } from '../engine/verdict.ts';

/** Gives one backend's verdict on a trial. Each call is one attempt. `patienceMs` may shorten its timeout. */
export type Oracle = (trial: Trial, patienceMs?: number) => Promise<Verdict>;

export function oracleOn(backend: Backend, timeoutMs: number): Oracle {
  return (trial, patienceMs = Infinity) => judgeCase(trial, backend, Math.min(timeoutMs, patienceMs));
}

const LEAST_PATIENCE_MS = 10_000;
/** How many times as long as the case that it shrinks a step may take. */
const MOST_SLOWDOWN = 10;

/** The attempts of one reduction. A fault that gives a wrong value often makes a smaller kernel loop for ever. */
export class Steps {
  attempts = 0;
  #latestMs = 0;
  #patienceMs = Infinity;

  constructor(private readonly oracle: Oracle) {}

  readonly attempt = async (trial: Trial): Promise<Verdict> => {
    this.attempts += 1;
    const started = performance.now();
    const verdict = await this.oracle(trial, this.#patienceMs);
    this.#latestMs = performance.now() - started;
    return verdict;
  };

  /** The next steps shrink the case of the latest attempt. */
  keep(): void {
    this.#patienceMs = Math.max(LEAST_PATIENCE_MS, MOST_SLOWDOWN * this.#latestMs);
  }
}

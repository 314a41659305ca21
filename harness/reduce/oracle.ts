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
/** How many times as long as the slowest that ended a step may take. */
const MOST_SLOWDOWN = 3;

/**
 * For the steps of one reduction. A fault that gives a wrong value often makes smaller kernels loop for ever, so only
 * the first that hangs gets the whole timeout. Timeouts in a row may be mere slowness, so each doubles the next wait.
 */
export function impatient(oracle: Oracle): Oracle {
  let slowestMs = 0;
  let patienceMs: number | undefined;
  const usual = (): number => Math.max(LEAST_PATIENCE_MS, MOST_SLOWDOWN * slowestMs);
  return async (trial) => {
    const started = performance.now();
    const verdict = await oracle(trial, patienceMs);
    if (verdict.status === 'timeout') patienceMs = patienceMs ? 2 * patienceMs : usual();
    else {
      slowestMs = Math.max(slowestMs, performance.now() - started);
      patienceMs &&= usual();
    }
    return verdict;
  };
}

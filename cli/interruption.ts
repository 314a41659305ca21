import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A signal this soon after another is the same one, passed on again. */
const ECHO_MS = 500;

/** Runs `work` with a signal that Ctrl-C aborts, where it would otherwise end the process. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    // `npx` and `timeout` pass a signal on twice, and the second must not cut short the caller's report.
    setImmediate(() => {
      for (const name of SIGNALS) process.off(name, interrupt);
    });
  }
}

/** Resolves on Ctrl-C. A second one ends the process. */
export function firstInterruption(): Promise<void> {
  return new Promise((resolve) => {
    void interruptibly(async (signal) => {
      await once(signal, 'abort');
      resolve();
      await setTimeout(ECHO_MS, undefined, { ref: false });
    });
  });
}

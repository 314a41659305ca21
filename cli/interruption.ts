import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';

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
    // `npx` and `timeout` pass a signal on twice, and the second must not cut short the caller's report or its exit.
    const over = controller.signal.aborted ? setTimeout(ECHO_MS, undefined, { ref: false }) : setImmediate();
    void over.then(() => {
      for (const name of SIGNALS) process.off(name, interrupt);
    });
  }
}

/** Runs `work` with a signal that Ctrl-C aborts. Ctrl-C still ends the process, but only once `work` has ended. */
export async function delayingSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    // The signal that ended a child may not have been heard here yet.
    await setImmediate();
    for (const name of SIGNALS) process.off(name, interrupt);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}

/** Resolves on Ctrl-C. A second one ends the process. */
export async function firstInterruption(): Promise<void> {
  await interruptibly((signal) => once(signal, 'abort'));
}

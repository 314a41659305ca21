import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A signal this soon after another is the same one, passed on again. */
const ECHO_MS = 500;

/** Has Ctrl-C call `listener`, and not end the process, until the result is called. */
export function onInterruption(listener: (name: NodeJS.Signals) => void): () => void {
  for (const name of SIGNALS) process.on(name, listener);
  return () => {
    for (const name of SIGNALS) process.off(name, listener);
  };
}

/** Runs `work` with a signal that Ctrl-C aborts, where it would otherwise end the process. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = onInterruption(() => controller.abort());
  try {
    return await work(controller.signal);
  } finally {
    // `npx` and `timeout` pass a signal on twice, and the second must not cut short the caller's report or its exit.
    const over = controller.signal.aborted ? setTimeout(ECHO_MS, undefined, { ref: false }) : setImmediate();
    void over.then(stopListening);
  }
}

/** Runs `work` with a signal that Ctrl-C aborts. Ctrl-C still ends the process, but only once `work` has ended. */
export async function delayingSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = onInterruption((name) => controller.abort(name));
  try {
    return await work(controller.signal);
  } finally {
    // A signal may have come, and not been heard yet.
    await setImmediate();
    stopListening();
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}

/** The Ctrl-C that ended a child can be heard here after that child's end, and would be lost with no listener. */
export async function lateSignal(signal: AbortSignal): Promise<void> {
  await setTimeout(ECHO_MS, undefined, { signal }).catch(() => {});
}

/** Resolves on Ctrl-C. A second one ends the process. */
export async function firstInterruption(): Promise<void> {
  await interruptibly((signal) => once(signal, 'abort'));
}

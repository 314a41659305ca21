/** How a coordinator knows that a queue is served. A connection does not show it: that of a frozen agent stays open. */
import { setTimeout } from 'node:timers/promises';
import type { Broker } from './broker.ts';

const BEAT_MS = 1000;
const LASTS_MS = 3 * BEAT_MS;

const keyOf = ({ options }: Broker, queue: string): string => `${options.prefix}:${queue}:served`;

/** Says again and again that the queues are served, until the returned function is called. */
export function announce(
  broker: Broker,
  queues: readonly string[],
  refused: (error: Error) => void,
): () => void {
  const { connection } = broker.options;
  const beat = (): void => {
    if (connection.status !== 'ready') return;
    for (const queue of queues) connection.set(keyOf(broker, queue), '', 'PX', LASTS_MS).catch(refused);
  };
  beat();
  const timer = setInterval(beat, BEAT_MS);
  return () => clearInterval(timer);
}

/** Whether an agent has been heard in the last few beats. */
export async function isServed(broker: Broker, queue: string): Promise<boolean> {
  return (await broker.options.connection.exists(keyOf(broker, queue))) === 1;
}

/** Whether another agent is heard, once the last beat of one that has just left has faded. */
export async function isStillServed(broker: Broker, queue: string): Promise<boolean> {
  await setTimeout(LASTS_MS, undefined, { ref: false });
  return isServed(broker, queue);
}

/** Resolves once no agent has been heard for `patienceMs`, not counting time for which this process was suspended. */
export async function deserted(
  broker: Broker,
  queue: string,
  patienceMs: number,
  signal: AbortSignal,
): Promise<void> {
  const pauseMs = Math.min(BEAT_MS, patienceMs / 2);
  let silenceMs = 0;
  while (silenceMs < patienceMs) {
    silenceMs += pauseMs;
    // Not awaited, since a server that is away answers nothing.
    isServed(broker, queue).then(
      (served) => {
        if (served) silenceMs = 0;
      },
      () => {},
    );
    await setTimeout(pauseMs, undefined, { signal });
  }
}

/**
 * A CPU twin as a lane's backend. Its command runs on the main thread: a lane can be stopped anywhere, and would then
 * leave the process and its files behind.
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Backend, DeviceInfo, Outcome } from '../../harness/engine/protocol.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { interruptibly } from '../interruption.ts';
import { runTwin, type Twin } from './twin-command.ts';

export const TWIN = 'twin';

export const TWIN_INFO: Omit<DeviceInfo, 'probes'> = {
  device: "the case file's command",
  driver: '',
  api: 'command',
  software: true,
  emulated: false,
  // It stands in for the kernel, whatever language that is in.
  languages: ['wgsl', 'opencl', 'cuda', 'msl', 'spirv'],
  features: ['shader-f16', 'subgroups'],
  languageFeatures: [],
  limits: {},
  libraries: [],
  flags: [],
};

async function serve<T>(twin: Twin, subject: Case, work: (channel: string) => Promise<T>): Promise<T> {
  const channel = new BroadcastChannel(randomUUID());
  const over = new AbortController();
  let running: Promise<void> | undefined;
  channel.onmessage = ({ data: timeoutMs }: MessageEvent<number>) => {
    running = runTwin(twin, subject, { timeoutMs, signal: over.signal }).then((outcome) => {
      if (!over.signal.aborted) channel.postMessage(outcome);
    });
  };
  try {
    return await work(channel.name);
  } finally {
    over.abort();
    channel.close();
    await running;
  }
}

const serving = new Set<Promise<unknown>>();

/** The main thread's end. While `work` lasts, a `twinBackend` on its channel runs `subject`, whatever job it is given. */
export function servingTwin<T>(twin: Twin, subject: Case, work: (channel: string) => Promise<T>): Promise<T> {
  const served = serve(twin, subject, work);
  serving.add(served);
  return served.finally(() => serving.delete(served));
}

/** Waits for the twins that were cut short. Another Ctrl-C meanwhile would leave them behind, so it is ignored. */
export async function twinsEnded(): Promise<void> {
  if (serving.size > 0) await interruptibly(() => Promise.allSettled(serving));
}

/** A lane's end. */
export function twinBackend(name: string, lacks: readonly string[] | undefined): Backend {
  return {
    id: TWIN,
    lacks,
    info: { ...TWIN_INFO, probes: [] },
    async run(_job, timeoutMs) {
      const channel = new BroadcastChannel(name);
      channel.postMessage(timeoutMs);
      const [{ data }] = (await once(channel, 'message')) as [MessageEvent<Outcome>];
      channel.close();
      return data;
    },
    close: async () => {},
  };
}

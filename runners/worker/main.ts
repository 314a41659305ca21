/** The worker process. Its argument is the backend's spec. */
import { createWriteStream } from 'node:fs';
import type { Writable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { RUNNERS } from '../registry.ts';
import type { BackendSpec, Runner } from '../runner.ts';
import { REPLY_FD } from './descriptors.ts';
import { serve } from './server.ts';
import { enlargeStacks } from './stacks.ts';
import { decodeTrusted } from './wire.ts';

const spec: BackendSpec = JSON.parse(process.argv[2]!);

// Node makes these pipes non-blocking, and a driver does not write again what a full one has refused.
for (const stream of [process.stdout, process.stderr]) {
  (stream as unknown as { _handle: { setBlocking(blocking: boolean): void } })._handle.setBlocking(true);
}

new Worker(new URL('./watchdog.js', import.meta.url), { workerData: process.env.GPUCONFORM_SCRATCH });

enlargeStacks();

async function load(): Promise<Runner> {
  const { runner } = await RUNNERS[spec.runner]!.load();
  return spec.translator ? (await import('../translator/device.ts')).withTranslator(runner) : runner;
}

const replies = createWriteStream('', { fd: REPLY_FD });
// These fail only when the parent is gone. A crash then would come before the watchdog has cleaned up.
for (const stream of [process.stdout, process.stderr, replies] as Writable[]) stream.on('error', () => {});

await serve(load, spec, process.stdin, replies, decodeTrusted);

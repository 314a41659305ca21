/** The worker process. Its arguments are the backend's spec and its own temporary folder. */
import { createWriteStream } from 'node:fs';
import { Worker } from 'node:worker_threads';
import koffi from 'koffi';
import { RUNNERS } from '../registry.ts';
import type { BackendSpec, Runner } from '../runner.ts';
import { REPLY_FD } from './descriptors.ts';
import { serve } from './server.ts';
import { decodeTrusted } from './wire.ts';

const spec: BackendSpec = JSON.parse(process.argv[2]!);

// Node makes these pipes non-blocking, and a driver does not write again what a full one has refused.
for (const stream of [process.stdout, process.stderr]) {
  (stream as unknown as { _handle: { setBlocking(blocking: boolean): void } })._handle.setBlocking(true);
}

new Worker(new URL('./watchdog.js', import.meta.url), { workerData: process.argv[3] });

// Compilers recurse deeply, and koffi's own stack of 2 MiB would make that a crash of the backend.
koffi.config({ sync_stack_size: 16 * 2 ** 20 });

async function load(): Promise<Runner> {
  const { runner } = await RUNNERS[spec.runner]!.load();
  return spec.translator ? (await import('../translator/device.ts')).withTranslator(runner) : runner;
}

await serve(load, spec, process.stdin, createWriteStream('', { fd: REPLY_FD }), decodeTrusted);

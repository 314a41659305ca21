/** Serves a backend to another harness. The driver stays in a worker, where it cannot print on `replies`. */
import { PassThrough, type Readable, type Writable } from 'node:stream';
import type { Backend } from '../harness/engine/protocol.ts';
import type { BackendSpec, Runner } from './runner.ts';
import { listDevices, openBackend } from './session.ts';
import { decodeMessage, requestSchema } from './worker/messages.ts';
import { serve } from './worker/server.ts';

/** How long jobs may go on once the requests have ended, which is also how a dropped connection looks. */
const GRACE_MS = 10_000;

export async function serveBackend(spec: BackendSpec, requests: Readable, replies: Writable): Promise<void> {
  let backend: Backend | undefined;
  const runner: Runner = {
    relay: true,
    devices: listDevices,
    async open(selected) {
      const opened = await openBackend(selected);
      backend = opened;
      return {
        info: opened.info,
        async run(job) {
          // The other harness keeps the time.
          const outcome = await opened.run(job, Infinity);
          return outcome.kind === 'timeout' ? { ...outcome, kind: 'crash' } : outcome;
        },
      };
    },
  };
  requests.once('end', () => setTimeout(() => backend?.close(), GRACE_MS).unref());
  // Piped, so that the end of the requests is seen while a job hangs.
  await serve(
    async () => runner,
    spec,
    requests.pipe(new PassThrough()),
    replies,
    (line) => decodeMessage(line, requestSchema),
  );
  await backend?.close();
}

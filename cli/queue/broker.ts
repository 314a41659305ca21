/** BullMQ, which is an optional dependency, and a connection to its server. */
import type { Redis } from 'ioredis';
import { InputError } from '../../harness/kernel/errors.ts';
import { CannotTestError } from '../rig.ts';
import { withoutPassword } from './address.ts';

/** The client's own pauses grow, until they take much of the time for which a run waits for its server. */
const RECONNECT_MS = 500;

export interface Broker {
  readonly bullmq: typeof import('bullmq');
  /** The options that every queue and worker takes. */
  readonly options: { readonly connection: Redis; readonly prefix: string };
}

/** Connects, has `use` work with the server, and disconnects. A connection that breaks later is made again. */
export async function withBroker<T>(url: string, use: (broker: Broker) => Promise<T>): Promise<T> {
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url))
    throw new InputError('--queue takes a URL such as redis://HOST:PORT, or rediss:// for TLS');
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(() => {
    throw new CannotTestError('--queue needs two optional packages: npm install bullmq ioredis');
  });
  const connection = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  let cause: string | undefined;
  connection.on('error', (error: Error) => {
    cause ??= error.message;
  });
  try {
    await connection.connect().catch((error: Error) => {
      throw new CannotTestError(`cannot use the queue at ${withoutPassword(url)}: ${cause ?? error.message}`);
    });
    return await use({ bullmq, options: { connection, prefix: 'gpuconform' } });
  } finally {
    connection.disconnect();
  }
}

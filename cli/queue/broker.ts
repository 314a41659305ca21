/** BullMQ, which is an optional dependency, and a connection to its server. */
import type { Command, Redis, RedisOptions } from 'ioredis';
import { within } from '../../runners/worker/within.ts';
import { CannotTestError } from '../rig.ts';
import { withoutPassword, withPassword } from './address.ts';

/** The client's own pauses grow, until they take much of the time for which a run waits for its server. */
const RECONNECT_MS = 500;
/** The client limits only its wait for a connection, which a frozen server accepts too. */
const GREETING_MS = 15_000;
/** After this the main connection is made again. TCP alone takes a quarter of an hour to give up one that is silent. */
const REPLY_MS = 10_000;
/** A copy waits up to 10 s for news on purpose. BullMQ watches that wait, but not the greeting of the copy that it makes next. */
const COPY_REPLY_MS = 10_000 + REPLY_MS;

export interface Broker {
  readonly bullmq: typeof import('bullmq');
  /** The options that every queue and worker takes. */
  readonly options: { readonly connection: Redis; readonly prefix: string };
}

/** A server that expects another protocol, or has too many clients, just hangs up, or waits. */
function hintFor(url: string, cause: string): string {
  const isSecure = url.startsWith('rediss:');
  if (cause.includes('ETIMEDOUT'))
    return `\n  Check the address and any firewall${isSecure ? ', and that this port takes TLS' : ''}.`;
  if (!/ECONNRESET|EPIPE|is closed|certificate required/.test(cause)) return '';
  return isSecure
    ? '\n  Check that this port takes TLS, and that the server has tls-auth-clients no.'
    : '\n  If this port takes TLS, use rediss://. If not, the server may be at its maxclients.';
}

async function connect(connection: Redis, url: string, signal?: AbortSignal): Promise<void> {
  let cause: string | undefined;
  connection.on('error', (error: Error) => {
    cause ??= error.message;
  });
  const giveUp = (): void => connection.disconnect();
  signal?.addEventListener('abort', giveUp);
  try {
    signal?.throwIfAborted();
    if (
      !(await within(
        GREETING_MS,
        connection.connect().then(() => true),
      ))
    )
      throw new Error(`the server did not answer within ${GREETING_MS / 1000} s`);
  } catch (error) {
    cause ??= (error as Error).message;
    throw new CannotTestError(
      `cannot use the queue at ${withoutPassword(url)}: ${cause}${hintFor(url, cause)}`,
    );
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}

/**
 * A connection, and the means to end it for good with all the copies that BullMQ makes of it. BullMQ opens a silent
 * copy again, even while it closes, and a frozen server would hold that one open, and so the process, for ever.
 */
function connectionTo(url: string, Client: typeof Redis): { connection: Redis; end(): void } {
  const copies: Redis[] = [];
  let isOver = false;
  class Connection extends Client {
    override connect(): Promise<void> {
      return isOver ? Promise.reject(new Error('Connection is closed.')) : super.connect();
    }

    override duplicate<Copy>(override?: RedisOptions): Copy {
      const copy = new Connection({
        ...this.options,
        socketTimeout: COPY_REPLY_MS,
        ...override,
        replyMapping: 'legacy',
      });
      copies.push(copy);
      return copy as Copy;
    }
  }
  const connection = new Connection(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isOver ? null : RECONNECT_MS),
  });
  const end = (): void => {
    isOver = true;
    // To disconnect one that has ended would leave a timer, which holds the process for 2 s.
    for (const each of [connection, ...copies]) if (each.status !== 'end') each.disconnect();
    // ioredis keeps what a broken connection had asked, to send it again. A worker would wait for that, and not close.
    const { prevCommandQueue } = connection as { prevCommandQueue?: { toArray(): { command: Command }[] } };
    for (const { command } of prevCommandQueue?.toArray() ?? [])
      command.reject(new Error('Connection is closed.'));
  };
  return { connection, end };
}

/**
 * Connects, has `use` work with the server, and disconnects. A connection that breaks later is made again.
 * `signal` ends only the first wait for the server.
 */
export async function withBroker<T>(
  url: string,
  use: (broker: Broker) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const address = withPassword(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(() => {
    throw new CannotTestError('--queue needs two optional packages: npm install bullmq ioredis');
  });
  const { connection, end } = connectionTo(address, Redis);
  try {
    await connect(connection, url, signal);
    connection.options.socketTimeout = REPLY_MS;
    return await use({ bullmq, options: { connection, prefix: 'gpuconform' } });
  } finally {
    end();
  }
}

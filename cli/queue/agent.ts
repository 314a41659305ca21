/** Takes orders from the queue for this machine's backends. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import type { Job, Worker } from 'bullmq';
import { PROFILES } from '../../harness/engine/suite.ts';
import type { BackendInfo } from '../../harness/results/schema.ts';
import { CannotTestError, type Rig } from '../rig.ts';
import { ALL_SUITES } from '../suites.ts';
import type { Broker } from './broker.ts';
import { carryOut, summaryOf, validOrder } from './carry-out.ts';
import { type Description, queueOf, receptionOf, WITHDRAWN } from './orders.ts';
import { announce, deserted } from './presence.ts';

/** The orders of an agent that has been silent for `lockDuration` go to another. Times are in milliseconds. */
const TAKEOVER = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 5 };
const COMPLAINT_MS = 60_000;
/** How a server's ACL refuses a command, outside a script or in one, which Redis 7.0 and older word differently. */
const DENIED = /NOPERM|ACL failure|user executing the script/;

/** A server that is full or away gives the same error many times a second. */
function complainer(log: (line: string) => void): (error: Error) => void {
  const recent = new Set<string>();
  return ({ message }) => {
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), COMPLAINT_MS).unref();
    log(`queue: ${message}`);
  };
}

/** An agent that cannot hear its own heartbeat for so long has lost its orders, and would wait without end to hand them in. */
async function finish(
  broker: Broker,
  workers: readonly Worker[],
  log: (line: string) => void,
): Promise<void> {
  const over = new AbortController();
  const heartbeat = `agent-${randomUUID()}`;
  const leave = announce(broker, [heartbeat], () => {});
  const cutOff = deserted(broker, heartbeat, TAKEOVER.lockDuration, over.signal).then(() =>
    log("The queue's server is out of reach, so any work in hand is left to other agents"),
  );
  await Promise.race([Promise.all(workers.map((worker) => worker.close())), cutOff]).finally(() => {
    over.abort();
    leave();
  });
}

/** One backend's place in the queue. */
interface Offer {
  readonly workers: readonly Worker[];
  /** Resolves when the backend has been given up, and takes no more orders. */
  readonly withdrawn: Promise<unknown>;
  leave(): void;
}

/** Serves until `stopped`, or until every backend has been given up, and then finishes the orders in hand. */
export async function serveQueue(
  broker: Broker,
  rig: Rig,
  stopped: Promise<unknown>,
  log: (line: string) => void,
): Promise<void> {
  const { bullmq, options } = broker;
  const existing = new Set(
    ALL_SUITES.flatMap((suite) => PROFILES.flatMap((each) => suite.batches(each).flat())),
  );
  const complain = complainer(log);
  /** An agent that went on would be heard and take no work, so a run would wait without end. */
  const denial = new AbortController();
  const denied = once(denial.signal, 'abort');
  const withdrawals = new Map(rig.backends.map(({ id }) => [id, new AbortController()]));
  const stillOffered = (): BackendInfo[] =>
    rig.backends.filter(({ id }) => !withdrawals.get(id)!.signal.aborted);

  const offer = (backend: BackendInfo): Offer => {
    const { id } = backend;
    const withdrawal = withdrawals.get(id)!;
    // Each new run gets new workers, since an old one may hold a library that has been rebuilt.
    const runs = new Set<string>();
    const take = async ({ name, data }: Job): Promise<unknown> => {
      const order = validOrder(data, id, existing);
      log(`${id}: ${summaryOf(order)}`);
      const backends = stillOffered();
      const { reply, abandoned } = await carryOut(order, id, runs.add(name).size, { ...rig, backends });
      if (abandoned !== undefined && !withdrawal.signal.aborted) {
        leave();
        for (const worker of workers) void worker.close();
        withdrawal.abort(
          new Error(`${WITHDRAWN} ${id} on ${hostname()} until it is restarted: ${abandoned}`),
        );
      }
      withdrawal.signal.throwIfAborted();
      return reply;
    };
    const describe = async (): Promise<Description> => ({ ...backend, programs: rig.programs(id) });
    const workers: Worker[] = [
      new bullmq.Worker(receptionOf(id), describe, { ...options, ...TAKEOVER }),
      new bullmq.Worker(queueOf(backend), take, { ...options, ...TAKEOVER, concurrency: rig.pool.size }),
    ];
    for (const worker of workers) {
      worker.on('error', (error) => (DENIED.test(error.message) ? denial.abort(error) : complain(error)));
      worker.on('failed', (_, error) => log(`failed: ${error.message}`));
    }
    const queues = workers.map(({ name }) => name);
    const leave = announce(broker, queues, complain);
    return { workers, withdrawn: once(withdrawal.signal, 'abort'), leave };
  };

  const offers = rig.backends.map(offer);
  const workers = offers.flatMap((each) => each.workers);
  const serve = async (): Promise<void> => {
    await Promise.all(workers.map((worker) => worker.waitUntilReady())).catch(({ message }: Error) => {
      throw new CannotTestError(
        `the queue's server did not take this agent's connections, two for each backend: ${message}`,
      );
    });
    log(`Ready: ${rig.backends.map(({ id, device }) => `${id} (${device})`).join(', ')}`);
    await Promise.all(offers.map(({ withdrawn }) => withdrawn));
  };
  try {
    await Promise.race([stopped, denied, serve()]);
    if (denial.signal.aborted)
      throw new CannotTestError(
        `the queue's server denies this agent a command: ${denial.signal.reason.message}`,
      );
    if (stillOffered().length === 0)
      throw new CannotTestError('every backend of this agent has been given up');
    log('Finishing the work in hand; a second Ctrl-C ends the agent at once');
  } finally {
    await finish(broker, workers, log).finally(() => {
      for (const { leave } of offers) leave();
    });
  }
}

/** Takes orders from the queue for this machine's backends. */
import type { Worker } from 'bullmq';
import { z } from 'zod';
import { PROFILES } from '../../harness/engine/suite.ts';
import type { Rig } from '../rig.ts';
import { ALL_SUITES } from '../suites.ts';
import type { Broker } from './broker.ts';
import { type Order, orderSchema, queueOf, receptionOf } from './orders.ts';
import { announce, deserted } from './presence.ts';

/** The orders of an agent that has been silent for `lockDuration` go to another. Times are in milliseconds. */
const TAKEOVER = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 5 };
const COMPLAINT_MS = 60_000;

function idsIn(order: Order): string[] {
  if ('planned' in order) return [...order.planned.ids, ...order.planned.wanted];
  return order.failures.flatMap(({ result }) => [result.case, ...(result.batch ?? [])]);
}

function validOrder(data: unknown, backend: string, existing: ReadonlySet<string>): Order {
  const { data: order, error } = orderSchema.safeParse(data);
  if (error) throw new Error(`the order is malformed: ${z.prettifyError(error)}`);
  const unknown = idsIn(order).find((id) => !existing.has(id));
  if (unknown !== undefined) throw new Error(`there is no case ${JSON.stringify(unknown)}`);
  if ('failures' in order && order.failures.some(({ result }) => result.backend !== backend))
    throw new Error(`the order is not for ${backend}`);
  return order;
}

async function carryOut(order: Order, backend: string, { pool, backends: all }: Rig): Promise<unknown> {
  const backends = [backend];
  switch (order.kind) {
    case 'batch':
      return pool.call('batch', { ...order, backends, skip: new Map([[backend, new Set(order.skip)]]) });
    case 'hunt':
      return pool.call('hunt', { ...order, backends, avoid: new Map([[backend, order.avoid]]) });
    case 'confirm':
      return pool.call('confirm', order);
    case 'triage': {
      const others = order.others.filter((id) => all.some((each) => each.id === id));
      const inquiry = await pool.call('triage', { ...order, backends: [backend, ...others] });
      const findings = inquiry.findings.map(({ finding, files }) => ({
        finding,
        files: [...files].map(([name, data]) => [name, Buffer.from(data).toString('base64')]),
      }));
      return { ...inquiry, findings };
    }
  }
}

const summaryOf = (order: Order): string => `${order.kind} ${idsIn(order)[0]}`;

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
  const cutOff = deserted(broker, workers[0]!.name, TAKEOVER.lockDuration, over.signal).then(() =>
    log("The queue's server is out of reach, so any work in hand is left to other agents"),
  );
  await Promise.race([Promise.all(workers.map((worker) => worker.close())), cutOff]).finally(() =>
    over.abort(),
  );
}

/** Serves until `stopped`, and then finishes the orders in hand. */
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
  const workers = rig.backends.flatMap((backend): Worker[] => {
    const take = async ({ data }: { data: unknown }): Promise<unknown> => {
      const order = validOrder(data, backend.id, existing);
      log(`${backend.id}: ${summaryOf(order)}`);
      return carryOut(order, backend.id, rig);
    };
    return [
      new bullmq.Worker(receptionOf(backend.id), async () => backend, { ...options, ...TAKEOVER }),
      new bullmq.Worker(queueOf(backend), take, { ...options, ...TAKEOVER, concurrency: rig.pool.size }),
    ];
  });
  const complain = complainer(log);
  for (const worker of workers) {
    worker.on('error', complain);
    worker.on('failed', (_, error) => log(`failed: ${error.message}`));
  }
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  const queues = workers.map(({ name }) => name);
  const leave = announce(broker, queues, complain);
  log(`Ready: ${rig.backends.map(({ id, device }) => `${id} (${device})`).join(', ')}`);
  await stopped;
  log('Finishing the work in hand; a second Ctrl-C ends the agent at once');
  await finish(broker, workers, log).finally(leave);
}

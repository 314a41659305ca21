/** Agents on other machines, in the place of this machine's threads. */
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Job, Queue, QueueEvents } from 'bullmq';
import pLimit from 'p-limit';
import type { z } from 'zod';
import type { Evaluation } from '../../harness/engine/evaluate.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { type BackendInfo, backendSchema } from '../../harness/results/schema.ts';
import type { Lane } from '../lane.ts';
import { CannotTestError, type Crew, type Rig, type RigOptions } from '../rig.ts';
import { type Broker, withBroker } from './broker.ts';
import { confirmationSchema, evaluationSchema, inquirySchema, queueOf, receptionOf } from './orders.ts';

/** Enough to keep a large lab busy, and all that a coordinator that is killed leaves in a queue. */
const OUTSTANDING = 256;
const EVENTS_KEPT = 16 * OUTSTANDING;
/** In seconds, for replies that nobody collects. */
const KEPT = { age: 3600 };
const ROLL_CALL_MS = 1000;
const FAREWELL_MS = 2000;

/** One queue. A job has one reply, however many agents have tried it. */
class Counter {
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  readonly #limit = pLimit(OUTSTANDING);
  readonly #outstanding = new Set<Job>();

  constructor({ bullmq, options }: Broker, name: string) {
    this.#queue = new bullmq.Queue(name, { ...options, streams: { events: { maxLen: EVENTS_KEPT } } });
    this.#events = new bullmq.QueueEvents(name, options);
    this.#queue.setMaxListeners(0);
    // A broken connection shows as agents that are not heard from.
    for (const emitter of [this.#queue, this.#events]) (emitter as Queue).on('error', () => {});
  }

  ask<Reply>(order: object, schema: z.ZodType<Reply>): Promise<Reply> {
    return this.#limit(async () => {
      await this.#events.waitUntilReady();
      const job = await this.#queue.add('order', order, { removeOnComplete: KEPT, removeOnFail: KEPT });
      this.#outstanding.add(job);
      const reply = await job.waitUntilFinished(this.#events).catch((error: Error) => {
        throw new CannotTestError(`an agent failed: ${error.message}`);
      });
      this.#outstanding.delete(job);
      await job.remove();
      const { data, error } = schema.safeParse(reply);
      if (error) throw new CannotTestError(`an agent's reply is malformed: ${error.issues[0]!.message}`);
      return data;
    });
  }

  /** Resolves once no agent has been connected for `patienceMs`. */
  async deserted(patienceMs: number, signal: AbortSignal): Promise<void> {
    let lastSeen = Date.now();
    while (Date.now() - lastSeen < patienceMs) {
      this.#queue.getWorkersCount().then(
        (agents) => {
          if (agents > 0) lastSeen = Date.now();
        },
        () => {},
      );
      await setTimeout(Math.min(ROLL_CALL_MS, patienceMs / 2), undefined, { signal });
    }
  }

  /** Takes back the orders that no agent has begun, if the server is still there. */
  async close(): Promise<void> {
    this.#limit.clearQueue();
    const withdrawn = Promise.allSettled([...this.#outstanding].map((job) => job.remove()));
    await Promise.race([withdrawn, setTimeout(FAREWELL_MS, undefined, { ref: false })]);
    await Promise.allSettled([this.#events.close(), this.#queue.close()]);
  }
}

/** The calls of a lane, each split into an order for every backend. */
function lanesOver(
  counters: ReadonlyMap<string, Counter>,
): Pick<Lane, 'batch' | 'hunt' | 'confirm' | 'triage'> {
  const evaluate = async (
    backends: readonly string[],
    order: (id: string) => object,
  ): Promise<Evaluation> => {
    const parts = await Promise.all(backends.map((id) => counters.get(id)!.ask(order(id), evaluationSchema)));
    return { cases: parts[0]!.cases, results: parts.flatMap(({ results }) => results) };
  };
  return {
    batch: ({ planned, backends, skip }) =>
      evaluate(backends, (id) => ({ kind: 'batch', planned, skip: [...(skip?.get(id) ?? [])] })),
    hunt: ({ planned, backends, avoid }) =>
      evaluate(backends, (id) => ({ kind: 'hunt', planned, avoid: avoid.get(id) ?? [] })),
    confirm: (request) =>
      counters
        .get(request.failures[0]!.result.backend)!
        .ask({ kind: 'confirm', ...request }, confirmationSchema),
    async triage({ backends: [own, ...others], ...request }) {
      const inquiry = await counters.get(own!)!.ask({ kind: 'triage', ...request, others }, inquirySchema);
      const findings = inquiry.findings.map(({ finding, files }) => ({
        finding,
        files: new Map(files.map(([name, data]) => [name, Buffer.from(data, 'base64')])),
      }));
      return { ...inquiry, findings };
    },
  };
}

async function overBroker<T>(broker: Broker, options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  const opened: Counter[] = [];
  const ending = new AbortController();
  // Not `Promise.race`, which would hold every reply until the end.
  setMaxListeners(0, ending.signal);
  const pending = new Set<(reason: unknown) => void>();
  ending.signal.addEventListener('abort', () => {
    for (const reject of pending) reject(ending.signal.reason);
  });
  const untilEnded = <Reply>(work: () => Promise<Reply>): Promise<Reply> =>
    new Promise((resolve, reject) => {
      ending.signal.throwIfAborted();
      pending.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  const counterFor = (name: string, id: string): Counter => {
    const counter = new Counter(broker, name);
    const reason = `no agent of this release has offered ${id} for ${options.timeout / 1000} s (--timeout)`;
    counter.deserted(options.timeout, ending.signal).then(
      () => ending.abort(new CannotTestError(reason)),
      () => {},
    );
    opened.push(counter);
    return counter;
  };
  const describe = (id: string): Promise<BackendInfo> =>
    counterFor(receptionOf(id), id).ask({}, backendSchema);
  options.signal?.addEventListener('abort', () => ending.abort());
  try {
    options.signal?.throwIfAborted();
    const backends = await untilEnded(() => Promise.all(options.backend!.map(describe)));
    const lanes = lanesOver(new Map(backends.map((info) => [info.id, counterFor(queueOf(info), info.id)])));
    const call = (method: keyof typeof lanes, argument: never) =>
      untilEnded<unknown>(() => lanes[method](argument));
    return await use({
      pool: { size: options.jobs, appetite: options.jobs, call } as Crew,
      backends,
      missing: [],
    });
  } finally {
    ending.abort();
    await Promise.all(opened.map((counter) => counter.close()));
  }
}

/** Like `withRig`, with the backends of the agents at `options.queue`. */
export function withLab<T>(options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  if (!options.backend) throw new InputError('--queue needs --backend, to say which backends to wait for');
  return withBroker(options.queue!, (broker) => overBroker(broker, options, use));
}

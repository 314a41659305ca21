/** The coordinator's end of one queue. */
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Job, Queue, QueueEvents } from 'bullmq';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { within } from '../../runners/worker/within.ts';
import { CannotTestError } from '../rig.ts';
import type { Broker } from './broker.ts';
import { WITHDRAWN } from './orders.ts';
import { isServed, isStillServed } from './presence.ts';

/** Enough to keep a large lab busy, and all that a coordinator that is killed leaves in a queue. */
const OUTSTANDING = 256;
const EVENTS_KEPT = 16 * OUTSTANDING;
/** In seconds, for replies that nobody collects. */
const KEPT = { age: 3600 };
const LOOK_AGAIN_MS = 2000;
const FAREWELL_MS = 2000;
/** Agents that are restarted as soon as they give up would pass an order round for ever. */
const MOST_WITHDRAWALS = 3;

/** An order that is not worth beginning after `deadline`, a time as `performance.now` gives it, and what then stands for its reply. */
export interface Lapse<Reply> {
  readonly deadline: number;
  readonly reply: Reply;
}

/** The last agent for a backend has given it up. */
export class Withdrawal extends Error {}

const wasWithdrawn = (job?: Job): boolean => job?.failedReason?.startsWith(WITHDRAWN) ?? false;

/** An order has one reply, however many agents have tried it. */
export class Counter {
  readonly #broker: Broker;
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  /** Emits the id of each job that is said to have finished. */
  readonly #news = new EventEmitter().setMaxListeners(0);
  readonly #limit = pLimit(OUTSTANDING);
  /** The name of its jobs, by which agents tell one run from the next. */
  readonly #run = randomUUID();
  readonly #outstanding = new Set<string>();
  readonly #withdrawal = new AbortController();
  /** Aborted with the `Withdrawal` by which every order fails from then on. */
  readonly withdrawn = this.#withdrawal.signal;

  constructor(broker: Broker, name: string) {
    const { bullmq, options } = broker;
    this.#broker = broker;
    this.#queue = new bullmq.Queue(name, { ...options, streams: { events: { maxLen: EVENTS_KEPT } } });
    // From the first event that is kept, since a quick reply comes before the reader has connected.
    this.#events = new bullmq.QueueEvents(name, { ...options, lastEventId: '0-0' });
    for (const ending of ['completed', 'failed'] as const)
      this.#events.on(ending, ({ jobId }: { jobId: string }) => this.#news.emit(jobId));
    // A broken connection shows as agents that are not heard from.
    for (const emitter of [this.#queue, this.#events]) (emitter as Queue).on('error', () => {});
  }

  ask<Reply>(order: object, schema: z.ZodType<Reply>, lapse?: Lapse<Reply>): Promise<Reply> {
    return this.#limit(async () => {
      const job = await this.#lastJob(order, lapse?.deadline).catch((error: Error) => {
        this.withdrawn.throwIfAborted();
        throw new CannotTestError(`the queue's server failed: ${error.message}`);
      });
      if (!job) return lapse!.reply;
      const { failedReason, returnvalue } = job;
      if (wasWithdrawn(job)) {
        this.#withdrawal.abort(new Withdrawal(failedReason));
        throw this.withdrawn.reason;
      }
      if (failedReason) throw new CannotTestError(`an agent failed: ${failedReason}`);
      const { data, error } = schema.safeParse(returnvalue);
      if (error) throw new CannotTestError(`an agent's reply is malformed: ${error.issues[0]!.message}`);
      return data;
    });
  }

  get name(): string {
    return this.#queue.name;
  }

  /** Takes back the orders that no agent has begun, if the server is still there. */
  async close(): Promise<void> {
    this.#limit.clearQueue();
    const withdrawn = Promise.allSettled([...this.#outstanding].map((id) => this.#queue.remove(id)));
    this.#outstanding.clear();
    await within(FAREWELL_MS, withdrawn);
    await within(FAREWELL_MS, Promise.allSettled([this.#events.close(), this.#queue.close()]));
  }

  /** An order whose agent gives up its backend goes to another, if there is one. */
  async #lastJob(order: object, deadline?: number): Promise<Job | undefined> {
    for (let tries = 1; ; tries++) {
      const job = await this.#finishedJob(order, deadline);
      const isWorthRetry = wasWithdrawn(job) && tries < MOST_WITHDRAWALS;
      if (!isWorthRetry || !(await isStillServed(this.#broker, this.#queue.name))) return job;
    }
  }

  /**
   * Not `Job.waitUntilFinished`, which waits for ever if one event is missed.
   * Here an event only hastens the next look at the job, and a job that the server has lost is added again.
   * There is none if it still waited after `deadline`.
   */
  async #finishedJob(order: object, deadline = Infinity): Promise<Job | undefined> {
    // A server that restarts gives out the same numbers again.
    const jobId = randomUUID();
    this.#outstanding.add(jobId);
    while (this.#outstanding.has(jobId) && !this.withdrawn.aborted) {
      const news = once(this.#news, jobId, { signal: AbortSignal.timeout(LOOK_AGAIN_MS) }).catch(() => {});
      const state = await this.#queue.getJobState(jobId);
      if (state === 'unknown' && this.#outstanding.has(jobId))
        await this.#queue.add(this.#run, order, { jobId, removeOnComplete: KEPT, removeOnFail: KEPT });
      const job = (state === 'completed' || state === 'failed') && (await this.#queue.getJob(jobId));
      if (job) {
        this.#outstanding.delete(jobId);
        await this.#queue.remove(jobId);
        return job;
      }
      if (state === 'waiting' && performance.now() > deadline && (await this.#takeBack(jobId)))
        return undefined;
      await news;
    }
    throw new Error('the order was withdrawn');
  }

  /** An order that waits for lack of agents must stay, so that their absence is reported. */
  async #takeBack(jobId: string): Promise<boolean> {
    const removed =
      (await isServed(this.#broker, this.#queue.name)) && (await this.#queue.remove(jobId)) === 1;
    if (removed) this.#outstanding.delete(jobId);
    return removed;
  }
}

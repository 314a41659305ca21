/** Threads that generate, predict and judge, so that none of it queues on the main thread. */
import type { Effort } from '../results/schema.ts';
import { Tally } from './effort.ts';
import { type Request, type Service, Thread } from './thread.ts';

type Name<Methods> = keyof Methods & string;
type Argument<Method extends Service[string]> = Parameters<Method>[0];
type Value<Method extends Service[string]> = Awaited<ReturnType<Method>>;

/** The place for one thread: how many calls it works on at once, and the call that warms it up. */
interface Post extends Request {
  readonly jobs: number;
}

interface Waiter {
  readonly request: Request;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** How many calls of `ahead` a thread has in hand. Jobs that share it need a choice, to find an idle worker. */
const depthFor = (jobs: number): number => (jobs === 1 ? 1 : 2 * jobs);
const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

const CLOSED = new Error('the threads of the harness were stopped');

/** Gives out calls in order, each to the thread that has fewest. */
export class Pool<Methods extends Service> {
  readonly #tally = new Tally();
  readonly #threads: Thread[] = [];
  /** Of the threads that are warm. */
  readonly #jobs = new Map<Thread, number>();
  readonly #waiting: Waiter[] = [];
  #vacancies: Post[] = [];
  #warmingLimit = 0;
  #warming = 0;
  #shares: readonly number[] = [];
  #closing: Promise<unknown> | undefined;

  /** It starts with `threads` threads, which take no `call` until it is staffed. Calls of `ahead` may queue in one. */
  constructor(
    private readonly module: string,
    private readonly settings: unknown,
    threads: number,
    private readonly ahead: readonly Name<Methods>[],
  ) {
    for (let i = 0; i < threads; i++) this.#start();
  }

  /** The jobs of all its posts. */
  get size(): number {
    return sum(this.#shares);
  }

  /** How many calls of `ahead` it takes to keep them busy. */
  get appetite(): number {
    return sum(this.#shares.map(depthFor));
  }

  get effort(): Effort[] {
    return this.#tally.rows;
  }

  callEach<Method extends Name<Methods>>(
    method: Method,
    argument: Argument<Methods[Method]>,
  ): Promise<Value<Methods[Method]>[]> {
    const replies = this.#threads.map((thread) => thread.ask({ method, argument }));
    return Promise.all(replies) as Promise<Value<Methods[Method]>[]>;
  }

  /**
   * Makes a post for each of `shares`, whose thread is warmed up by `method`. Its first threads take the first, and
   * the others are filled as there is work for them, `atOnce` at a time. If one of those fails to warm up, the pool
   * makes do with the threads that it has.
   */
  async staff<Method extends Name<Methods>>(
    shares: readonly number[],
    method: Method,
    argumentFor: (jobs: number) => Argument<Methods[Method]>,
    atOnce: number,
  ): Promise<void> {
    const posts = shares.map((jobs) => ({ jobs, method, argument: argumentFor(jobs) }));
    await Promise.all(this.#threads.map((thread) => this.#warmUp(thread, posts.shift()!)));
    this.#vacancies = posts;
    this.#warmingLimit = atOnce;
    this.#shares = shares;
  }

  call<Method extends Name<Methods>>(
    method: Method,
    argument: Argument<Methods[Method]>,
  ): Promise<Value<Methods[Method]>> {
    if (this.#closing) return Promise.reject(CLOSED);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ request: { method, argument }, resolve, reject });
      this.#dispatch();
    });
  }

  /** The calls that are not yet answered reject. */
  async close(): Promise<void> {
    for (const { reject } of this.#waiting.splice(0)) reject(CLOSED);
    this.#closing ??= Promise.all(this.#threads.map((thread) => thread.close()));
    await this.#closing;
  }

  #start(): Thread {
    const thread = new Thread(this.module, this.settings, this.#tally);
    this.#threads.push(thread);
    return thread;
  }

  #threadFor({ method }: Request): Thread | undefined {
    const room = (jobs: number): number => (this.ahead.includes(method) ? depthFor(jobs) : jobs);
    const withRoom = [...this.#jobs].flatMap(([thread, jobs]) => (thread.load < room(jobs) ? [thread] : []));
    return withRoom.sort((a, b) => a.load - b.load)[0];
  }

  #dispatch(): void {
    while (this.#waiting.length > 0) {
      const thread = this.#threadFor(this.#waiting[0]!.request);
      if (!thread) break;
      const { request, resolve, reject } = this.#waiting.shift()!;
      void thread
        .ask(request)
        .then(resolve, reject)
        .then(() => this.#dispatch());
    }
    while (this.#vacancies.length > 0 && this.#warming < Math.min(this.#warmingLimit, this.#waiting.length))
      void this.#fill(this.#vacancies.shift()!);
  }

  async #warmUp(thread: Thread, { jobs, ...request }: Post): Promise<void> {
    await thread.ask(request);
    this.#jobs.set(thread, jobs);
  }

  async #fill(post: Post): Promise<void> {
    const thread = this.#start();
    this.#warming++;
    try {
      await this.#warmUp(thread, post);
    } catch {
      this.#vacancies = [];
      await thread.close();
    }
    this.#warming--;
    this.#dispatch();
  }
}

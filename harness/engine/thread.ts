/** Both ends of the calls that the main thread makes of another. */
import { parentPort, Worker } from 'node:worker_threads';
import { InputError } from '../kernel/errors.ts';
import type { Effort } from '../results/schema.ts';
import { type Tally, takeEffort } from './effort.ts';

/** What a thread can be asked to do. Arguments and results are copied between threads. */
export type Service = Record<string, (argument: never) => Promise<unknown>> & { close(): Promise<void> };

export interface Request {
  readonly method: string;
  readonly argument: unknown;
}

type Ending =
  | { readonly kind: 'value'; readonly value: unknown }
  | { readonly kind: 'input-error'; readonly error: Pick<InputError, 'reason' | 'file' | 'at'> }
  | { readonly kind: 'error'; readonly error: unknown };

interface Reply {
  readonly id: number;
  readonly ending: Ending;
  readonly effort: readonly Effort[];
}

/** Answers calls. To be called by the module that a thread runs. */
export function serve(service: Service): void {
  parentPort!.on('message', async ({ id, method, argument }: Request & Pick<Reply, 'id'>) => {
    let ending: Ending;
    try {
      ending = { kind: 'value', value: await service[method]!(argument as never) };
    } catch (error) {
      ending =
        error instanceof InputError
          ? { kind: 'input-error', error: { reason: error.reason, file: error.file, at: error.at } }
          : { kind: 'error', error };
    }
    parentPort!.postMessage({ id, ending, effort: takeEffort() } satisfies Reply);
  });
}

/** V8's default is twice this or more, for each thread, and is no faster. */
const resourceLimits = { maxYoungGenerationSizeMb: 24 };

export class Thread {
  readonly #worker: Worker;
  readonly #calls = new Map<number, (ending: Ending) => void>();
  #lastId = 0;
  #death: Ending | undefined;

  constructor(module: string, workerData: unknown, tally: Tally) {
    const die = (error: unknown): void => {
      this.#death ??= { kind: 'error', error };
      for (const finish of this.#calls.values()) finish(this.#death);
    };
    this.#worker = new Worker(module, { workerData, execArgv: [], resourceLimits })
      .on('message', ({ id, ending, effort }: Reply) => {
        tally.add(effort);
        this.#calls.get(id)?.(ending);
      })
      .on('error', die)
      .on('exit', () => die(new Error('a thread of the harness ended unexpectedly')));
  }

  /** How many calls it has in hand. */
  get load(): number {
    return this.#calls.size;
  }

  async ask(request: Request): Promise<unknown> {
    const id = ++this.#lastId;
    const ending =
      this.#death ??
      (await new Promise<Ending>((finish) => {
        this.#worker.postMessage({ id, ...request });
        this.#calls.set(id, finish);
      }));
    this.#calls.delete(id);
    if (ending.kind === 'value') return ending.value;
    if (ending.kind === 'error') throw ending.error;
    throw new InputError(ending.error.reason, ending.error.file, ending.error.at);
  }

  /** An idle thread closes its service first. A busy one is stopped where it is, and its calls reject. */
  async close(): Promise<void> {
    if (this.load === 0) await this.ask({ method: 'close', argument: undefined }).catch(() => {});
    await this.#worker.terminate();
  }
}

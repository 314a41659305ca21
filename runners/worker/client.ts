/** The harness's end of the protocol. */
import type { Readable, Writable } from 'node:stream';
import { type Answer, type DeviceInfo, type Job, PROTOCOL_VERSION } from '../../harness/engine/protocol.ts';
import { BackendUnavailable, type DeviceSummary } from '../runner.ts';
import { linesOf } from './lines.ts';
import { decodeMessage, type Reply, type Request, replySchema, type Selection } from './messages.ts';
import { encodeMessage, ProtocolError } from './wire.ts';

export interface Connection {
  readonly requests: Writable;
  readonly replies: Readable;
  /** Resolves when the process has ended, to a sentence that says how. */
  readonly ended: Promise<string>;
}

/** How the log begins when a relay ends during a job. It outlives its driver, so this is no crash. */
export const CONNECTION_LOST = 'the connection to the runner was lost';

class Disconnected extends Error {}

/** Takes one request at a time, and waits without end: time limits are the session's. */
export class Client {
  readonly #lines: AsyncGenerator<string, void>;
  #jobs = 0;
  #isRelay = false;

  constructor(private readonly connection: Connection) {
    this.#lines = linesOf(connection.replies);
    // A broken pipe is reported as the end of the process.
    connection.requests.on('error', () => {});
  }

  async list(select: Selection): Promise<readonly DeviceSummary[]> {
    return (await this.#greet('list', select, 'devices')).devices;
  }

  async open(select: Selection): Promise<DeviceInfo> {
    const { info, relay = false } = await this.#greet('open', select, 'ready');
    this.#isRelay = relay;
    return info;
  }

  async run(job: Job): Promise<Answer> {
    const id = ++this.#jobs;
    try {
      const reply = await this.#ask({ type: 'job', id, job }, 'answer');
      if (reply.id !== id) throw new ProtocolError(`it answered job ${reply.id} in place of job ${id}`);
      checkShape(job, reply.answer);
      return reply.answer;
    } catch (error) {
      const log = explain(error);
      if (!(error instanceof Disconnected)) return { kind: 'error', log };
      return this.#isRelay ? { kind: 'error', log: `${CONNECTION_LOST}: ${log}` } : { kind: 'crash', log };
    }
  }

  async #greet<Type extends Reply['type']>(
    type: 'list' | 'open',
    { device, api, flags }: Selection,
    expected: Type,
  ) {
    try {
      return await this.#ask({ type, version: PROTOCOL_VERSION, select: { device, api, flags } }, expected);
    } catch (error) {
      if (error instanceof BackendUnavailable) throw error;
      const remedy =
        error instanceof ProtocolError
          ? 'A runner writes nothing but messages on its standard output: see docs/protocol.md.'
          : 'Check that the driver or the program works outside gpuconform.';
      throw new BackendUnavailable(explain(error), remedy);
    }
  }

  async #ask<Type extends Reply['type']>(request: Request, expected: Type): Promise<Reply & { type: Type }> {
    const sent = encodeMessage(request);
    this.connection.requests.write(sent);
    const line = await this.#nextLine();
    if (line === undefined) throw new Disconnected(await this.connection.ended);
    if (request.type !== 'job' && line.trim() === sent.trim())
      throw new ProtocolError('it echoed the request, as a terminal does; give ssh -T');
    const reply = decodeMessage(line, replySchema);
    if (reply.type === 'unavailable') throw new BackendUnavailable(reply.reason, reply.remedy);
    if (reply.type !== expected) throw new ProtocolError(`it sent "${reply.type}" in place of "${expected}"`);
    return reply as Reply & { type: Type };
  }

  async #nextLine(): Promise<string | undefined> {
    try {
      return (await this.#lines.next()).value ?? undefined;
    } catch (error) {
      if (error instanceof ProtocolError) throw error;
      return undefined;
    }
  }
}

function explain(error: unknown): string {
  const { message } = error as Error;
  return error instanceof ProtocolError ? `the runner broke the protocol: ${message}` : message;
}

function checkShape(job: Job, answer: Answer): void {
  if (answer.kind !== 'done') return;
  if (job.kind === 'probe' && !answer.observed)
    throw new ProtocolError('the answer to a probe has no "observed"');
  if (job.kind !== 'run') return;
  const returned = answer.allocations ?? [];
  if (returned.length !== job.allocations.length) {
    throw new ProtocolError(`it returned ${returned.length} of ${job.allocations.length} allocations`);
  }
  job.allocations.forEach(({ length }, index) => {
    const actual = returned[index]!.length;
    if (actual !== length)
      throw new ProtocolError(`allocation ${index} came back with ${actual} of ${length} bytes`);
  });
}

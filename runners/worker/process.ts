/** One worker process, from its start to its end. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { execa } from 'execa';
import type { DeviceInfo, Job, Outcome } from '../../harness/engine/protocol.ts';
import { type BackendSpec, BackendUnavailable, type DeviceSummary } from '../runner.ts';
import { Client } from './client.ts';
import { REPLY_FD } from './descriptors.ts';
import { endingOf } from './ending.ts';
import { environmentOf } from './environment.ts';
import { HAS_PROCESS_GROUPS, killGroup } from './group.ts';
import { bounded, Log, repeatable } from './log.ts';
import { lackOfRoom } from './room.ts';
import { makeScratch, nameScratch, removeScratch } from './scratch.ts';
import { within } from './within.ts';

export const START_TIMEOUT_MS = 60_000;
/** A process inside a hung kernel driver may outlast even SIGKILL. */
const KILL_TIMEOUT_MS = 5000;

/** Node would blame its own executable. */
function requireDirectory(directory = process.cwd()): void {
  if (!existsSync(directory))
    throw new BackendUnavailable(`its folder ${directory} no longer exists`, 'Keep it until the work ends.');
}

export class WorkerProcess {
  readonly #log = new Log();
  readonly #scratch = nameScratch();
  readonly #client: Client;
  readonly #pid: number | undefined;
  readonly #cleanedUp: Promise<void>;
  #alive = true;
  #endedWithoutScratch = false;

  constructor(private readonly spec: BackendSpec) {
    const main = createRequire(import.meta.url).resolve('#root/dist/runners/worker/main.js');
    // The values of `env` may be secret, and arguments are public.
    const env = Object.fromEntries(Object.keys(spec.env ?? {}).map((name) => [name, '']));
    const subprocess = execa(process.execPath, [main, JSON.stringify({ ...spec, env })], {
      cwd: spec.directory,
      env: environmentOf(spec, this.#scratch),
      stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
      // In a group of its own, a worker also misses Ctrl-C, which would look like a crash.
      detached: HAS_PROCESS_GROUPS,
      cleanup: false,
      buffer: false,
      reject: false,
    });
    this.#pid = subprocess.pid;

    // Only a pending request, through its timer, keeps this process alive.
    subprocess.unref();
    for (const stream of subprocess.stdio) (stream as Partial<Socket>).unref?.();
    for (const stream of [subprocess.stdout, subprocess.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => this.#log.append(text));
    }

    const ended = endingOf('the worker', subprocess);
    this.#client = new Client({ requests: subprocess.stdin, replies: subprocess.stdio[REPLY_FD], ended });
    this.#cleanedUp = ended.then(() => this.#kill());
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** Whether something else, such as a cleaner of temporary files, has removed its folder. */
  get hasLostScratch(): boolean {
    return this.#alive ? !existsSync(this.#scratch) : this.#endedWithoutScratch;
  }

  list(): Promise<readonly DeviceSummary[]> {
    return this.#start(() => this.#client.list(this.spec));
  }

  open(): Promise<DeviceInfo> {
    return this.#start(() => this.#client.open(this.spec));
  }

  /** What the worker printed meanwhile ends the outcome's log. */
  async run(job: Job, timeoutMs: number): Promise<Outcome> {
    const outcome: Outcome = (await within(timeoutMs, this.#client.run(job))) ?? {
      kind: 'timeout',
      log: `no answer within ${timeoutMs / 1000} s`,
    };
    const log = `${bounded(outcome.log)}\n${await this.#printed()}`.trim();
    const lack = lackOfRoom(outcome, job, this.spec);
    if (lack) return { kind: 'error', log: `${lack}\n${log}` };
    return log ? { ...outcome, log } : outcome;
  }

  async stop(): Promise<void> {
    this.#kill();
    await within(KILL_TIMEOUT_MS, this.#cleanedUp);
  }

  #kill(): void {
    if (this.#alive && this.#pid !== undefined) killGroup(this.#pid);
    this.#endedWithoutScratch = this.hasLostScratch;
    this.#alive = false;
    // At once, since a GPU's driver can take seconds to let a worker go, and this thread may end first.
    removeScratch(this.#scratch);
  }

  async #start<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
    try {
      // Only now, since this thread can be stopped anywhere, and it is the worker that cleans up after it.
      makeScratch(this.#scratch);
      requireDirectory(this.spec.directory);
      const reply = await within(START_TIMEOUT_MS, ask());
      if (reply === undefined) {
        const reason = `it did not start within ${START_TIMEOUT_MS / 1000} s`;
        throw new BackendUnavailable(
          reason,
          'Check that the driver or the program works outside gpuconform.',
        );
      }
      await this.#printed();
      return reply;
    } catch (error) {
      // A driver repeats its warnings for each instance.
      const printed = [...new Set((await this.#printed()).split('\n'))].join('\n');
      await this.stop();
      const { reason, remedy } = error as BackendUnavailable;
      throw new BackendUnavailable(bounded(reason) + (printed && `\nIt printed:\n${printed}`), remedy);
    }
  }

  /** Text printed before a reply is in another pipe, which one whole turn of the event loop drains. */
  async #printed(): Promise<string> {
    await setImmediate();
    await setImmediate();
    return repeatable(this.#log.take());
  }
}

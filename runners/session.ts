/** A backend as the engine sees it: a runner in a worker process that is replaced when it dies or hangs. */
import { waited } from '../harness/engine/effort.ts';
import type { Backend, DeviceInfo, Job, Outcome } from '../harness/engine/protocol.ts';
import { FATAL, faultInProof, lackFor, proofJob } from './fitness.ts';
import { rebuiltPart } from './libraries.ts';
import { type BackendSpec, BackendUnavailable, type DeviceSummary } from './runner.ts';
import { CONNECTION_LOST } from './worker/client.ts';
import { START_TIMEOUT_MS, WorkerProcess } from './worker/process.ts';

export { BackendUnavailable };

/** A driver may hold on to what it has compiled, so a worker is retired after this many jobs. */
export const JOBS_PER_WORKER = 1000;

/** A worker's first kernel also pays for the start of its compiler, which a shorter timeout than this may not allow. */
const WARM_UP_MS = 10_000;

/** The device is there, and does not work. */
export class FailedProof extends BackendUnavailable {}

/** Starts a worker and proves that it runs kernels. Rejects with `BackendUnavailable`. */
export async function openBackend(spec: BackendSpec): Promise<Backend> {
  const worker = new WorkerProcess(spec);
  const session = new Session(spec, await waited('start', spec.id, worker.open()), worker);
  const fault = await faultInProof(session, START_TIMEOUT_MS);
  if (fault === undefined) return session;
  await session.close();
  throw new FailedProof(
    `${session.info.device} cannot run a kernel that only copies a buffer: ${fault}`,
    remedyForProof(spec),
  );
}

function remedyForProof({ translator, flags = [] }: BackendSpec): string {
  if (translator) return 'Check the config\'s "translator" and "abi" first: see docs/translators.md.';
  if (flags.length > 0) return 'Check the config\'s "flags" first, and then the driver.';
  return 'Unless TMPDIR is full or noexec, or a ulimit is low, the driver or its installation is broken. Mend it, or choose another device in the config.';
}

/** Every device that the backend's runner can see. Rejects with `BackendUnavailable`. */
export async function listDevices(spec: BackendSpec): Promise<readonly DeviceSummary[]> {
  const worker = new WorkerProcess(spec);
  const devices = await worker.list();
  await worker.stop();
  return devices;
}

class Session implements Backend {
  readonly id: string;
  abandoned: string | undefined;
  #worker: WorkerProcess;
  #last: Promise<unknown> = Promise.resolve();
  /** How often it was closed, by which a job knows that it was cut short. */
  #closings = 0;
  #jobs = 0;

  constructor(
    private readonly spec: BackendSpec,
    readonly info: DeviceInfo,
    worker: WorkerProcess,
  ) {
    this.id = spec.id;
    this.#worker = worker;
  }

  run(job: Job, timeoutMs: number): Promise<Outcome> {
    const lack = lackFor(job, this.info);
    if (lack) return Promise.resolve({ kind: 'unsupported', log: lack });
    const closings = this.#closings;
    const outcome = this.#last.then(async (): Promise<Outcome> => {
      const attempt = async (): Promise<Outcome | false> => {
        if (closings === this.#closings && timeoutMs < WARM_UP_MS) await this.#warmUp();
        return closings === this.#closings && this.#attempt(job, timeoutMs);
      };
      let result = await attempt();
      if (result && this.#isMishap(result)) {
        await this.#worker.stop();
        result = await attempt();
      }
      return result && closings === this.#closings
        ? result
        : { kind: 'error', log: 'the backend was closed' };
    });
    this.#last = outcome;
    return outcome;
  }

  close(): Promise<void> {
    this.#closings++;
    return this.#worker.stop();
  }

  /** A driver is not at fault for the loss of its temporary files, or of the link to its machine. */
  #isMishap({ kind, log = '' }: Outcome): boolean {
    return kind !== 'done' && (this.#worker.hasLostScratch || log.startsWith(CONNECTION_LOST));
  }

  async #attempt(job: Job, timeoutMs: number): Promise<Outcome> {
    try {
      if (!this.#worker.alive) await this.#restart();
    } catch (error) {
      return { kind: 'error', log: `the worker could not be restarted: ${(error as Error).message}` };
    }
    const outcome = await waited('kernel', this.id, this.#worker.run(job, timeoutMs));
    if (FATAL.has(outcome.kind) || ++this.#jobs >= JOBS_PER_WORKER) await this.#worker.stop();
    return outcome;
  }

  /** Its outcome is ignored: a device that is still busy with a hung kernel must give the next job its own verdict. */
  async #warmUp(): Promise<void> {
    const job = !this.#worker.alive && proofJob(this.info);
    if (job) await this.#attempt(job, WARM_UP_MS);
  }

  async #restart(): Promise<void> {
    this.#worker = new WorkerProcess(this.spec);
    this.#jobs = 0;
    const info = await waited('start', this.id, this.#worker.open());
    const rebuilt = rebuiltPart(this.info, info);
    if (info.device === this.info.device && !rebuilt) return;
    await this.#worker.stop();
    // A GPU that a crash took away must not be replaced, unnoticed, by a software device.
    if (info.device !== this.info.device)
      throw new Error(`it opened ${info.device} in place of ${this.info.device}`);
    this.abandoned = `${rebuilt} has changed since the backend was opened`;
    throw new Error(this.abandoned);
  }
}

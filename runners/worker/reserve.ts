/** Workers that open their device before they are needed, so that cases which crash one after another wait less. */
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import type { BackendSpec } from '../runner.ts';
import { WorkerProcess } from './process.ts';

export interface Starting {
  readonly worker: WorkerProcess;
  readonly opened: Promise<DeviceInfo>;
}

export function startWorker(spec: BackendSpec): Starting {
  const worker = new WorkerProcess(spec);
  return { worker, opened: worker.open() };
}

/** A worker that dies within this many jobs continues a run of deaths. */
const SHORT_LIFE = 100;

export class Reserve {
  readonly #spares: Starting[] = [];
  #deaths = 0;

  constructor(
    private readonly spec: BackendSpec,
    private readonly limit: number,
  ) {}

  /** One culprit kills two workers, in its batch and alone. Only further deaths call for more than one spare. */
  afterDeath(jobs: number): void {
    this.#deaths = jobs < SHORT_LIFE ? this.#deaths + 1 : 1;
    while (this.#spares.length < Math.min(this.limit, Math.max(1, this.#deaths - 1))) {
      const spare = startWorker(this.spec);
      spare.opened.catch(() => {});
      this.#spares.push(spare);
    }
  }

  /** It may yet fail to open, as on a device that has no room for it. */
  take(): Starting | undefined {
    return this.#spares.shift();
  }

  async clear(): Promise<void> {
    await Promise.all(this.#spares.splice(0).map(({ worker }) => worker.stop()));
  }
}

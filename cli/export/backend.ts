/** The visitor's WebGPU as a backend. Where the command line replaces a worker process, this replaces the device. */
import type { Backend, Job, Outcome } from '../../harness/engine/protocol.ts';
import { FATAL, faultInProof, lackFor } from '../../runners/fitness.ts';
import { BackendUnavailable } from '../../runners/runner.ts';
import { findAdapters, openAdapter } from '../../runners/webgpu/device.ts';
import { BACKEND_ID } from './assignment.ts';

type OpenDevice = Awaited<ReturnType<typeof openAdapter>>;

const PROOF_TIMEOUT_MS = 60_000;
/** Firefox has no adapter while it restarts its GPU process. */
const RESTART_MS = 5000;

async function openDevice(): Promise<OpenDevice> {
  if (!navigator.gpu) {
    throw new BackendUnavailable(
      'This browser has no WebGPU',
      isSecureContext
        ? 'Open the page in a browser that has it.'
        : 'Browsers offer it only to pages from https, localhost or a file.',
    );
  }
  // A page is not told which API lies under WebGPU.
  const [adapter] = await findAdapters(navigator.gpu, 'webgpu', false);
  if (adapter) return openAdapter(adapter);
  throw new BackendUnavailable(
    'This browser has no WebGPU adapter',
    'WebGPU may be switched off, or blocked for this device or its driver.',
  );
}

async function openDeviceBy(deadline: number): Promise<OpenDevice> {
  while (performance.now() < deadline) {
    const device = await openDevice().catch(() => undefined);
    if (device) return device;
    await new Promise((resume) => setTimeout(resume, 250));
  }
  return openDevice();
}

function runWithin(device: OpenDevice, job: Job, timeoutMs: number): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, timeoutMs, { kind: 'timeout', log: `no answer in ${timeoutMs} ms` });
    Promise.resolve(device.run(job))
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** Rejects with `BackendUnavailable`. */
export async function openBrowserBackend(): Promise<Backend> {
  let current: OpenDevice | undefined = await openDevice();
  const libraries = [{ name: 'user agent', version: navigator.userAgent }];
  const info = { ...current.info, driver: current.info.driver || 'not told by the browser', libraries };

  // One wait for each device that is given up, since a browser may never offer another.
  let closedAt = 0;
  const attempt = async (job: Job, timeoutMs: number): Promise<Outcome> => {
    current ??= await openDeviceBy(closedAt + RESTART_MS);
    // A GPU that a crash took away must not be replaced, unnoticed, by a software device.
    if (current.info.device !== info.device)
      throw new Error(`it opened ${current.info.device} in place of ${info.device}`);
    return runWithin(current, job, timeoutMs);
  };
  const backend: Backend = {
    id: BACKEND_ID,
    info,
    async run(job, timeoutMs) {
      const lack = lackFor(job, info);
      if (lack) return { kind: 'unsupported', log: lack };
      const outcome = await attempt(job, timeoutMs).catch(
        (error): Outcome => ({ kind: 'error', log: String(error) }),
      );
      if (FATAL.has(outcome.kind)) await backend.close();
      return outcome;
    },
    async close() {
      if (current) closedAt = performance.now();
      current?.destroy();
      current = undefined;
    },
  };
  const fault = await faultInProof(backend, PROOF_TIMEOUT_MS);
  if (fault === undefined) return backend;
  throw new BackendUnavailable(`${info.device} cannot run a kernel that only copies a buffer`, fault);
}

/**
 * What a runner folder implements. A runner lives in a worker process of its own, so it may block, print,
 * crash, and set `process.env` before it loads a driver.
 */
import type { Answer, DeviceInfo, Job } from '../harness/engine/protocol.ts';

export const WEBGPU_APIS = ['vulkan', 'metal', 'd3d12'] as const;
export type WebGpuApi = (typeof WEBGPU_APIS)[number];

export const LENGTH_FORMS = ['elements', 'bytes', 'bytes-struct', 'none'] as const;

/** How the kernels of a translator are called. */
export interface Abi {
  readonly entryPoint?: string;
  /** How the lengths of runtime-sized arrays follow the buffers. */
  readonly lengths?: (typeof LENGTH_FORMS)[number];
}

/** A built-in backend or an entry of the config, as plain data. Its paths are absolute. */
export interface BackendSpec {
  readonly id: string;
  /** A name in `registry.ts`. */
  readonly runner: string;
  /** The worker's working directory: the config's folder. */
  readonly directory?: string;
  /** A runner finds the values in `process.env`, and only the names here. */
  readonly env?: Readonly<Record<string, string>>;
  /** Part of the name of the device to open. */
  readonly device?: string;
  /** Toggles for a WebGPU provider, or options for a compiler. */
  readonly flags?: readonly string[];
  readonly api?: WebGpuApi;
  /** The API's library, in place of the one that the runner would find. */
  readonly library?: string;
  readonly header?: string;
  readonly module?: string;
  readonly executable?: string;
  readonly command?: readonly string[];
  /** A program that takes the place of our lowering. The runner need not know of it. */
  readonly translator?: readonly string[];
  readonly abi?: Abi;
}

export type DeviceSummary = Pick<DeviceInfo, 'device' | 'driver' | 'api' | 'software'>;

/** An open device. It lives as long as its worker. */
export interface Device {
  readonly info: DeviceInfo;
  /** Gets one job at a time. Whatever it throws is answered as the runner's own `error`. */
  run(job: Job): Answer | Promise<Answer>;
}

/** Both methods throw `BackendUnavailable` when the API is missing. A worker calls one of them, once. */
export interface Runner {
  /** Its driver is in another process, whose crash it outlives and answers for. */
  readonly relay?: true;
  /** Every device of the API, whichever one the spec asks for. */
  devices(spec: BackendSpec): readonly DeviceSummary[] | Promise<readonly DeviceSummary[]>;
  /** Opens the device that `chooseDevice` picks. */
  open(spec: BackendSpec): Device | Promise<Device>;
}

/** A backend that cannot be tested on this machine. */
export class BackendUnavailable extends Error {
  override readonly name = 'BackendUnavailable';

  constructor(
    readonly reason: string,
    /** What the user can do about it, as a sentence. */
    readonly remedy: string,
  ) {
    super(`${reason}\n${remedy}`);
  }
}

export type FailureKind = Exclude<Answer['kind'], 'done'> | 'out-of-memory';

/** Ends a job with an answer other than `done`. */
export class JobFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    log: string,
  ) {
    super(log);
  }

  /** A device may be too small for a job's buffers, but one with no room for small ones has a leak. */
  answerTo(job: Job): Answer {
    if (this.kind !== 'out-of-memory') return { kind: this.kind, log: this.message };
    const isLarge = job.kind === 'run' && totalBytes(job.allocations) > 2 ** 20;
    return { kind: isLarge ? 'unsupported' : 'crash', log: this.message };
  }
}

export function totalBytes(allocations: readonly Uint8Array[]): number {
  return allocations.reduce((sum, { length }) => sum + length, 0);
}

/** The first device whose name contains `spec.device`, hardware before software. `remedy` is for an empty list. */
export function chooseDevice<Found extends DeviceSummary>(
  devices: readonly Found[],
  spec: BackendSpec,
  remedy: string,
): Found {
  if (devices.length === 0) throw new BackendUnavailable('no device was found', remedy);
  const matching = devices.filter(({ device }) => isWanted(device, spec));
  const chosen = matching.find(({ software }) => !software) ?? matching[0];
  if (chosen) return chosen;
  throw new BackendUnavailable(
    `no device has "${spec.device}" in its name`,
    `Set "device" to part of one of these names: ${devices.map(({ device }) => device).join('; ')}.`,
  );
}

function isWanted(name: string, { device = '' }: BackendSpec): boolean {
  return name.toLowerCase().includes(device.toLowerCase());
}

/** Whether a device of the system's makes the software one from `setup` needless. */
export function serves(
  { device, software }: Pick<DeviceSummary, 'device' | 'software'>,
  spec: BackendSpec,
): boolean {
  return spec.device ? isWanted(device, spec) : !software;
}

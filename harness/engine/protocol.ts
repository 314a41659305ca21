/** What the engine asks of a backend and what it gets back. `runners/` carries these between processes. */
import type { Language } from '../kernel/case.ts';
import type { Triple } from '../kernel/ir.ts';

export const PROTOCOL_VERSION = 1;

/** A range of an allocation. WebGPU binds it by group and binding; the other APIs pass it by position. */
export interface BufferArgument {
  readonly kind: 'buffer';
  readonly allocation: number;
  readonly offset: number;
  readonly size: number;
  readonly usage: 'uniform' | 'read' | 'read_write';
  readonly group: number;
  readonly binding: number;
}

/** A scalar or struct passed by value, by position. WGSL kernels have none. */
export interface ValueArgument {
  readonly kind: 'value';
  readonly bytes: Uint8Array;
}

export interface JobModule {
  readonly language: Language;
  /** The source text; for SPIR-V, the binary in base64. */
  readonly source: string;
  /** Compiler options, after the runner's own. */
  readonly options?: readonly string[];
}

/** An entry point of one of the job's modules, ready to launch. */
export interface Pipeline {
  readonly module: number;
  readonly entryPoint: string;
  readonly constants?: Readonly<Record<string, number>>;
}

export interface JobDispatch extends Pipeline {
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
  readonly arguments: readonly (BufferArgument | ValueArgument)[];
}

/** The least that each of a device's upper limits may be. */
export function needsOf(dispatch: JobDispatch, workgroupBytes: number): Record<string, number> {
  const buffers = dispatch.arguments.filter((argument) => argument.kind === 'buffer');
  const uniform = buffers.filter(({ usage }) => usage === 'uniform');
  const storage = buffers.filter(({ usage }) => usage !== 'uniform');
  const most = (among: BufferArgument[], of: (buffer: BufferArgument) => number): number =>
    Math.max(0, ...among.map(of));
  const [x, y, z] = dispatch.workgroupSize;
  return {
    maxComputeWorkgroupSizeX: x,
    maxComputeWorkgroupSizeY: y,
    maxComputeWorkgroupSizeZ: z,
    maxComputeInvocationsPerWorkgroup: x * y * z,
    maxComputeWorkgroupsPerDimension: Math.max(...dispatch.workgroups),
    maxComputeWorkgroupStorageSize: workgroupBytes,
    maxBindGroups: most(buffers, ({ group }) => group + 1),
    maxBindingsPerBindGroup: most(buffers, ({ binding }) => binding + 1),
    maxUniformBuffersPerShaderStage: uniform.length,
    maxStorageBuffersPerShaderStage: storage.length,
    maxUniformBufferBindingSize: most(uniform, ({ size }) => size),
    maxStorageBufferBindingSize: most(storage, ({ size }) => size),
    maxBufferSize: most(buffers, ({ offset, size }) => offset + size),
  };
}

export const alignmentLimitOf = ({ usage }: BufferArgument): string =>
  usage === 'uniform' ? 'minUniformBufferOffsetAlignment' : 'minStorageBufferOffsetAlignment';

export type Job =
  /** Upload the allocations, run the dispatches in order, and read every allocation back whole. */
  | {
      readonly kind: 'run';
      readonly modules: readonly JobModule[];
      readonly allocations: readonly Uint8Array[];
      readonly dispatches: readonly JobDispatch[];
      /** Bypass the backend's translator. The modules are in the device's `directLanguage`. */
      readonly direct?: boolean;
      /** For an emulation whose `api` is `host`: the invocations of a workgroup take turns from the last to the first. */
      readonly reversed?: boolean;
      /** For the same: uninitialised memory holds large positive numbers, and not negative ones. */
      readonly positiveGarbage?: boolean;
    }
  /** Build the modules and pipelines, and run nothing. */
  | {
      readonly kind: 'compile';
      readonly modules: readonly JobModule[];
      readonly pipelines: readonly Pipeline[];
    }
  /** Exercise the API itself, by one of the names in the device's `probes`. */
  | { readonly kind: 'probe'; readonly name: string };

/** What a runner can say of a job. It states facts; verdicts are the engine's. */
export type Answer =
  /** `allocations` for a run, `observed` for a probe, neither for a compile. */
  | {
      readonly kind: 'done';
      readonly allocations?: readonly Uint8Array[];
      readonly observed?: Readonly<Record<string, string | number | boolean>>;
      readonly log?: string;
    }
  /** The compiler or the API's validation refused the job. */
  | { readonly kind: 'rejected'; readonly log: string }
  /** The job needs more than the device advertises, such as a finer offset alignment. */
  | { readonly kind: 'unsupported'; readonly log: string }
  /** The device was lost or the launch failed. The worker is replaced. */
  | { readonly kind: 'crash'; readonly log: string }
  /** The runner's own fault. */
  | { readonly kind: 'error'; readonly log: string };

/** An answer, or what happened in its place: a worker that died is a `crash`. */
export type Outcome = Answer | { readonly kind: 'timeout'; readonly log: string };

/** How the log begins when a translator took a kernel, and its device did not take the translation. */
export const DRIVER_REFUSED = 'the driver refused what the translator wrote';
export const TRANSLATOR_REFUSED = 'the translator refused the kernel';

/** A line of the log when WebGPU found nothing invalid, and still failed to build a pipeline. */
export const INTERNAL_ERROR = 'This was an internal error, not one of validation.';

/** A runner's account of the device that it opened. */
export interface DeviceInfo {
  readonly device: string;
  readonly driver: string;
  /** Such as `vulkan`, `metal`, `d3d12`, `opencl` or `cuda`. */
  readonly api: string;
  readonly software: boolean;
  /** A stand-in for the API, on the CPU; never evidence about the real one. */
  readonly emulated: boolean;
  /** What it compiles. WGSL kernels are given to it in the first of these. */
  readonly languages: readonly Language[];
  /** Set when WGSL goes through the user's translator: the first language of the device behind it. */
  readonly directLanguage?: Language;
  /** By WebGPU's names on every API: `shader-f16`, `subgroups`. */
  readonly features: readonly string[];
  /** WGSL language extensions. */
  readonly languageFeatures: readonly string[];
  /** By WebGPU's names on every API. A limit that is not listed is not checked. */
  readonly limits: Readonly<Record<string, number>>;
  /** A local build has no version, so each library is also identified by its hash. */
  readonly libraries: readonly {
    readonly name: string;
    readonly version?: string;
    readonly sha256?: string;
  }[];
  /** Compiler options and toggles in force. */
  readonly flags: readonly string[];
  readonly probes: readonly string[];
}

/** A runner on a device, which takes one job at a time. It replaces a worker that dies or hangs. */
export interface Backend {
  readonly id: string;
  readonly info: DeviceInfo;
  /** Why it was given up, once it has been. */
  readonly abandoned?: string | undefined;
  /** The buffers of a case that it is not given. */
  readonly lacks?: readonly string[];
  /** It bypasses its translator, to show whose fault a wrong value is. */
  readonly isControl?: boolean;
  /** Never rejects: whatever happens is an outcome. */
  run(job: Job, timeoutMs: number): Promise<Outcome>;
  /** Ends the worker. A later `run` starts a fresh one. */
  close(): Promise<void>;
}

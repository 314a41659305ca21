import type { Kernel, Resource, Triple } from './ir.ts';
import type { Type } from './types.ts';

export const LANGUAGES = ['wgsl', 'opencl', 'cuda', 'msl', 'spirv'] as const;
export type Language = (typeof LANGUAGES)[number];

export const EXTENSIONS: Readonly<Record<Language, string>> = {
  wgsl: '.wgsl',
  opencl: '.cl',
  cuda: '.cu',
  msl: '.metal',
  spirv: '.spv',
};

/** The most that the buffers of one case may hold together. */
export const MAX_CASE_BYTES = 256 * 2 ** 20;

/** The languages that WGSL is lowered to. */
export type Target = 'opencl' | 'cuda' | 'msl';

export interface Source {
  readonly language: Language;
  /** The source text; for SPIR-V, the binary in base64. */
  readonly text: string;
  /** Where it was read from, for messages. */
  readonly file?: string;
}

/** An argument of a hand-written kernel: a buffer of the case, or bytes passed by value. */
export type NativeArgument =
  { readonly buffer: string; readonly slot?: Slot } | { readonly value: Uint8Array };

/** Where opaque WGSL binds a buffer. */
export type Slot = Pick<Resource, 'group' | 'binding' | 'usage'>;

/** A hand-written version of a dispatch's kernel, which runs untranslated. */
export interface NativeVersion {
  readonly source: Source;
  readonly entryPoint: string;
  readonly arguments: readonly NativeArgument[];
  readonly options?: readonly string[];
  /** The launch size, where it is not that of the WGSL kernel. */
  readonly workgroupSize?: Triple;
  readonly workgroups?: Triple;
  /** It may change padding, as a store of a `float3` does. */
  readonly writesPadding?: boolean;
}

export interface Dispatch {
  /** The WGSL kernel. A dispatch without one has only its `native` versions, and no reference. */
  readonly kernel?: Source;
  /** May be left out when the kernel has just one. */
  readonly entryPoint?: string;
  /** Override values, keyed as WebGPU keys them: by `@id` where there is one, else by name. */
  readonly constants?: Readonly<Record<string, number>>;
  readonly workgroups: Triple;
  /** The buffer for a variable of the kernel, where it is not the buffer of the same name. */
  readonly bind?: ReadonlyMap<string, string>;
  readonly native?: readonly NativeVersion[];
}

/** Meeting any one of `abs`, `rel` and `ulp` suffices for a value. */
export interface Tolerance {
  readonly abs?: number;
  readonly rel?: number;
  readonly ulp?: number;
  readonly nmse?: number;
  readonly outliers?: number;
}

/** Pixel layouts, by WebGPU's names. `size` is that of a channel, in bytes. */
export const IMAGE_FORMATS = {
  rgba8unorm: { channels: 4, scalar: 'u8', size: 1 },
  r16float: { channels: 1, scalar: 'f16', size: 2 },
  rgba16float: { channels: 4, scalar: 'f16', size: 2 },
  r32float: { channels: 1, scalar: 'f32', size: 4 },
  rg32float: { channels: 2, scalar: 'f32', size: 4 },
  rgba32float: { channels: 4, scalar: 'f32', size: 4 },
} as const;

/** Rows of pixels with no gaps, from the start of a buffer's bound range. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly format: keyof typeof IMAGE_FORMATS;
}

/** One allocation. Kernels see the part from `offset`, `size` bytes long; the rest must not change. */
export interface CaseBuffer {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly offset?: number;
  readonly size?: number;
  /** What the whole allocation must hold afterwards. */
  readonly expect?: Uint8Array;
  readonly tolerance?: Tolerance;
  readonly image?: Image;
  /** For random contents: the plainest that their ranges allow, towards which a failing input is shrunk. */
  readonly plainest?: Uint8Array;
  /** What the buffer is an array of, where no WGSL kernel says so. */
  readonly element?: 'u32' | 'i32' | 'f32' | 'f16';
}

/** One of the cases that share a batch's kernel, and the members of the output row that it writes. */
export interface Part {
  readonly id: string;
  readonly tags: readonly string[];
  readonly members: readonly string[];
}

/** An exercise of a backend's API, by its name among the device's `probes`, and what it must observe. */
export interface Probe {
  readonly name: string;
  readonly expect: Readonly<Record<string, string | number | boolean | { min?: number; max?: number }>>;
}

/** A kernel with its inputs. */
export interface Case {
  readonly id: string;
  /** Features in use, such as `builtin:clamp`, `type:vec3<i32>` or `statement:switch`. */
  readonly tags: readonly string[];
  readonly buffers: readonly CaseBuffer[];
  /** Run in order, over the same buffers. */
  readonly dispatches: readonly Dispatch[];
  /** Buffers that are arrays with a row for each invocation: an output row depends on that input row alone. */
  readonly rows?: readonly string[];
  /** Set on a batch, whose outputs are `rows` of structs. */
  readonly parts?: readonly Part[];
  /** The kernel must be refused. */
  readonly invalid?: boolean;
  /** The valid kernel that an invalid one was made from. A refusal counts only if this is accepted. */
  readonly control?: Source;
  /** The kernel goes out of bounds on purpose, so that is no defect to report. */
  readonly outOfBounds?: boolean;
  /** Its inputs are meaningful, so floats with no `tolerance` of their own are held to the default one. */
  readonly defaultTolerance?: boolean;
  /** In place of a kernel: the case has no buffers and no dispatches. */
  readonly probe?: Probe;
  /** The URL of a bug report. */
  readonly report?: string;
}

/** A case that has been validated, with the compiled kernel of each dispatch that has one. */
export interface PreparedCase extends Case {
  readonly dispatches: readonly (Dispatch & { readonly compiled?: Kernel })[];
}

/** The part of an allocation that kernels see. */
export function boundRange(buffer: CaseBuffer): { readonly offset: number; readonly size: number } {
  const offset = buffer.offset ?? 0;
  return { offset, size: buffer.size ?? buffer.bytes.length - offset };
}

/** The name of the buffer behind a kernel's variable. */
export function bufferName(dispatch: Pick<Dispatch, 'bind'>, variable: string): string {
  return dispatch.bind?.get(variable) ?? variable;
}

/** The types of the variables that a buffer is bound to. */
export function boundTypesOf({ dispatches }: PreparedCase, name: string): Type[] {
  const types: Type[] = [];
  for (const dispatch of dispatches)
    for (const { symbol, type } of dispatch.compiled?.resources ?? [])
      if (bufferName(dispatch, symbol.name) === name) types.push(type);
  return types;
}

/** Whether a kernel that the reference does not run is given a buffer in a way that lets it write there. */
export function isGivenWritable(dispatch: Dispatch, name: string): boolean {
  return (dispatch.native ?? []).some((version) =>
    version.arguments.some(
      (argument) =>
        'buffer' in argument &&
        bufferName(dispatch, argument.buffer) === name &&
        (argument.slot?.usage ?? 'read_write') === 'read_write',
    ),
  );
}

/** The index in `buffers` of the buffer behind a kernel's variable, or -1. */
export function bufferIndex(subject: Case, dispatch: Dispatch, variable: string): number {
  const name = bufferName(dispatch, variable);
  return subject.buffers.findIndex((buffer) => buffer.name === name);
}

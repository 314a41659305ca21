/** Small kernels with known results, written by hand in each language, for the proof and the contract. */
import type { BufferArgument, Job, JobDispatch } from '../harness/engine/protocol.ts';
import type { Language } from '../harness/kernel/case.ts';

export const WORKGROUP_SIZE = 4;

export type TextLanguage = Exclude<Language, 'spirv'>;

/** Each makes `entry(src, dst)`, which runs `statement` with `i` as its index. With `byValue`, it also takes a pair `k`. */
const TEMPLATES: Record<TextLanguage, (statement: string, byValue: boolean) => string> = {
  wgsl: (statement) => `@group(0) @binding(0) var<storage, read> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;
@compute @workgroup_size(${WORKGROUP_SIZE})
fn entry(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  ${statement};
}
`,
  opencl: (
    statement,
    byValue,
  ) => `kernel void entry(global const uint *src, global uint *dst${byValue ? ', uint2 k' : ''}) {
  uint i = get_global_id(0);
  ${statement};
}
`,
  cuda: (
    statement,
    byValue,
  ) => `extern "C" __global__ void entry(const unsigned *src, unsigned *dst${byValue ? ', uint2 k' : ''}) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  ${statement};
}
`,
  msl: (statement, byValue) => `#include <metal_stdlib>
using namespace metal;
kernel void entry(const device uint *src [[buffer(0)]], device uint *dst [[buffer(1)]],${byValue ? ' constant uint2 &k [[buffer(2)]],' : ''}
                  uint3 id [[thread_position_in_grid]]) {
  uint i = id.x;
  ${statement};
}
`,
};

export function textLanguageOf(languages: readonly Language[]): TextLanguage | undefined {
  return languages.find((language) => language !== 'spirv');
}

export function knownModule(language: TextLanguage, statement: string, byValue = false) {
  return { language, source: TEMPLATES[language](statement, byValue) };
}

/** Where a binding starts. */
export interface Place {
  readonly allocation: number;
  readonly offset?: number;
}

/** Launches a known module on `count` words. */
export function knownDispatch(count: number, src: Place, dst: Place, module = 0): JobDispatch {
  const bind = ({ allocation, offset = 0 }: Place, binding: number, usage: BufferArgument['usage']) =>
    ({ kind: 'buffer', allocation, offset, size: 4 * count, usage, group: 0, binding }) as const;
  return {
    module,
    entryPoint: 'entry',
    workgroupSize: [WORKGROUP_SIZE, 1, 1],
    workgroups: [count / WORKGROUP_SIZE, 1, 1],
    arguments: [bind(src, 0, 'read'), bind(dst, 1, 'read_write')],
  };
}

/** Runs `statement` once for each word of `src`. */
export function knownJob(
  language: TextLanguage,
  statement: string,
  src: readonly number[],
  dst: readonly number[] = src.map(() => 0),
): Job & { kind: 'run' } {
  return {
    kind: 'run',
    modules: [knownModule(language, statement)],
    allocations: [bytesOf(src), bytesOf(dst)],
    dispatches: [knownDispatch(src.length, { allocation: 0 }, { allocation: 1 })],
  };
}

export function bytesOf(words: readonly number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(words).buffer);
}

export function wordsOf(bytes: Uint8Array): number[] {
  return [...new Uint32Array(Uint8Array.from(bytes).buffer)];
}

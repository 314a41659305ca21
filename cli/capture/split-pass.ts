/** Nothing can be copied inside a compute pass, so a stand-in gives each dispatch a pass of its own. Uses no Node API. */
/// <reference types="@webgpu/types" />
import type { Range } from './resources.ts';

export interface SetGroup {
  readonly group: GPUBindGroup;
  readonly offsets: readonly number[];
}

export interface Launch {
  readonly pipeline: GPUComputePipeline;
  readonly groups: ReadonlyMap<number, SetGroup>;
  /** Of workgroups, or where an indirect dispatch finds them. */
  readonly counts: readonly number[] | Range;
  /** Encodes the dispatch. */
  run(): void;
}

/** `start` and `length` count elements of a typed array, and otherwise bytes. */
function copyOfPart(
  data: GPUAllowSharedBufferSource,
  start: number,
  length: number,
): Uint8Array<ArrayBuffer> {
  const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  return bytes.slice(start * unit, (start + length) * unit);
}

export function splitPass(begin: () => GPUComputePassEncoder, record: (launch: Launch) => void): object {
  const groups = new Map<number, SetGroup>();
  let immediates: { readonly offset: number; readonly bytes: Uint8Array<ArrayBuffer> }[] = [];
  let pipeline: GPUComputePipeline;
  const dispatch = (counts: Launch['counts'], launch: (pass: GPUComputePassEncoder) => void): void =>
    record({
      pipeline,
      groups,
      counts,
      run() {
        const pass = begin();
        pass.setPipeline(pipeline);
        for (const [index, { group, offsets }] of groups) pass.setBindGroup(index, group, [...offsets]);
        for (const { offset, bytes } of immediates) pass.setImmediates(offset, bytes);
        launch(pass);
        pass.end();
      },
    });
  const ignore = (): void => {};
  return {
    setPipeline(given: GPUComputePipeline): void {
      pipeline = given;
    },
    setBindGroup(
      index: number,
      group: GPUBindGroup | null,
      given: Iterable<number> = [],
      start = 0,
      length = Infinity,
    ): void {
      // Emscripten gives its whole heap.
      const offsets = [...(given instanceof Uint32Array ? given.subarray(start, start + length) : given)];
      if (group) groups.set(index, { group, offsets });
      else groups.delete(index);
    },
    setImmediates(offset: number, data: GPUAllowSharedBufferSource, start = 0, length = Infinity): void {
      const bytes = copyOfPart(data, start, length);
      immediates = immediates.filter((each) => each.offset !== offset || each.bytes.length > bytes.length);
      immediates.push({ offset, bytes });
    },
    dispatchWorkgroups: (x: number, y = 1, z = 1): void =>
      dispatch([x, y, z].map(Math.trunc), (pass) => pass.dispatchWorkgroups(x, y, z)),
    dispatchWorkgroupsIndirect: (buffer: GPUBuffer, offset: number): void =>
      dispatch({ buffer, offset, size: 12 }, (pass) => pass.dispatchWorkgroupsIndirect(buffer, offset)),
    end: ignore,
    pushDebugGroup: ignore,
    popDebugGroup: ignore,
    insertDebugMarker: ignore,
  };
}

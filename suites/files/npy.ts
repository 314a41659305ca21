import { concatUint8Arrays } from 'uint8array-extras';
import type { CaseBuffer } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { viewOf } from '../../harness/kernel/values.ts';

interface Element {
  readonly size: number;
  /** If WGSL has such a type. */
  readonly element?: CaseBuffer['element'];
}

/** The element types that a GPU buffer can hold, by NumPy's codes. */
const ELEMENTS = new Map<string, Element>([
  ['<f4', { size: 4, element: 'f32' }],
  ['<f2', { size: 2, element: 'f16' }],
  ['<i4', { size: 4, element: 'i32' }],
  ['<u4', { size: 4, element: 'u32' }],
  ['<i2', { size: 2 }],
  ['<u2', { size: 2 }],
  ['|i1', { size: 1 }],
  ['|u1', { size: 1 }],
]);

export const isNpy = (path: string): boolean => /\.npy$/i.test(path);

export interface Npy extends Element {
  readonly code: string;
  readonly shape: readonly number[];
  /** The elements, as the bytes that they are stored in. */
  readonly data: Uint8Array;
}

const decoder = new TextDecoder('latin1');

export function startsAsNpy(file: Uint8Array): boolean {
  return file.length >= 12 && file[0] === 0x93 && decoder.decode(file.subarray(1, 6)) === 'NUMPY';
}

export function parseNpy(file: Uint8Array, path: string): Npy {
  if (!startsAsNpy(file)) throw new InputError('not a .npy file', path);
  const start = file[6] === 1 ? 10 + viewOf(file).getUint16(8, true) : 12 + viewOf(file).getUint32(8, true);
  const header = decoder.decode(file.subarray(8, start));
  const code = /'descr':\s*'([^']*)'/.exec(header)?.[1] ?? 'structured';
  const element = ELEMENTS.get(code);
  if (!element) {
    const remedy = 'convert it with astype to float32, float16 or a little-endian integer of up to 32 bits';
    throw new InputError(`its elements are ${code}; ${remedy}`, path);
  }
  if (/'fortran_order':\s*True/.test(header)) {
    throw new InputError('it is in Fortran order; save numpy.ascontiguousarray of it', path);
  }
  const shape = /'shape':\s*\(([^)]*)\)/.exec(header)?.[1]?.match(/\d+/g)?.map(Number) ?? [];
  const wanted = shape.reduce((bytes, extent) => bytes * extent, element.size);
  const data = file.subarray(start);
  if (data.length !== wanted)
    throw new InputError(`it holds ${data.length} bytes of data, but its shape needs ${wanted}`, path);
  return { ...element, code, shape, data };
}

export function toNpy(floats: Float32Array): Uint8Array {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${floats.length},), }\n`;
  const start = Uint8Array.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, (c) =>
    c.charCodeAt(0),
  );
  return concatUint8Arrays([start, new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength)]);
}

import { halfFromBits, halfToBits } from './formats.ts';
import { childrenOf, strideOf } from './layout.ts';
import { times } from './times.ts';
import { countOf, elementOf, type ScalarName, type Type } from './types.ts';

/** A bool is a boolean and an abstract integer a bigint; every other scalar is a number. */
export type ScalarValue = boolean | number | bigint;

/** A composite is the array of its components, columns, elements or members. */
export type Value = ScalarValue | readonly Value[];

export const ABSTRACT_MIN = -(2n ** 63n);
export const I32_MIN = -0x8000_0000;
export const I32_MAX = 0x7fff_ffff;
export const U32_MAX = 0xffff_ffff;

/** A value of a fixed-size type, each scalar in it given by `make`, in order. */
export function buildValue(type: Type, make: (scalar: ScalarName) => ScalarValue): Value {
  if (type.kind === 'scalar') return make(type.name);
  if (type.kind === 'atomic') return make(type.element.name);
  if (type.kind === 'struct') return type.members.map((member) => buildValue(member.type, make));
  const element = elementOf(type);
  const length = countOf(type);
  if (!element || length === undefined) throw new Error(`a ${type.kind} of no fixed size has no value`);
  return times(length, () => buildValue(element, make));
}

export function zeroValue(type: Type): Value {
  return buildValue(type, (scalar) => (scalar === 'bool' ? false : scalar === 'abstract-int' ? 0n : 0));
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function readScalar(view: DataView, offset: number, scalar: ScalarName): number {
  if (scalar === 'f32') return view.getFloat32(offset, true);
  if (scalar === 'f16') return halfFromBits(view.getUint16(offset, true));
  return scalar === 'i32' ? view.getInt32(offset, true) : view.getUint32(offset, true);
}

export function writeScalar(view: DataView, offset: number, scalar: ScalarName, value: number): void {
  if (scalar === 'f32') view.setFloat32(offset, value, true);
  else if (scalar === 'f16') view.setUint16(offset, halfToBits(value), true);
  else view.setUint32(offset, value, true);
}

/** Reads a host-shareable value. A runtime-sized array takes the rest of the view. */
export function readValue(view: DataView, offset: number, type: Type): Value {
  if (type.kind === 'scalar') return readScalar(view, offset, type.name);
  if (type.kind === 'atomic') return readScalar(view, offset, type.element.name);
  return childrenOf(type, view.byteLength - offset).map((child) =>
    readValue(view, offset + child.offset, child.type),
  );
}

/** Writes a host-shareable value and leaves its padding alone. */
export function writeValue(view: DataView, offset: number, type: Type, value: Value): void {
  if (type.kind === 'scalar') writeScalar(view, offset, type.name, Number(value));
  else if (type.kind === 'atomic') writeScalar(view, offset, type.element.name, Number(value));
  else if (type.kind === 'vector' || type.kind === 'matrix') {
    const parts = value as readonly Value[];
    const element = elementOf(type)!;
    const stride = strideOf(type);
    for (let i = 0; i < parts.length; i++) writeValue(view, offset + i * stride, element, parts[i]!);
  } else {
    const children = childrenOf(type, view.byteLength - offset);
    (value as readonly Value[]).forEach((part, i) => {
      writeValue(view, offset + children[i]!.offset, children[i]!.type, part);
    });
  }
}

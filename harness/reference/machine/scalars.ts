/** The scalars of a type as they lie in memory. */
import { halfFromBits, halfToBits } from '../../kernel/formats.ts';
import { strideOf, structLayout } from '../../kernel/layout.ts';
import { countOf, elementOf, type ScalarName, scalarOf, type Type } from '../../kernel/types.ts';
import type { ScalarValue } from '../../kernel/values.ts';

/** A scalar type as a small number, for typed arrays and generated code. 0 stands for none. */
export type Kind = number;

const NAMES: readonly ScalarName[] = ['bool', 'i32', 'u32', 'f32', 'f16'];

export function kindOf(name: ScalarName): Kind {
  return NAMES.indexOf(name) + 1;
}

export function nameOfKind(kind: Kind): ScalarName {
  return NAMES[kind - 1]!;
}

const BOOL = 1;
const I32 = 2;
const U32 = 3;
const F32 = 4;
export const F16 = 5;

export function isFloatKind(kind: Kind): boolean {
  return kind >= F32;
}

export function sizeOfKind(kind: Kind): number {
  return kind === F16 ? 2 : 4;
}

export function readKind(view: DataView, offset: number, kind: Kind): number | boolean {
  if (kind === U32) return view.getUint32(offset, true);
  if (kind === I32) return view.getInt32(offset, true);
  if (kind === F32) return view.getFloat32(offset, true);
  return kind === BOOL ? view.getUint32(offset, true) !== 0 : halfFromBits(view.getUint16(offset, true));
}

export function writeKind(view: DataView, offset: number, kind: Kind, value: ScalarValue): void {
  if (kind === F32) view.setFloat32(offset, value as number, true);
  else if (kind === F16) view.setUint16(offset, halfToBits(value as number), true);
  else view.setUint32(offset, Number(value), true);
}

export function readBits(view: DataView, offset: number, kind: Kind): number {
  return kind === F16 ? view.getUint16(offset, true) : view.getUint32(offset, true);
}

export function writeBits(view: DataView, offset: number, kind: Kind, bits: number): void {
  if (kind === F16) view.setUint16(offset, bits, true);
  else view.setUint32(offset, bits, true);
}

export interface Leaf {
  readonly offset: number;
  readonly kind: Kind;
}

/** Visits every scalar of a value at `offset`, in order. `bytes` is the room that a runtime-sized array has. */
export function forEachLeaf(
  type: Type,
  bytes: number,
  offset: number,
  visit: (offset: number, kind: Kind) => void,
): void {
  if (type.kind === 'scalar' || type.kind === 'atomic') visit(offset, kindOf(scalarOf(type)!.name));
  else if (type.kind === 'struct') {
    structLayout(type).offsets.forEach((start, i) => {
      forEachLeaf(type.members[i]!.type, bytes - start, offset + start, visit);
    });
  } else {
    const [element, stride] = [elementOf(type)!, strideOf(type)];
    const count = countOf(type) ?? Math.floor(bytes / stride);
    for (let i = 0; i < count; i++) forEachLeaf(element, stride, offset + i * stride, visit);
  }
}

export function leavesOf(type: Type): Leaf[] {
  const leaves: Leaf[] = [];
  forEachLeaf(type, 0, 0, (offset, kind) => leaves.push({ offset, kind }));
  return leaves;
}

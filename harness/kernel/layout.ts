/** Where values lie in memory (WGSL, "Memory Layout"). */
import { times } from './times.ts';
import { countOf, elementOf, type StructType, type Type, typeName, vector } from './types.ts';

export function roundUp(multiple: number, value: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function alignOf(type: Type): number {
  switch (type.kind) {
    case 'scalar':
    case 'atomic':
      return sizeOf(type);
    case 'vector':
      return (type.width === 2 ? 2 : 4) * sizeOf(type.element);
    case 'matrix':
      return alignOf(vector(type.rows, type.element));
    case 'array':
      return alignOf(type.element);
    case 'struct':
      return structLayout(type).align;
    default:
      throw new Error(`${typeName(type)} has no layout`);
  }
}

/** A runtime-sized array counts as one element, which makes this the least size of a binding. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'scalar':
      return type.name === 'f16' ? 2 : 4;
    case 'atomic':
      return 4;
    case 'vector':
      return type.width * sizeOf(type.element);
    case 'matrix':
    case 'array':
      return (countOf(type) ?? 1) * strideOf(type);
    case 'struct':
      return structLayout(type).size;
    default:
      throw new Error(`${typeName(type)} has no layout`);
  }
}

/** Bytes from one component, column or element to the next. */
export function strideOf(type: Type): number {
  const element = elementOf(type);
  if (!element) throw new Error(`${typeName(type)} has no elements`);
  return roundUp(alignOf(element), sizeOf(element));
}

export interface StructLayout {
  readonly align: number;
  readonly size: number;
  readonly offsets: readonly number[];
}

const structLayouts = new WeakMap<StructType, StructLayout>();

export function structLayout(type: StructType): StructLayout {
  let layout = structLayouts.get(type);
  if (!layout) {
    let align = 1;
    let end = 0;
    const offsets = type.members.map((member) => {
      const memberAlign = member.align ?? alignOf(member.type);
      const offset = roundUp(memberAlign, end);
      align = Math.max(align, memberAlign);
      end = offset + (member.size ?? sizeOf(member.type));
      return offset;
    });
    layout = { align, size: roundUp(align, end), offsets };
    structLayouts.set(type, layout);
  }
  return layout;
}

/** The runtime-sized array that a type is or ends in. */
export function runtimeArrayOf(type: Type): { readonly offset: number; readonly stride: number } | undefined {
  if (type.kind === 'array' && type.count === 'runtime') return { offset: 0, stride: strideOf(type) };
  if (type.kind !== 'struct') return undefined;
  const tail = runtimeArrayOf(type.members.at(-1)!.type);
  return tail && { offset: structLayout(type).offsets.at(-1)!, stride: tail.stride };
}

/** What `arrayLength` gives for a variable of this type on a binding of `bytes` bytes. */
export function runtimeLength(type: Type, bytes: number): number | undefined {
  const tail = runtimeArrayOf(type);
  return tail && Math.floor((bytes - tail.offset) / tail.stride);
}

export interface Child {
  /** How WGSL selects it: `.vel`, `.x` or `[12]`. */
  readonly step: string;
  readonly type: Type;
  readonly offset: number;
}

function childAt(type: Type, i: number): Child {
  if (type.kind === 'struct') {
    const member = type.members[i]!;
    return { step: `.${member.name}`, type: member.type, offset: structLayout(type).offsets[i]! };
  }
  const step = type.kind === 'vector' ? `.${'xyzw'[i]}` : `[${i}]`;
  return { step, type: elementOf(type)!, offset: i * strideOf(type) };
}

function childCount(type: Type, bytes: number): number {
  if (type.kind === 'struct') return type.members.length;
  return countOf(type) ?? runtimeLength(type, bytes) ?? 0;
}

/** The direct parts of a composite. `bytes` is the room that a runtime-sized array has. */
export function childrenOf(type: Type, bytes: number): Child[] {
  return times(childCount(type, bytes), (i) => childAt(type, i));
}

/** The steps from a variable of `bytes` bytes down to the scalar that holds a byte; none for padding. */
export function locate(type: Type, offset: number, bytes: number): Child[] | undefined {
  if (type.kind === 'scalar' || type.kind === 'atomic') return offset < sizeOf(type) ? [] : undefined;
  const i =
    type.kind === 'struct'
      ? structLayout(type).offsets.findLastIndex((start) => start <= offset)
      : Math.floor(offset / strideOf(type));
  if (i >= childCount(type, bytes)) return undefined;
  const child = childAt(type, i);
  const rest = locate(child.type, offset - child.offset, bytes - child.offset);
  return rest && [child, ...rest];
}

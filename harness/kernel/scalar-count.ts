/** How many scalars a value holds. */
import { countOf, elementOf, type StructType, type Type } from './types.ts';

const memberStarts = new WeakMap<StructType, readonly number[]>();

/** How many scalars come before member `index`. */
export function scalarsBefore(type: StructType, index: number): number {
  let starts = memberStarts.get(type);
  if (!starts) {
    let end = 0;
    starts = [0, ...type.members.map((member) => (end += scalarCount(member.type)))];
    memberStarts.set(type, starts);
  }
  return starts[index]!;
}

export function scalarCount(type: Type): number {
  if (type.kind === 'struct') return scalarsBefore(type, type.members.length);
  const element = elementOf(type);
  return element ? countOf(type)! * scalarCount(element) : 1;
}

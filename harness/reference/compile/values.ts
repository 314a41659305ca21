/**
 * How generated code holds values. A scalar or vector is one atom for each component. A matrix, array or
 * struct is *packed*: one atom for an array of all its scalars, which never changes. A pointer is two atoms,
 * its variable and an address.
 */
import { scalarCount } from '../../kernel/scalar-count.ts';
import { times } from '../../kernel/times.ts';
import type { StructType, Type } from '../../kernel/types.ts';
import type { Data, Datum } from '../datum.ts';
import type { Atom, Emitter } from './emitter.ts';

export type Operand = readonly Atom[];

export function isPacked(type: Type): boolean {
  return type.kind === 'matrix' || type.kind === 'array' || type.kind === 'struct';
}

export function atomCount(type: Type): number {
  return type.kind === 'vector' ? type.width : type.kind === 'pointer' ? 2 : 1;
}

export function memberIndex(type: StructType, name: string): number {
  return type.members.findIndex((member) => member.name === name);
}

/** JavaScript for an array of the value's scalars. */
export function pack(value: Operand, type: Type): string {
  return isPacked(type) ? value[0]! : `[${value}]`;
}

/** The value of `type` that is all of an array of scalars. */
export function unpack(out: Emitter, scalars: Atom, type: Type): Operand {
  return isPacked(type) ? [scalars] : slice(out, scalars, 0, type);
}

/** The value of `type` that starts at `start` in an array of scalars. */
export function slice(out: Emitter, scalars: Atom, start: number, type: Type): Operand {
  const count = scalarCount(type);
  if (!isPacked(type)) return times(count, (i) => out.value(`${scalars}[${start + i}]`));
  out.charge(count >> 2);
  return [out.value(`${scalars}.slice(${start},${start + count})`)];
}

/** Packs a value that is nested as the table's operations have it. */
export function scalarsOf(data: Data, scalars: Datum[] = []): Datum[] {
  if (Array.isArray(data)) for (const part of data) scalarsOf(part, scalars);
  else scalars.push(data as Datum);
  return scalars;
}

export function columnsOf(scalars: readonly Datum[], rows: number): Datum[][] {
  const columns: Datum[][] = [];
  for (let start = 0; start < scalars.length; start += rows) columns.push(scalars.slice(start, start + rows));
  return columns;
}

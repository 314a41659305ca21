/** A place in a buffer: its name, and what it must hold. Differences and reproducers must agree on both. */
import { boundRange, type CaseBuffer } from '../kernel/case.ts';
import { type Child, locate } from '../kernel/layout.ts';
import { scalarOf, type Type } from '../kernel/types.ts';
import { allows, type Datum, isUndetermined } from './datum.ts';
import { type Kind, kindOf, type Leaf, readKind, sizeOfKind } from './machine/scalars.ts';

export function isBound(buffer: CaseBuffer, offset: number): boolean {
  const bound = boundRange(buffer);
  return offset >= bound.offset && offset < bound.offset + bound.size;
}

/** The way down to the scalar at `offset`. Padding, unbound bytes and a buffer with no type have none. */
export function stepsTo(buffer: CaseBuffer, type: Type | undefined, offset: number): Child[] | undefined {
  const bound = boundRange(buffer);
  return type && isBound(buffer, offset) ? locate(type, offset - bound.offset, bound.size) : undefined;
}

/** The scalar that the byte at `offset` belongs to. */
export function scalarAt(buffer: CaseBuffer, type: Type | undefined, offset: number): Leaf | undefined {
  const steps = stepsTo(buffer, type, offset);
  return (
    steps && {
      offset: steps.reduce((sum, step) => sum + step.offset, boundRange(buffer).offset),
      kind: kindOf(scalarOf(steps.at(-1)?.type ?? type!)!.name),
    }
  );
}

function pathTo(buffer: CaseBuffer, type: Type | undefined, offset: number): string | undefined {
  return stepsTo(buffer, type, offset)?.reduce((path, { step }) => path + step, buffer.name);
}

/** As in `outp[3].x`. A buffer with no type counts as an array of `kind`. */
export function nameOfValue(buffer: CaseBuffer, type: Type | undefined, offset: number, kind: Kind): string {
  const element = Math.floor((offset - boundRange(buffer).offset) / sizeOfKind(kind));
  return pathTo(buffer, type, offset) ?? `${buffer.name}[${element}]`;
}

/** Bytes that the kernel does not write go by the scalar that they belong to, if there is one. */
export function nameOfBytes(
  buffer: CaseBuffer,
  type: Type | undefined,
  offset: number,
  size: number,
): string {
  return pathTo(buffer, type, offset) ?? `${buffer.name}, bytes ${offset} to ${offset + size - 1}`;
}

export function permits(allowed: Datum, view: DataView, offset: number, kind: Kind): boolean {
  return allows(allowed, readKind(view, offset, kind) as number);
}

/** `expect` stands in place of what the reference allows, where that has no opinion or another one. */
export function expectStands(allowed: Datum, expected: DataView, offset: number, kind: Kind): boolean {
  return isUndetermined(allowed) || !permits(allowed, expected, offset, kind);
}

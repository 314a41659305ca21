/** References: where they point, and loads and stores through them. */
import type { Expression, Sym } from '../../kernel/ir.ts';
import { strideOf, structLayout } from '../../kernel/layout.ts';
import { scalarCount, scalarsBefore } from '../../kernel/scalar-count.ts';
import { times } from '../../kernel/times.ts';
import {
  countOf,
  elementOf,
  type MemoryViewType,
  type StructType,
  scalarOf,
  type Type,
} from '../../kernel/types.ts';
import { elementAt, shift } from '../machine/address.ts';
import { Cells } from '../machine/cells.ts';
import { kindOf } from '../machine/scalars.ts';
import type { Site } from '../machine/sites.ts';
import { COSTS } from './costs.ts';
import type { Atom } from './emitter.ts';
import { compileExpression } from './expressions.ts';
import { type Scope, siteOf } from './scope.ts';
import { isPacked, memberIndex, type Operand, pack } from './values.ts';

/** Part of a `Shared` or of `Cells`: an address known at run time, plus an offset known now. */
export interface MemoryPlace {
  readonly kind: 'shared' | 'cells';
  readonly memory: Atom;
  readonly at: Atom;
  readonly offset: number;
  /** The vector that this is a component of. */
  readonly vector?: { readonly place: MemoryPlace; readonly width: number };
}

export type Place =
  MemoryPlace | { readonly kind: 'registers'; readonly names: Operand; readonly depth: string };

interface Layout {
  stride(type: Type): number;
  memberOffset(type: StructType, index: number): number;
}

const LAYOUTS: Record<MemoryPlace['kind'], Layout> = {
  shared: { stride: strideOf, memberOffset: (type, index) => structLayout(type).offsets[index]! },
  cells: { stride: (type) => scalarCount(elementOf(type)!), memberOffset: scalarsBefore },
};

/** The store type of a reference or pointer. */
export function storeOf(view: { readonly type: Type }): Type {
  return (view.type as MemoryViewType).store;
}

export function kindIn(type: Type): number {
  return kindOf(scalarOf(type)!.name);
}

export function compilePlace(scope: Scope, reference: Expression): Place {
  switch (reference.kind) {
    case 'name':
      return scope.variables.get(reference.symbol) ?? scope.linker.globals.get(reference.symbol)!;
    case 'deref':
      return compilePointee(scope, reference.operand);
    case 'member': {
      const base = compilePlace(scope, reference.base) as MemoryPlace;
      const type = storeOf(reference.base) as StructType;
      const offset = LAYOUTS[base.kind].memberOffset(type, memberIndex(type, reference.member));
      return { ...base, offset: base.offset + offset };
    }
    case 'swizzle':
      return fixedElement(
        compilePlace(scope, reference.base),
        storeOf(reference.base),
        reference.components[0]!,
      );
    case 'index': {
      const base = compilePlace(scope, reference.base);
      const type = storeOf(reference.base);
      const index = scope.linker.constants.indexInto(type, reference.index);
      if (index !== undefined) return fixedElement(base, type, index);
      return anyElement(scope, base as MemoryPlace, type, reference.index, siteOf(scope, reference));
    }
    default:
      throw new Error(`a ${reference.kind} expression is no reference`);
  }
}

export function compilePointee(scope: Scope, pointer: Expression): MemoryPlace {
  if (pointer.kind === 'address') return compilePlace(scope, pointer.operand) as MemoryPlace;
  const [memory, at] = compileExpression(scope, pointer) as [Atom, Atom];
  const { space } = pointer.type as MemoryViewType;
  return { kind: space === 'function' || space === 'private' ? 'cells' : 'shared', memory, at, offset: 0 };
}

export function pointerTo({ out, linker }: Scope, { memory, at, offset }: MemoryPlace): Operand {
  return [memory, offset === 0 ? at : out.value(`${linker.link(shift)}(${at},${offset})`)];
}

function elementPlace(base: MemoryPlace, type: Type, at: Atom, offset: number): MemoryPlace {
  const vector = type.kind === 'vector' ? { place: base, width: type.width } : undefined;
  return { kind: base.kind, memory: base.memory, at, offset: base.offset + offset, vector };
}

function fixedElement(base: Place, type: Type, index: number): Place {
  if (base.kind === 'registers') return { ...base, names: [base.names[index]!] };
  return elementPlace(base, type, base.at, index * LAYOUTS[base.kind].stride(type));
}

function anyElement(scope: Scope, base: MemoryPlace, type: Type, index: Expression, site: Site): Place {
  const args = [
    base.at,
    compileExpression(scope, index),
    countOf(type) ?? `${base.memory}.length`,
    LAYOUTS[base.kind].stride(type),
    site,
  ];
  return elementPlace(base, type, scope.out.value(`${scope.linker.link(elementAt)}(s,${args})`), 0);
}

/** The arguments that every access starts with. */
export function accessOf({ at, offset }: MemoryPlace, site: Site, further = 0): string {
  return `s,${at},${offset + further},${site}`;
}

/** The arguments for one component of a scalar or vector. */
function componentAccess(place: MemoryPlace, type: Type, site: Site, component: number): string {
  const access = accessOf(place, site, component && component * LAYOUTS[place.kind].stride(type));
  return place.kind === 'shared' ? `${access},${kindIn(type)}` : access;
}

export function load({ out, linker }: Scope, place: Place, type: Type, site: Site): Operand {
  if (place.kind === 'registers') return place.names.map((name) => out.value(name));
  const count = scalarCount(type);
  if (place.kind === 'shared') out.charge(count * COSTS.sharedAccess);
  if (!isPacked(type)) {
    return times(count, (i) => out.value(`${place.memory}.load(${componentAccess(place, type, site, i)})`));
  }
  out.charge(count);
  const shape = place.kind === 'shared' ? linker.leaves(type) : count;
  return [out.value(`${place.memory}.loadAll(${accessOf(place, site)},${shape})`)];
}

export function store({ out, linker }: Scope, place: Place, type: Type, site: Site, value: Operand): void {
  if (place.kind === 'registers') {
    place.names.forEach((name, i) => {
      out.line(`${name}=s.doubt<=${place.depth}?${value[i]}:s.blend(${name},${value[i]},${place.depth});`);
    });
    return;
  }
  const shared = place.kind === 'shared';
  if (shared) {
    out.stores++;
    out.charge(scalarCount(type) * COSTS.sharedAccess);
  }
  if (shared && place.vector) {
    const { place: vector, width } = place.vector;
    out.line(`${place.memory}.claimVector(${accessOf(vector, site)},${kindIn(type)},${width});`);
  }
  if (isPacked(type)) {
    out.charge(scalarCount(type));
    const args = shared ? [linker.leaves(type), value] : [value];
    out.line(`${place.memory}.storeAll(${accessOf(place, site)},${args});`);
    return;
  }
  value.forEach((atom, i) => {
    out.line(`${place.memory}.store(${componentAccess(place, type, site, i)},${atom});`);
  });
}

/** JavaScript for a fresh variable that has an address. */
export function newCells(
  { linker }: Pick<Scope, 'linker'>,
  symbol: Sym,
  scalars: string,
  depth: string,
): string {
  return `new ${linker.link(Cells)}(${linker.link(symbol.name)},${scalars}.slice(),${depth},defects)`;
}

export function declareVariable(scope: Scope, symbol: Sym, value: Operand): void {
  const { out } = scope;
  const type = storeOf(symbol);
  const depth = scope.declarationDepth ?? out.depth;
  if (isPacked(type) || scope.addressed.has(symbol)) {
    out.charge(scalarCount(type) >> 2);
    const memory = out.value(newCells(scope, symbol, pack(value, type), depth));
    scope.variables.set(symbol, { kind: 'cells', memory, at: '0', offset: 0 });
  } else {
    const names = value.map((atom) => out.value(atom));
    scope.variables.set(symbol, { kind: 'registers', names, depth });
  }
}

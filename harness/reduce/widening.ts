/** A rewrite that keeps the `bool`s of workgroup arrays as `u32`s, which no compiler can pack into one word. */
import * as b from '../kernel/build.ts';
import type { Expression, Module, Statement, Sym } from '../kernel/ir.ts';
import { scalarOf, type Type, u32, withScalar } from '../kernel/types.ts';
import { rewriteModule } from '../kernel/walk.ts';
import { workgroupVariablesOf } from './zeroing.ts';

export const SHARED_BOOLS = 'array of bool in workgroup memory';

const isBoolean = (type: Type): boolean => type.kind !== 'array' && scalarOf(type)?.name === 'bool';

function widened(type: Type): Type {
  return type.kind === 'reference' ? { ...type, store: widened(type.store) } : withScalar(type, u32);
}

export function boolArraysOf(module: Module): Sym[] {
  return workgroupVariablesOf(module).filter(
    ({ type }) =>
      type.kind === 'reference' && type.store.kind === 'array' && scalarOf(type.store)?.name === 'bool',
  );
}

/** It may not be valid where such an array is copied whole, or reached through a pointer. */
export function withWidening(module: Module): Module {
  const variables = new Set(boolArraysOf(module));
  const isInside = (place: Expression): boolean =>
    place.kind === 'name' ? variables.has(place.symbol) : 'base' in place && isInside(place.base);
  const expression = (each: Expression): Expression =>
    each.kind === 'load' && isBoolean(each.type) && isInside(each.operand)
      ? b.convert(each.type, { ...each, type: widened(each.type) })
      : each;
  const statement = (each: Statement): Statement[] => {
    if (each.kind === 'declare' && variables.has(each.symbol))
      return [{ ...each, symbol: { ...each.symbol, type: widened(each.symbol.type) } }];
    return each.kind === 'assign' && isBoolean(each.value.type) && isInside(each.target)
      ? [{ ...each, value: b.convert(widened(each.value.type), each.value) }]
      : [each];
  };
  return rewriteModule(module, { expression, statement });
}

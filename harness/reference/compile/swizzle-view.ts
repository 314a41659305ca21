/**
 * In `v.yx[f()]`, `v` is loaded before the call; but after it on a device that has the language extension
 * `swizzle_assignment`, where a swizzle is a view of memory. What the call changes is therefore undetermined.
 */
import type { Expression, ExpressionOf } from '../../kernel/ir.ts';
import { visitExpression } from '../../kernel/walk.ts';
import { type Datum, nominalOf, range } from '../datum.ts';
import type { Invocation } from '../machine/invocation.ts';
import { originOf, unknown } from '../machine/origin.ts';
import type { Site } from '../machine/sites.ts';
import { compileExpression } from './expressions.ts';
import { compilePlace, load } from './places.ts';
import { type Scope, siteOf } from './scope.ts';
import type { Operand } from './values.ts';

function loadedEitherTime(self: Invocation, before: Datum, after: Datum, site: Site): Datum {
  if (before === after) return before;
  if (
    typeof before === 'object' &&
    before.kind === 'range' &&
    typeof after === 'object' &&
    after.kind === 'range'
  )
    return range(before.nominal, Math.min(before.low, after.low), Math.max(before.high, after.high));
  return unknown(nominalOf(before), originOf(before) ?? self.sites.origin('swizzleView', site));
}

function hasCall(expression: Expression): boolean {
  let found = false;
  visitExpression(expression, ({ kind }) => {
    found ||= kind === 'call';
  });
  return found;
}

/** The base and the index, or nothing if the expression is not of this form. */
export function compileSwizzleView(
  scope: Scope,
  { base, index }: ExpressionOf<'index'>,
): [base: Operand, index: Operand] | undefined {
  if (base.kind !== 'swizzle' || !hasCall(index)) return undefined;
  let { base: vector, components } = base;
  for (; vector.kind === 'swizzle'; vector = vector.base) {
    const inner = vector.components;
    components = components.map((component) => inner[component]!);
  }
  if (vector.kind !== 'load') return undefined;
  const { out, linker } = scope;
  const site = siteOf(scope, vector.operand);
  const place = compilePlace(scope, vector.operand);
  const before = load(scope, place, vector.type, site);
  const at = compileExpression(scope, index);
  const after = load(scope, place, vector.type, site);
  const either = linker.link(loadedEitherTime);
  return [components.map((i) => out.value(`${either}(s,${before[i]},${after[i]},${site})`)), at];
}

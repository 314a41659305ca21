/** When an expression is evaluated. Compilers have separate code, and so separate faults, for each phase. */
import type { Expression } from '../kernel/ir.ts';
import { contains } from '../kernel/walk.ts';

export type Phase = 'constant' | 'override' | 'run time';

const isOverride = (each: Expression): boolean => each.kind === 'name' && each.symbol.kind === 'override';

const isLate = (each: Expression): boolean =>
  each.kind === 'call' || (each.kind === 'name' && !isOverride(each) && each.symbol.kind !== 'const');

export function phaseOf(expression: Expression): Phase {
  if (expression.constant !== undefined) return 'constant';
  return contains(expression, isOverride) && !contains(expression, isLate) ? 'override' : 'run time';
}

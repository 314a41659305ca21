/** Passes that put simpler expressions in the place of others. */
import * as b from '../kernel/build.ts';
import type { Expression } from '../kernel/ir.ts';
import { times } from '../kernel/times.ts';
import { countOf, sameType } from '../kernel/types.ts';
import { contains, operandsOf } from '../kernel/walk.ts';
import { expressionsOf, type ModulePass, replaceExpression } from './edit.ts';
import { adapt, constantsOf, countNodes, descendantsOfType } from './stand-ins.ts';

function isSimplest(expression: Expression): boolean {
  const { kind } = expression;
  const isWrapper = kind === 'materialize' || kind === 'construct';
  return (
    kind === 'literal' ||
    (isWrapper && countNodes(expression) <= 2 && operandsOf(expression).every(isSimplest))
  );
}

/** `transpose(m)` or a column of it, for a sum or product that only carries it. */
function carriedMatrices(expression: Expression): Expression[] {
  if (expression.kind !== 'operation') return [];
  return expression.args
    .filter(({ kind, type }) => kind === 'operation' && type.kind === 'matrix')
    .flatMap((matrix) => [matrix, ...times(countOf(matrix.type)!, (column) => b.index(matrix, column))])
    .filter(({ type }) => sameType(type, expression.type));
}

function standIns(expression: Expression): Expression[] {
  if (isSimplest(expression)) return [];
  const { type } = expression;
  const readsMemory = (each: Expression): boolean =>
    contains(each, ({ kind }) => kind === 'name' || kind === 'call');
  const alike = type.kind === 'void' ? [] : descendantsOfType(expression, type).filter(readsMemory);
  // To be rid of an operation is worth a converted component of its operand, which has one node more.
  const worth = expression.kind === 'operation' && expression.name !== 'convert' ? 2 : 0;
  const adapted = operandsOf(expression)
    .filter((operand) => readsMemory(operand) && !alike.includes(operand))
    .flatMap((operand) => adapt(operand, type) ?? [])
    .filter((each) => countNodes(each) < countNodes(expression) + worth);
  return [...constantsOf(type), ...alike, ...adapted, ...carriedMatrices(expression)];
}

export const simplifyExpressions: ModulePass = (module) =>
  expressionsOf(module).flatMap((expression) =>
    standIns(expression).map((by) => replaceExpression(module, expression, by)),
  );

/** Last, for the reader's sake: long literals become 1. */
export const simplifyLiterals: ModulePass = (module) =>
  expressionsOf(module)
    .filter((expression) => expression.kind === 'literal' && String(expression.value).length > 2)
    .map((expression) => replaceExpression(module, expression, constantsOf(expression.type).at(-1)!));

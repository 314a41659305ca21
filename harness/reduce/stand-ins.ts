/** Simpler expressions that can take the place of another. */
import * as b from '../kernel/build.ts';
import type { Expression } from '../kernel/ir.ts';
import { containsType, isAbstract, sameType, scalarOf, type Type } from '../kernel/types.ts';
import { zeroValue } from '../kernel/values.ts';
import { operandsOf, visitExpression } from '../kernel/walk.ts';

export function isValueType(type: Type): boolean {
  return !containsType(
    type,
    ({ kind }) => kind === 'void' || kind === 'pointer' || kind === 'reference' || kind === 'atomic',
  );
}

export function zeroOf(type: Type): Expression {
  return type.kind === 'scalar' || isAbstract(type)
    ? b.literal(type, zeroValue(type))
    : { kind: 'construct', type, args: [] };
}

/** Zero, and for a scalar or vector one too. */
export function constantsOf(type: Type): Expression[] {
  if (!isValueType(type)) return [];
  const scalar = scalarOf(type);
  if (!scalar || (type.kind !== 'scalar' && type.kind !== 'vector')) return [zeroOf(type)];
  const one = b.literal(scalar, scalar.name === 'bool' ? true : 1);
  return [zeroOf(type), type.kind === 'scalar' ? one : b.construct(type, one)];
}

/** The outermost expressions below `expression` that have the given type. */
export function descendantsOfType(expression: Expression, type: Type): Expression[] {
  return operandsOf(expression).flatMap((operand) =>
    sameType(operand.type, type) ? [operand] : descendantsOfType(operand, type),
  );
}

export function countNodes(expression: Expression): number {
  let count = 0;
  visitExpression(expression, ({ kind }) => {
    if (kind !== 'load' && kind !== 'materialize') count += 1;
  });
  return count;
}

/** Any scalar or vector, converted or narrowed to a scalar or vector type. */
export function adapt(expression: Expression, type: Type): Expression | undefined {
  const kinds = [expression.type.kind, type.kind];
  if (!kinds.every((kind) => kind === 'scalar' || kind === 'vector') || isAbstract(type)) return undefined;
  const scalar = scalarOf(type)!;
  const first = expression.type.kind === 'vector' ? b.swizzle(expression, 0) : expression;
  const converted: Expression = sameType(first.type, scalar)
    ? first
    : { kind: 'operation', name: 'convert', type: scalar, args: [first] };
  return type.kind === 'scalar' ? converted : { kind: 'construct', type, args: [converted] };
}

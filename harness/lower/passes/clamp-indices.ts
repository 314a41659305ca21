/**
 * Keeps every index inside its array or matrix. A pointer to a runtime-sized array, or to a struct that ends
 * in one, travels with a length parameter, which also answers `arrayLength`.
 */
import * as b from '../../kernel/build.ts';
import type { Expression, ExpressionOf, FunctionDeclaration, Sym } from '../../kernel/ir.ts';
import { runtimeArrayOf } from '../../kernel/layout.ts';
import { countOf, sameType, type Type, u32 } from '../../kernel/types.ts';
import { operandsOf } from '../../kernel/walk.ts';
import { mapFunctions, type Program, rewriteFunction } from '../program.ts';
import { SharedClamps } from './shared-clamps.ts';

export function clampIndices(program: Program): Program {
  return mapFunctions(program, clampFunction);
}

function clampFunction(declaration: FunctionDeclaration): FunctionDeclaration {
  const lengths = new Map<Sym, Sym>();
  for (const { symbol } of declaration.parameters) {
    if (hasLength(symbol.type))
      lengths.set(symbol, { kind: 'parameter', name: `${symbol.name}_length`, type: u32 });
  }
  const parameters = [...declaration.parameters, ...[...lengths.values()].map((symbol) => ({ symbol }))];

  const lengthOf = (view: Expression): Sym =>
    view.kind === 'name' ? lengths.get(view.symbol)! : lengthOf(operandsOf(view)[0]!);

  const clamps = new SharedClamps();
  const clamped = ({ base, index }: ExpressionOf<'index'>): Expression => {
    const count = countOf(b.valueType(base));
    // The front end has checked constant indices against fixed sizes, and no binding is empty.
    if (index.kind === 'literal' && (count !== undefined || index.value === 0)) return index;
    const last = count ? b.uint(count - 1) : b.operation('subtract', b.name(lengthOf(base)), b.uint(1));
    if (index.kind === 'literal') return b.operation('min', b.uint(Number(index.value)), last);
    const value = b.operation('min', sameType(index.type, u32) ? index : b.convert(u32, index), last);
    if (index.kind === 'name') clamps.note(index.symbol, count ?? lengthOf(base), value);
    return value;
  };

  const rewritten = rewriteFunction(
    { ...declaration, parameters },
    {
      expression: (expression) => {
        if (expression.kind === 'index') return { ...expression, index: clamped(expression) };
        if (expression.kind === 'operation' && expression.name === 'arrayLength') {
          return b.name(lengthOf(expression.args[0]!));
        }
        if (expression.kind !== 'call') return expression;
        const extra = expression.args
          .filter(({ type }) => hasLength(type))
          .map((arg) => b.name(lengthOf(arg)));
        return { ...expression, args: [...expression.args, ...extra] };
      },
      statement: (statement) => {
        if (statement.kind === 'declare' && statement.init && hasLength(statement.symbol.type)) {
          lengths.set(statement.symbol, lengthOf(statement.init));
        }
        return [statement];
      },
    },
  );
  return clamps.share(rewritten);
}

function hasLength(type: Type): boolean {
  return type.kind === 'pointer' && runtimeArrayOf(type.store) !== undefined;
}

/**
 * Replaces abstract values, module-scope constants and overrides with literals. Concrete const-expressions
 * inside functions stay as written, so that the target's own constant folder is tested.
 */
import * as b from '../../kernel/build.ts';
import { concretize } from '../../kernel/conversion.ts';
import type { Block, Expression, FunctionDeclaration, StatementOf, Sym } from '../../kernel/ir.ts';
import { containsType, isAbstract, isFloat, sameType } from '../../kernel/types.ts';
import { contains, mapOperands, mapStatement, operandsOf } from '../../kernel/walk.ts';
import { mapFunctions, type Program } from '../program.ts';

export function foldConstants(program: Program): Program {
  return {
    ...mapFunctions(program, foldFunction),
    variables: program.variables.map((variable) => ({
      ...variable,
      init: variable.init && folded(variable.init),
    })),
  };
}

/** The target's arithmetic may then give another value than the front end's. */
export function restsOnFloats(expression: Expression): boolean {
  return contains(expression, ({ type }) => containsType(type, isFloat));
}

export function foldFunction(declaration: FunctionDeclaration): FunctionDeclaration {
  const kept = new Set<Sym>();
  const tables: { readonly source: Sym; readonly binding: StatementOf<'declare'> }[] = [];

  /** The constant or override that an expression is, or is a part of, unless its declaration is kept. */
  const foldedSymbol = (expression: Expression): Sym | undefined => {
    if ('base' in expression) return foldedSymbol(expression.base);
    if (expression.kind === 'materialize') return foldedSymbol(expression.operand);
    if (expression.kind !== 'name' || kept.has(expression.symbol)) return undefined;
    return ['const', 'override'].includes(expression.symbol.kind) ? expression.symbol : undefined;
  };

  /** A constant that holds an array is spelled out once in a function, under its own name. */
  const table = (source: Sym, use: Expression): Expression => {
    let found = tables.find((each) => each.source === source && sameType(each.binding.symbol.type, use.type));
    if (!found) {
      found = { source, binding: b.bind(source.name, folded(use)) };
      tables.push(found);
    }
    return b.name(found.binding.symbol);
  };

  const fold = (expression: Expression): Expression => {
    if (expression.kind === 'index' && expression.index.constant !== undefined && !mustFold(expression)) {
      return { ...expression, base: fold(expression.base), index: folded(expression.index) };
    }
    if (!mustFold(expression)) return mapOperands(expression, fold);
    const whole = expression.kind === 'materialize' ? expression.operand : expression;
    const isTable = whole.kind === 'name' && containsType(whole.type, (inner) => inner.kind === 'array');
    return isTable ? table(whole.symbol, expression) : folded(expression);
  };

  const mustFold = (expression: Expression): boolean =>
    expression.constant !== undefined &&
    (foldedSymbol(expression) !== undefined ||
      isAbstract(expression.type) ||
      // The right side of a constant short circuit is never evaluated, so it may have no value.
      operandsOf(expression).some((operand) => isAbstract(operand.type) || operand.constant === undefined));

  const block = (statements: Block): Block =>
    statements.flatMap((statement) => {
      if (statement.kind === 'assert') return [];
      if (statement.kind === 'phony' && statement.value.constant !== undefined) return [];
      if (statement.kind === 'declare' && statement.symbol.kind === 'const') {
        const { type } = statement.symbol;
        // An integer must equal the array sizes and case selectors that were made from it.
        if (isAbstract(type) || (!containsType(type, isFloat) && restsOnFloats(statement.init!))) return [];
        kept.add(statement.symbol);
      }
      if (statement.kind !== 'switch') return [mapStatement(statement, { expression: fold, block })];
      const expression = (part: Expression): Expression =>
        part === statement.selector ? fold(part) : folded(part);
      return [mapStatement(statement, { expression, block })];
    });

  const body = block(declaration.body);
  return { ...declaration, body: [...tables.map(({ binding }) => binding), ...body] };
}

function folded({ type, constant }: Expression): Expression {
  if (constant === undefined) throw new Error('a constant expression has no value');
  // An abstract value that nothing materialises is an index or a selector, and so a small integer.
  const value = typeof constant === 'bigint' ? Number(constant) : constant;
  return { ...b.literal(concretize(type), value), constant: value };
}

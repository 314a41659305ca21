/**
 * Edits of a module. An edit need not keep the types of the IR true: its result is printed and compiled
 * again, and dropped if that fails.
 */
import type { Block, Declaration, Expression, FunctionDeclaration, Module, Statement } from '../kernel/ir.ts';
import { mapStatement, rewriteModule, visitModule } from '../kernel/walk.ts';

/** A candidate, built only when it is tried. */
export type Edit = () => Module;

/** The candidates of one kind, the boldest first. */
export type ModulePass = (module: Module) => Edit[];

export function replaceExpression(module: Module, target: Expression, by: Expression): Edit {
  return () =>
    rewriteModule(module, { expression: (rebuilt, original) => (original === target ? by : rebuilt) });
}

export function replaceStatements(module: Module, replacements: ReadonlyMap<Statement, Block>): Edit {
  return () =>
    rewriteModule(module, { statement: (rebuilt, original) => replacements.get(original) ?? [rebuilt] });
}

export function replaceStatement(module: Module, target: Statement, by: Block): Edit {
  return replaceStatements(module, new Map([[target, by]]));
}

export function replaceDeclaration(module: Module, target: Declaration, ...by: Declaration[]): Module {
  return { ...module, declarations: module.declarations.flatMap((each) => (each === target ? by : [each])) };
}

export function functionsOf(module: Module): FunctionDeclaration[] {
  return module.declarations.filter((declaration) => declaration.kind === 'function');
}

export function mapEntryPoints(
  module: Module,
  map: (entryPoint: FunctionDeclaration) => FunctionDeclaration,
): Module {
  const declarations = module.declarations.map((each) =>
    each.kind === 'function' && each.workgroupSize ? map(each) : each,
  );
  return { ...module, declarations };
}

export function expressionsOf(module: Module): Expression[] {
  const expressions: Expression[] = [];
  visitModule(module, { expression: (expression) => expressions.push(expression) });
  return expressions;
}

export function statementsOf(module: Module): Statement[] {
  const statements: Statement[] = [];
  visitModule(module, { statement: (statement) => statements.push(statement) });
  return statements;
}

/** The blocks directly inside a statement. */
export function blocksIn(statement: Statement): Block[] {
  const blocks: Block[] = [];
  mapStatement(statement, {
    expression: (expression) => expression,
    block: (block) => {
      blocks.push(block);
      return block;
    },
  });
  return blocks;
}

export function isLoop(statement: Statement): boolean {
  return statement.kind === 'loop' || statement.kind === 'for' || statement.kind === 'while';
}

/** The variable or pointer that a reference starts from. */
export function rootOf(expression: Expression): Expression {
  if ('base' in expression) return rootOf(expression.base);
  return expression.kind === 'deref' || expression.kind === 'address'
    ? rootOf(expression.operand)
    : expression;
}

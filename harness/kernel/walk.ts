/** Traversal and rewriting of the IR. */
import type { Block, Declaration, Expression, Module, Statement } from './ir.ts';

/** The direct operands, in evaluation order. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'name':
      return [];
    case 'load':
    case 'materialize':
    case 'address':
    case 'deref':
      return [expression.operand];
    case 'operation':
    case 'construct':
    case 'call':
      return expression.args;
    case 'logical':
      return [expression.left, expression.right];
    case 'index':
      return [expression.base, expression.index];
    case 'member':
    case 'swizzle':
      return [expression.base];
  }
}

/** The same expression with each direct operand replaced, in evaluation order. */
export function mapOperands(expression: Expression, map: (operand: Expression) => Expression): Expression {
  const before = operandsOf(expression);
  const after = before.map((operand) => map(operand));
  if (after.every((operand, i) => operand === before[i])) return expression;
  const [first, second] = after as [Expression, Expression];
  if ('args' in expression) return { ...expression, args: after };
  if ('operand' in expression) return { ...expression, operand: first };
  if (expression.kind === 'logical') return { ...expression, left: first, right: second };
  if (expression.kind === 'index') return { ...expression, base: first, index: second };
  return 'base' in expression ? { ...expression, base: first } : expression;
}

export interface StatementMap {
  readonly expression: (expression: Expression) => Expression;
  /** The header statements of a `for` come as blocks of one, and may be mapped to none. */
  readonly block: (block: Block) => Block;
}

/** The same statement with its own expressions and blocks replaced, in source order. */
export function mapStatement(statement: Statement, { expression, block }: StatementMap): Statement {
  const header = (part?: Statement): Statement | undefined => part && block([part])[0];
  switch (statement.kind) {
    case 'declare':
      return statement.init ? { ...statement, init: expression(statement.init) } : statement;
    case 'assert':
      return { ...statement, condition: expression(statement.condition) };
    case 'block':
      return { ...statement, body: block(statement.body) };
    case 'assign':
      return { ...statement, target: expression(statement.target), value: expression(statement.value) };
    case 'increment':
      return { ...statement, target: expression(statement.target) };
    case 'phony':
    case 'return':
      return statement.value ? { ...statement, value: expression(statement.value) } : statement;
    case 'evaluate':
      return { ...statement, call: expression(statement.call) };
    case 'if':
      return {
        ...statement,
        condition: expression(statement.condition),
        body: block(statement.body),
        otherwise: statement.otherwise && block(statement.otherwise),
      };
    case 'switch':
      return {
        ...statement,
        selector: expression(statement.selector),
        clauses: statement.clauses.map((clause) => ({
          ...clause,
          selectors: clause.selectors.map((selector) =>
            selector === 'default' ? selector : expression(selector),
          ),
          body: block(clause.body),
        })),
      };
    case 'loop':
      return {
        ...statement,
        body: block(statement.body),
        continuing: statement.continuing && block(statement.continuing),
        breakIf: statement.breakIf && expression(statement.breakIf),
      };
    case 'for':
      return {
        ...statement,
        init: header(statement.init),
        condition: statement.condition && expression(statement.condition),
        update: header(statement.update),
        body: block(statement.body),
      };
    case 'while':
      return { ...statement, condition: expression(statement.condition), body: block(statement.body) };
    case 'break':
    case 'continue':
      return statement;
  }
}

/** Both are called before a node's children. */
export interface Visitor {
  readonly expression?: (expression: Expression) => void;
  readonly statement?: (statement: Statement) => void;
}

export function visitExpression(expression: Expression, visit: (expression: Expression) => void): void {
  visit(expression);
  for (const operand of operandsOf(expression)) visitExpression(operand, visit);
}

export function visitBlock(block: Block, visitor: Visitor): void {
  const children: StatementMap = {
    expression: (expression) => {
      if (visitor.expression) visitExpression(expression, visitor.expression);
      return expression;
    },
    block: (inner) => {
      visitBlock(inner, visitor);
      return inner;
    },
  };
  for (const statement of block) {
    visitor.statement?.(statement);
    // The commonest kinds are spared the copy that `mapStatement` makes.
    if (statement.kind === 'block') visitBlock(statement.body, visitor);
    else if (statement.kind === 'assign') [statement.target, statement.value].forEach(children.expression);
    else if (statement.kind !== 'declare') mapStatement(statement, children);
    else if (statement.init) children.expression(statement.init);
  }
}

/** Module-scope `declare` and `assert` are visited as statements. */
export function visitDeclaration(declaration: Declaration, visitor: Visitor): void {
  if (declaration.kind === 'declare' || declaration.kind === 'assert') visitBlock([declaration], visitor);
  if (declaration.kind !== 'function') return;
  for (const size of declaration.workgroupSize ?? []) {
    if (visitor.expression) visitExpression(size, visitor.expression);
  }
  visitBlock(declaration.body, visitor);
}

export function visitModule(module: Module, visitor: Visitor): void {
  for (const declaration of module.declarations) visitDeclaration(declaration, visitor);
}

/** Both get the node with its children already rewritten, and the node as it was. */
export interface Rewriter {
  readonly expression?: (expression: Expression, original: Expression) => Expression;
  readonly statement?: (statement: Statement, original: Statement) => Block;
}

export function rewriteExpression(expression: Expression, rewriter: Rewriter): Expression {
  if (!rewriter.expression) return expression;
  const rebuilt = mapOperands(expression, (operand) => rewriteExpression(operand, rewriter));
  return rewriter.expression(rebuilt, expression);
}

export function rewriteBlock(block: Block, rewriter: Rewriter): Block {
  const children: StatementMap = {
    expression: (expression) => rewriteExpression(expression, rewriter),
    block: (inner) => rewriteBlock(inner, rewriter),
  };
  if (!rewriter.statement) return block.map((statement) => mapStatement(statement, children));
  return block.flatMap((statement) => {
    const rebuilt = mapStatement(statement, children);
    return rewriter.statement?.(rebuilt, statement) ?? [rebuilt];
  });
}

/** Module-scope `declare` and `assert` are rewritten as statements, and must stay of those kinds. */
export function rewriteModule(module: Module, rewriter: Rewriter): Module {
  const declarations = module.declarations.flatMap((declaration): readonly Declaration[] => {
    if (declaration.kind === 'struct' || declaration.kind === 'alias') return [declaration];
    if (declaration.kind !== 'function')
      return rewriteBlock([declaration], rewriter) as readonly Declaration[];
    const workgroupSize = declaration.workgroupSize?.map((size) => rewriteExpression(size, rewriter));
    return [{ ...declaration, workgroupSize, body: rewriteBlock(declaration.body, rewriter) }];
  });
  return { ...module, declarations };
}

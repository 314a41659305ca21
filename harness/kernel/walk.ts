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

/** `items` itself if `map` changes none. A copy is dear, and most of a tree comes through a pass unchanged. */
function mapped<Item>(items: readonly Item[], map: (item: Item) => Item): readonly Item[] {
  let copy: Item[] | undefined;
  for (let i = 0; i < items.length; i++) {
    const item = map(items[i]!);
    if (item === items[i]) continue;
    copy ??= [...items];
    copy[i] = item;
  }
  return copy ?? items;
}

/** The same expression with each direct operand replaced, in evaluation order. */
export function mapOperands(expression: Expression, map: (operand: Expression) => Expression): Expression {
  switch (expression.kind) {
    case 'literal':
    case 'name':
      return expression;
    case 'load':
    case 'materialize':
    case 'address':
    case 'deref': {
      const operand = map(expression.operand);
      return operand === expression.operand ? expression : { ...expression, operand };
    }
    case 'operation':
    case 'construct':
    case 'call': {
      const args = mapped(expression.args, map);
      return args === expression.args ? expression : { ...expression, args };
    }
    case 'logical': {
      const left = map(expression.left);
      const right = map(expression.right);
      return left === expression.left && right === expression.right
        ? expression
        : { ...expression, left, right };
    }
    case 'index': {
      const base = map(expression.base);
      const index = map(expression.index);
      return base === expression.base && index === expression.index
        ? expression
        : { ...expression, base, index };
    }
    case 'member':
    case 'swizzle': {
      const base = map(expression.base);
      return base === expression.base ? expression : { ...expression, base };
    }
  }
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
    case 'declare': {
      const init = statement.init && expression(statement.init);
      return init === statement.init ? statement : { ...statement, init };
    }
    case 'assert':
      return { ...statement, condition: expression(statement.condition) };
    case 'block': {
      const body = block(statement.body);
      return body === statement.body ? statement : { ...statement, body };
    }
    case 'assign': {
      const [target, value] = [expression(statement.target), expression(statement.value)];
      return target === statement.target && value === statement.value
        ? statement
        : { ...statement, target, value };
    }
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

export function contains(expression: Expression, test: (inner: Expression) => boolean): boolean {
  return test(expression) || operandsOf(expression).some((operand) => contains(operand, test));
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
    mapStatement(statement, children);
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
  if (!rewriter.statement) return mapped(block, (statement) => mapStatement(statement, children));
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

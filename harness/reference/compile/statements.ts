import type { Block, Expression, Statement, StatementOf } from '../../kernel/ir.ts';
import { compileEffect } from './builtins.ts';
import { compileLoop, compileSwitch } from './control.ts';
import { compileElected } from './elected.ts';
import { type Argument, compileExpression, zeroOperand } from './expressions.ts';
import { compilePure } from './operations.ts';
import { compilePlace, declareVariable, load, store, storeOf } from './places.ts';
import { type Scope, siteOf } from './scope.ts';
import { pack } from './values.ts';

const COMPILERS: {
  readonly [Kind in Statement['kind']]: (scope: Scope, statement: StatementOf<Kind>) => void;
} = {
  declare: compileDeclare,
  assert: () => {},
  block: (scope, { body }) => compileBlock(scope, body),
  assign: (scope, statement) => {
    const { value, operation } = statement;
    compileAssign(scope, statement, operation, () => ({
      value: compileExpression(scope, value),
      type: value.type,
    }));
  },
  increment: (scope, statement) => {
    const one = { value: ['1'], type: storeOf(statement.target) };
    compileAssign(scope, statement, statement.by > 0 ? 'add' : 'subtract', () => one);
  },
  phony: (scope, { value }) => discard(scope, value),
  evaluate: (scope, { call }) => discard(scope, call),
  if: (scope, statement) => compileElected(scope, statement),
  switch: (scope, statement) => compileSwitch(scope, statement),
  loop: (scope, statement) => compileLoop(scope, statement),
  for: (scope, statement) => compileLoop(scope, statement),
  while: (scope, statement) => compileLoop(scope, statement),
  break: ({ out, breakTo }) => out.jump(breakTo!),
  continue: ({ out, continueTo }) => out.jump(continueTo!),
  return: (scope, { value }) => {
    if (value) setResult(scope, value);
    scope.out.jump(scope.exit);
  },
};

export function compileBlock(scope: Scope, block: Block): void {
  for (const statement of block) compileStatement(scope, statement);
}

export function compileStatement(scope: Scope, statement: Statement): void {
  recordExecution(scope, statement);
  const compile = COMPILERS[statement.kind] as (scope: Scope, statement: Statement) => void;
  if (statement.kind === 'declare') compile(scope, statement);
  else scope.out.temporarily(() => compile(scope, statement));
}

export function recordExecution({ linker, out }: Scope, statement: Statement): void {
  const inert =
    statement.kind === 'assert' || (statement.kind === 'declare' && statement.symbol.kind === 'const');
  if (!linker.coverage || inert || statement.kind === 'block') return;
  out.aside(`if(!s.ghost)executed[${linker.statements.push(statement) - 1}]=1;`);
}

function compileDeclare(scope: Scope, { symbol, init }: StatementOf<'declare'>): void {
  if (symbol.kind === 'const') return;
  if (symbol.kind === 'let') scope.values.set(symbol, compileExpression(scope, init!));
  else
    declareVariable(
      scope,
      symbol,
      init ? compileExpression(scope, init) : zeroOperand(scope, storeOf(symbol)),
    );
}

/** The target is evaluated first, then loaded if there is an `operation`, and only then comes the operand. */
function compileAssign(
  scope: Scope,
  { target, at }: StatementOf<'assign' | 'increment'>,
  operation: string | undefined,
  operand: () => Argument,
): void {
  const type = storeOf(target);
  const site = siteOf(scope, target);
  const place = compilePlace(scope, target);
  const value = operation
    ? compilePure(scope, operation, [{ value: load(scope, place, type, site), type }, operand()], type, at)
    : operand().value;
  store(scope, place, type, site, value);
}

function discard(scope: Scope, expression: Expression): void {
  if (expression.constant !== undefined) return;
  if (expression.kind === 'operation' && compileEffect(scope, expression, false)) return;
  compileExpression(scope, expression);
}

function setResult(scope: Scope, expression: Expression): void {
  const { out } = scope;
  const value = compileExpression(scope, expression);
  const result = expression.type.kind === 'vector' ? out.value(pack(value, expression.type)) : value;
  out.line(`result=result===undefined?${result}:s.either(result,${result},${out.depth});`);
}

/**
 * WGSL evaluates operands left to right; C leaves the order open. After this pass no operand has an effect:
 * a call with one is the whole expression of its statement, and what must be read before it is in a `let`.
 * Deep expressions are cut in the same way. Compound assignments, increments and phony assignments are gone.
 */
import * as b from '../../kernel/build.ts';
import type { Block, Expression, ExpressionOf, Statement, StatementOf } from '../../kernel/ir.ts';
import { bool } from '../../kernel/types.ts';
import { mapOperands, operandsOf } from '../../kernel/walk.ts';
import { mapFunctions, type Program } from '../program.ts';
import { type Effects, effectsOf } from './effects.ts';

export function sequence(program: Program): Program {
  const effects = effectsOf(program.functions);
  return mapFunctions(program, (declaration) => ({
    ...declaration,
    body: sequenceBody(declaration.body, effects),
  }));
}

/** Below, `before` collects the statements that must run ahead of the expression that is returned. */
function sequenceBody(body: Block, effects: Effects): Block {
  let temporaries = 0;
  const temporaryName = (): string => `t${++temporaries}`;

  function spill(expression: Expression, before: Statement[]): Expression {
    const binding = b.bind(temporaryName(), expression);
    before.push(binding);
    return b.name(binding.symbol);
  }

  /** Fixes a value, or the indices of a place, against the effects that follow. */
  function pin(expression: Expression, before: Statement[]): Expression {
    if ('space' in expression.type) return mapOperands(expression, (operand) => pin(operand, before));
    return readsMemory(expression) ? spill(expression, before) : expression;
  }

  function withoutEffects(expression: Expression, before: Statement[]): Expression {
    const root = hoistOperands(expression, before);
    return effects.standsAlone(root) ? spill(root, before) : root;
  }

  function hoistOperands(expression: Expression, before: Statement[]): Expression {
    if (!effects.within(expression)) return expression;
    if (expression.kind === 'logical' && effects.within(expression.right)) return branch(expression, before);
    let pending = operandsOf(expression).findLastIndex(effects.within);
    const root = mapOperands(expression, (operand) => {
      const value = withoutEffects(operand, before);
      return pending-- > 0 ? pin(value, before) : value;
    });
    const isUniformLoad = root.kind === 'operation' && root.name === 'workgroupUniformLoad';
    return isUniformLoad ? uniformLoad(root.args[0]!, before) : root;
  }

  function branch({ operator, left, right }: ExpressionOf<'logical'>, before: Statement[]): Expression {
    const init = hoistOperands(left, before);
    const symbol = b.variable(temporaryName(), bool);
    const result = b.load(b.name(symbol));
    const body: Statement[] = [];
    body.push(b.assign(b.name(symbol), hoistOperands(right, body)));
    const condition = operator === '&&' ? result : b.operation('not', result);
    before.push(b.declare(symbol, init), { kind: 'if', condition, body });
    return result;
  }

  function uniformLoad(operand: Expression, before: Statement[]): Expression {
    const pointer = pin(operand, before);
    const place = b.deref(pointer);
    const barrier: Statement = { kind: 'evaluate', call: b.operation('workgroupBarrier') };
    before.push(barrier);
    const isAtomic = b.valueType(place).kind === 'atomic';
    const value = spill(isAtomic ? b.operation('atomicLoad', pointer) : b.load(place), before);
    before.push(barrier);
    return value;
  }

  function assignment({ target, value, operation }: StatementOf<'assign'>, before: Statement[]): Statement {
    const isOrdered = effects.within(value);
    const located = withoutEffects(target, before);
    const place = isOrdered ? pin(located, before) : located;
    if (!operation) return b.assign(place, withoutEffects(value, before));
    const old = isOrdered ? spill(b.load(place), before) : b.load(place);
    return b.assign(place, b.operation(operation, old, withoutEffects(value, before)));
  }

  function forLoop({ init, condition, update, body }: StatementOf<'for'>): Statement {
    const start = block(init ? [init] : []);
    const head: Statement[] = [];
    const test = condition && hoistOperands(condition, head);
    const inner = block(body);
    const step = block(update ? [update] : []);
    const fitsHeader = (part: Block): boolean => part.length <= 1 && part[0]?.kind !== 'if';
    if (head.length === 0 && fitsHeader(start) && fitsHeader(step) && step[0]?.kind !== 'declare') {
      return { kind: 'for', init: start[0], condition: test, update: step[0], body: inner };
    }
    const exit = test ? [breakUnless(test)] : [];
    const loop: Statement = { kind: 'loop', body: [...head, ...exit, ...inner], continuing: step };
    return start.length > 0 ? { kind: 'block', body: [...start, loop] } : loop;
  }

  function statement(node: Statement, before: Statement[]): Statement | undefined {
    switch (node.kind) {
      case 'declare':
        return { ...node, init: node.init && hoistOperands(node.init, before) };
      case 'assign':
        return assignment(node, before);
      case 'increment': {
        const operation = node.by > 0 ? 'add' : 'subtract';
        const value = b.literal(b.valueType(node.target), 1);
        return assignment({ kind: 'assign', target: node.target, value, operation }, before);
      }
      case 'phony':
      case 'evaluate': {
        const call = hoistOperands(node.kind === 'phony' ? node.value : node.call, before);
        return effects.at(call) || call.kind === 'call' ? { kind: 'evaluate', call } : undefined;
      }
      case 'return':
        return { ...node, value: node.value && hoistOperands(node.value, before) };
      case 'block':
        return { ...node, body: block(node.body) };
      case 'if':
        return {
          ...node,
          condition: hoistOperands(node.condition, before),
          body: block(node.body),
          otherwise: node.otherwise && block(node.otherwise),
        };
      case 'switch':
        return {
          ...node,
          selector: hoistOperands(node.selector, before),
          clauses: node.clauses.map((clause) => ({ ...clause, body: block(clause.body) })),
        };
      case 'loop': {
        const inner = block(node.body);
        const continuing = block(node.continuing ?? []);
        const breakIf = node.breakIf && hoistOperands(node.breakIf, continuing);
        return { kind: 'loop', body: inner, continuing, breakIf };
      }
      case 'while': {
        const head: Statement[] = [];
        const condition = hoistOperands(node.condition, head);
        if (head.length === 0) return { ...node, condition, body: block(node.body) };
        return { kind: 'loop', body: [...head, breakUnless(condition), ...block(node.body)] };
      }
      case 'for':
        return forLoop(node);
      default:
        return node;
    }
  }

  function block(statements: Block): Statement[] {
    const result: Statement[] = [];
    for (const node of statements) {
      const rest = statement(node, result);
      if (rest) result.push(rest);
    }
    return result;
  }

  return block(body);
}

function readsMemory(expression: Expression): boolean {
  return expression.kind === 'load' || expression.kind === 'call' || operandsOf(expression).some(readsMemory);
}

function breakUnless(condition: Expression): Statement {
  return { kind: 'if', condition: b.operation('not', condition), body: [{ kind: 'break' }] };
}

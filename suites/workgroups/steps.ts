/** Sequences of exchanges, nested in loops, branches and calls that the whole workgroup takes together. */
import * as b from '../../harness/kernel/build.ts';
import type { Block, Expression, FunctionDeclaration, Statement, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { u32 } from '../../harness/kernel/types.ts';
import { chance, pick } from '../draws.ts';
import { choose } from '../programs/choices.ts';
import { ATOMICS, COMMUTATIVE, contend, inspect, operateAlone } from './atomics.ts';
import { broadcast, type Context, collect, diverge, publish, reduce, VALUE } from './exchanges.ts';
import type { Memory } from './memories.ts';
import { GROUP, LANE } from './shape.ts';

/** From 0 to `count - 1`, and the same throughout the workgroup. */
function uniform({ random, uniforms }: Context, count: number): Expression {
  return b.operation('remainder', pick(random, uniforms), b.uint(count));
}

/** A block that starts and ends with nothing pending, so that any path may come before or after it. */
function settledBlock(outer: Context, uniforms = outer.uniforms): Block {
  const context = { ...outer, uniforms: [...uniforms], nesting: outer.nesting + 1 };
  return [...steps(context, context.random.nextInt(1, 2)), ...context.hazards.settle()];
}

function uniformLoop(context: Context): Statement[] {
  const counter = b.variable(context.names('round'), u32);
  const init = b.declare(counter, b.uint(0));
  const update: Statement = { kind: 'increment', target: b.name(counter), by: 1 };
  const rounds = b.operation('add', uniform(context, 2), b.uint(2));
  const body = settledBlock(context, [...context.uniforms, b.name(counter)]);
  const condition = b.operation('less', b.name(counter), rounds);
  return pick<Statement[]>(context.random, [
    [{ kind: 'for', init, condition, update, body }],
    [init, { kind: 'while', condition, body: [...body, update] }],
    [init, { kind: 'loop', body, continuing: [update], breakIf: b.operation('not', condition) }],
  ]);
}

function uniformBranch(context: Context): Statement[] {
  if (chance(context.random, 0.6)) {
    const condition = b.operation('equal', uniform(context, 2), b.uint(0));
    const body = settledBlock(context);
    return [
      {
        kind: 'if',
        condition,
        body,
        otherwise: chance(context.random, 0.5) ? settledBlock(context) : undefined,
      },
    ];
  }
  const clauses = [b.uint(0), 'default' as const].map((selector) => ({
    selectors: [selector],
    body: settledBlock(context),
  }));
  return [{ kind: 'switch', selector: uniform(context, 2), clauses }];
}

/** A function with barriers inside, which takes and gives back the running value. */
function uniformCall(context: Context): Statement[] {
  const start: Sym = { kind: 'parameter', name: 'start', type: u32 };
  const body = settledBlock(context, [b.name(GROUP)]);
  const callee: FunctionDeclaration = {
    kind: 'function',
    name: context.names('phase'),
    parameters: [LANE, GROUP, start].map((symbol) => ({ symbol })),
    result: u32,
    body: [b.declare(b.variable('v', u32), b.name(start)), ...body, { kind: 'return', value: b.load(VALUE) }],
  };
  context.functions.push(callee);
  return times(context.random.nextInt(1, 2), () =>
    b.assign(VALUE, b.call(callee, b.name(LANE), b.name(GROUP), VALUE)),
  );
}

/** Uses an atomic builtin, by many invocations at once where that is determined, and then looks at the outcome. */
export function atomicStep(context: Context, memory: Memory, name: string): Statement[] {
  const isContended = COMMUTATIVE.includes(name) && chance(context.random, 0.6);
  const statements = isContended
    ? [...context.hazards.before(memory, name), ...contend(context, memory, name)]
    : operateAlone(context, memory, name);
  return [...statements, ...inspect(context, memory)];
}

export function step(context: Context): Statement[] {
  const { random, plain, atomics, shape, hazards, nesting } = context;
  const memory = pick(random, plain);
  const nest = (make: (context: Context) => Statement[]) => (): Statement[] => [
    ...hazards.settle(),
    ...make(context),
  ];
  return choose(random, [
    [8, () => [...publish(context, memory), ...collect(context, memory)]],
    [2, () => publish(context, memory)],
    [2, () => collect(context, memory)],
    [memory.space === 'workgroup' && 3, () => [...publish(context, memory), ...broadcast(context, memory)]],
    [memory.slots === shape.lanes && 1.5, () => [...reduce(context, memory), ...collect(context, memory)]],
    [atomics.length > 0 && 10, () => atomicStep(context, pick(random, atomics), pick(random, ATOMICS))],
    [1.5, () => diverge(context)],
    [nesting < 2 && 3, nest(uniformLoop)],
    [nesting < 2 && 2, nest(uniformBranch)],
    [nesting < 2 && 2, nest(uniformCall)],
  ]);
}

export function steps(context: Context, count: number): Statement[] {
  return times(count, () => step(context)).flat();
}

import * as b from '../../harness/kernel/build.ts';
import type { FunctionDeclaration, Statement, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { nothing, u32, vector } from '../../harness/kernel/types.ts';
import { pick } from '../draws.ts';
import { assignTo } from './assignments.ts';
import { type Binding, outputBinding, rowOf } from './buffers.ts';
import {
  type Context,
  introduce,
  type Scope,
  type Site,
  typeOf,
  type Variable,
  variableOf,
} from './context.ts';
import { initialised } from './declarations.ts';
import { functionContext } from './functions.ts';
import { gather, unreadVariables } from './gather.ts';
import { longLoop } from './loops.ts';
import { isHostShareable } from './palette.ts';
import { callStatement, fill } from './statements.ts';

const ID: Sym = { kind: 'parameter', name: 'id', type: vector(3, u32) };

/** Gives the program some variables that differ between rows: others make conditions that never split them. */
function opening(context: Context, buffers: readonly Variable[], privates: readonly Variable[]): Statement[] {
  const { random, scope, frame } = context;
  const row = rowOf(context);
  const index = b.swizzle(b.name(ID), 0);
  const words = buffers.filter((variable) => typeOf(variable) === u32);
  const fromBuffers = { ...context, scope: { ...scope, visible: buffers } };
  return [
    row.kind === 'let' ? b.declare(row, index) : b.assign(b.name(row), index),
    b.declare(frame.sink.root, pick(random, words).expression),
    ...privates.flatMap((variable) => assignTo(fromBuffers, variable)),
    ...times(random.nextInt(1, 3), () => initialised(context, 'var')).flat(),
  ];
}

/** Variables are stored whole where their type allows, which tells a reader which one went wrong. */
function isStoredWhole(variable: Variable): boolean {
  return variable.writable && isHostShareable(typeOf(variable));
}

export function generateEntryPoint(
  module: Site,
  buffers: readonly Variable[],
  size: number,
  workgroupSize: number,
): { readonly entryPoint: FunctionDeclaration; readonly output: Binding } {
  const scope: Scope = {
    visible: [...new Set([...module.scope.visible, ...buffers])],
    own: [],
    locals: new Set(),
  };
  const sink = introduce(scope, variableOf(b.variable('sum', u32), { pinned: true, gathers: true }));
  const context = functionContext(module, scope, {
    sink,
    result: nothing,
    isEntryPoint: true,
    aliased: new Set(),
  });
  const privates = module.scope.own.filter(({ writable }) => writable);
  const body = [...opening(context, buffers, privates), ...fill(context, size)];
  // Last first, since a later function may call an earlier one.
  for (const routine of module.routines.toReversed()) {
    if (routine.calls === 0) body.push(...callStatement(context, routine));
  }
  if (context.uses['long-loops']) body.push(longLoop(context));

  const results = [...privates, ...unreadVariables(context)];
  const folded = results.filter((variable) => !isStoredWhole(variable));
  const stored = [sink, ...results.filter(isStoredWhole)].map(({ expression }) => expression);
  const { binding, stores } = outputBinding(module, stored);
  body.push(...gather(context, folded), ...stores);
  return {
    entryPoint: b.entryPoint('main', [workgroupSize], [[ID, 'global_invocation_id']], body),
    output: binding,
  };
}

/** Finds the loops within loops, which a compiler may take every invocation to reach together. */
import type { Expression, Module, Statement } from '../kernel/ir.ts';
import { visitBlock } from '../kernel/walk.ts';
import { functionsOf, isLoop, statementsOf } from './edit.ts';

/** A compiler, or a lowering, may make a loop of it. */
const isMatrixOperation = (each: Expression): boolean =>
  each.kind === 'operation' && each.args.some(({ type }) => type.kind === 'matrix');

/** The statements directly in a loop's body that run a loop, there or in a function. Declarations are left out. */
export function innerLoopsOf(module: Module): Statement[] {
  const bodies = new Map(functionsOf(module).map(({ name, body }) => [name, body]));
  const looping = new Map<string, boolean>();
  const calleeLoops = (name: string): boolean => {
    if (!looping.has(name)) looping.set(name, bodies.get(name)!.some(loops));
    return looping.get(name)!;
  };
  const loops = (statement: Statement): boolean => {
    let found = false;
    visitBlock([statement], {
      statement: (each) => {
        found ||= isLoop(each);
      },
      expression: (each) => {
        found ||= isMatrixOperation(each) || (each.kind === 'call' && calleeLoops(each.callee));
      },
    });
    return found;
  };
  return statementsOf(module)
    .flatMap((each) => (isLoop(each) && 'body' in each ? each.body : []))
    .filter((each) => each.kind !== 'declare' && loops(each));
}

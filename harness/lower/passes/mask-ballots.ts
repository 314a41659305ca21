/** For a target that leaves a ballot's bits undefined past the subgroup's size. That size is a power of two up to 64. */
import * as b from '../../kernel/build.ts';
import type { Expression, Sym } from '../../kernel/ir.ts';
import { u32, vector } from '../../kernel/types.ts';
import { mapEntryPoint, type Program, rewriteProgram } from '../program.ts';

const BALLOT = vector(4, u32);

function lanesBelow(size: Expression): Expression {
  const all = b.uint(0xffffffff);
  const missing = b.operation('subtract', b.uint(32), b.operation('min', size, b.uint(32)));
  const high = b.operation('select', b.uint(0), all, b.operation('greater', size, b.uint(32)));
  return b.construct(BALLOT, b.operation('shift-right', all, missing), high, b.uint(0), b.uint(0));
}

export function maskBallots(program: Program): Program {
  const lanes = b.variable('subgroup_lanes', BALLOT, 'private');
  let hasBallot = false;
  const masked = rewriteProgram(program, {
    expression: (expression) => {
      if (expression.kind !== 'operation' || expression.name !== 'subgroupBallot') return expression;
      hasBallot = true;
      return b.operation('and', expression, b.name(lanes));
    },
  });
  if (!hasBallot) return program;

  const size: Sym = { kind: 'parameter', name: 'subgroup_size', type: u32 };
  return mapEntryPoint({ ...masked, variables: [...masked.variables, b.declare(lanes)] }, (entryPoint) => ({
    ...entryPoint,
    parameters: [...entryPoint.parameters, { symbol: size, builtin: 'subgroup_size' }],
    body: [b.assign(b.name(lanes), lanesBelow(b.name(size))), ...entryPoint.body],
  }));
}

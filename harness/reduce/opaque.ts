/** A rewrite that keeps a compiler from knowing a value, and leaves the value as it is. */
import * as b from '../kernel/build.ts';
import { concretize } from '../kernel/conversion.ts';
import type { Block, Expression, Module } from '../kernel/ir.ts';
import { scalarOf, u32, vector } from '../kernel/types.ts';
import { rewriteModule } from '../kernel/walk.ts';
import { withOpening } from './builtin-value.ts';
import { mapEntryPoints } from './edit.ts';

const ZERO = b.variable('opaque_zero', u32, 'private');

/** Zero for any likely launch. A compiler that knows the device's limits still knows none of its bits. */
function setZero(workgroups: Expression): Block {
  const depth = b.swizzle(workgroups, 2);
  const scrambled = b.operation('multiply', depth, b.uint(0x9e3779b9));
  return [
    b.assign(b.name(ZERO), b.operation('multiply', b.operation('divide', depth, b.uint(60_000)), scrambled)),
  ];
}

/** The module with each of these integers, all inside functions, added to a zero that comes at run time. */
export function withOpaque(module: Module, integers: readonly Expression[]): Module {
  const earlier = module.declarations.find(
    (each) => each.kind === 'declare' && each.symbol.name === ZERO.name,
  );
  const unknown = b.name(earlier?.kind === 'declare' ? earlier.symbol : ZERO);
  // An optimiser follows single bits through `^`, but not through a sum.
  const hide = (value: Expression): Expression =>
    b.operation('add', value, b.convert(scalarOf(concretize(value.type))!, unknown));
  const targets = new Set(integers);
  const hidden = rewriteModule(module, {
    expression: (rebuilt, original) => (targets.has(original) ? hide(rebuilt) : rebuilt),
  });
  if (earlier) return hidden;
  return mapEntryPoints(
    { ...hidden, declarations: [b.declare(ZERO), ...hidden.declarations] },
    (entryPoint) => withOpening(entryPoint, 'num_workgroups', vector(3, u32), setZero),
  );
}

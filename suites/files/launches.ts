/** The sizes of dispatch that suit a kernel that has no case file. */
import type { Expression, Kernel, Triple } from '../../harness/kernel/ir.ts';
import { visitBlock } from '../../harness/kernel/walk.ts';

const AXES = [0, 1, 2];
const TELLS_WORKGROUPS_APART: readonly (string | undefined)[] = ['global_invocation_id', 'workgroup_id'];

/** The axes along which the kernel may read where its workgroup is. A value that is used whole may be read anywhere. */
function axesRead({ entryPoint: { parameters, body } }: Kernel): Set<number> {
  const isPlace = (value: Expression): boolean => {
    if (value.kind === 'member') {
      const { type } = value.base;
      const member = type.kind === 'struct' && type.members.find(({ name }) => name === value.member);
      return member !== false && TELLS_WORKGROUPS_APART.includes(member?.builtin);
    }
    if (value.kind !== 'name' || value.symbol.kind !== 'parameter') return false;
    const builtins =
      value.type.kind === 'struct'
        ? value.type.members.map(({ builtin }) => builtin)
        : [parameters.find(({ symbol }) => symbol.name === value.symbol.name)?.builtin];
    return builtins.some((builtin) => TELLS_WORKGROUPS_APART.includes(builtin));
  };
  const axes = new Set<number>();
  const narrowed = new Map<Expression, readonly number[]>();
  visitBlock(body, {
    expression(value) {
      if (value.kind === 'swizzle')
        narrowed.set(value.base, narrowed.get(value)?.map((i) => value.components[i]!) ?? value.components);
      if (value.kind === 'index' && value.index.constant !== undefined)
        narrowed.set(value.base, [Number(value.index.constant)]);
      if (value.kind === 'member') narrowed.set(value.base, []);
      if (isPlace(value)) for (const axis of narrowed.get(value) ?? AXES) axes.add(axis);
    },
  });
  return axes;
}

/**
 * In the order to try. Workgroups that cannot tell themselves apart would all write to the same places, so an axis that
 * is not read gets one. One workgroup in all suits a kernel whose arrays are of a fixed size.
 */
export function launchesFor(kernel: Kernel): Triple[] {
  const one: Triple = [1, 1, 1];
  const [x, y, z] = kernel.workgroupSize;
  const read = axesRead(kernel);
  const along = (axis: number, count: number): number => (read.has(axis) ? count : 1);
  const launch: Triple =
    y > 1 || z > 1
      ? [along(0, 2), along(1, y > 1 ? 2 : 1), along(2, z > 1 ? 2 : 1)]
      : [along(0, Math.max(4, Math.ceil(256 / x))), 1, 1];
  return launch.some((count) => count > 1) ? [launch, one] : [one];
}

/** A rewrite that clears workgroup memory by hand, to tell whether a failure rests on the backend's zeroing. */
import * as b from '../kernel/build.ts';
import type { Block, Expression, Module, Sym } from '../kernel/ir.ts';
import { containsType, u32 } from '../kernel/types.ts';
import { withOpening } from './builtin-value.ts';
import { mapEntryPoints } from './edit.ts';

function clear(place: Expression, depth: number): Block {
  const type = b.valueType(place);
  if (type.kind === 'atomic') {
    return [
      { kind: 'evaluate', call: b.operation('atomicStore', b.address(place), b.literal(type.element, 0)) },
    ];
  }
  if (type.kind === 'array' && type.count !== 'runtime') {
    const counter = b.variable(`cleared${depth}`, u32);
    const i = b.name(counter);
    const count = typeof type.count === 'number' ? b.uint(type.count) : b.convert(u32, type.count);
    const [init, condition] = [b.declare(counter, b.uint(0)), b.operation('less', i, count)];
    return [
      {
        kind: 'for',
        init,
        condition,
        update: { kind: 'increment', target: i, by: 1 },
        body: clear(b.index(place, i), depth + 1),
      },
    ];
  }
  if (type.kind === 'struct' && containsType(type, ({ kind }) => kind === 'atomic')) {
    return type.members.flatMap(({ name }) => clear(b.member(place, name), depth));
  }
  return [b.assign(place, b.construct(type))];
}

export function workgroupVariablesOf(module: Module): Sym[] {
  return module.declarations.flatMap((each) =>
    each.kind === 'declare' && each.symbol.type.kind === 'reference' && each.symbol.type.space === 'workgroup'
      ? [each.symbol]
      : [],
  );
}

export function withZeroing(module: Module): Module {
  const body = workgroupVariablesOf(module).flatMap((variable) => clear(b.name(variable), 0));
  return mapEntryPoints(module, (entryPoint) =>
    withOpening(entryPoint, 'local_invocation_index', u32, (index) => [
      { kind: 'if', condition: b.operation('equal', index, b.uint(0)), body },
      { kind: 'evaluate', call: b.operation('workgroupBarrier') },
    ]),
  );
}

/** The parts that most generated kernels have in common: buffer variables, an entry point and a source. */
import * as b from '../harness/kernel/build.ts';
import type { Source } from '../harness/kernel/case.ts';
import type { Block, Declaration, Module, Resource, Sym } from '../harness/kernel/ir.ts';
import { type Type, u32, vector } from '../harness/kernel/types.ts';
import { printModule } from '../harness/wgsl/print.ts';

export function bufferVariable(name: string, type: Type, usage: Resource['usage']): Sym {
  return usage === 'uniform' ? b.variable(name, type, 'uniform') : b.variable(name, type, 'storage', usage);
}

/** Declares buffer variables as bindings 0, 1, 2 and so on of group 0. */
export function bindInOrder(variables: readonly Sym[]): Declaration[] {
  return variables.map((symbol, binding) => ({ ...b.declare(symbol), group: 0, binding }));
}

const ID: Sym = { kind: 'parameter', name: 'id', type: vector(3, u32) };
const DECLARE_INVOCATION = b.bind('i', b.swizzle(b.name(ID), 0));

/** The number of the running invocation, in the body of a `linearEntryPoint`. */
export const INVOCATION = b.name(DECLARE_INVOCATION.symbol);

/** Zero in the body of a `linearEntryPoint`, which only the dispatch shows. */
export const OPAQUE_ZERO = b.swizzle(b.name(ID), 1);

/** An entry point for a one-dimensional dispatch. */
export function linearEntryPoint(name: string, workgroupSize: number, body: Block): Declaration {
  return b.entryPoint(name, [workgroupSize], [[ID, 'global_invocation_id']], [DECLARE_INVOCATION, ...body]);
}

export function sourceOf(module: Module): Source {
  return { language: 'wgsl', text: printModule(module) };
}

/** A program's buffers: a row of inputs, of working storage and of outputs for each invocation, and uniforms. */
import * as b from '../../harness/kernel/build.ts';
import type { CaseBuffer } from '../../harness/kernel/case.ts';
import type { Declaration, Expression, Statement, Sym } from '../../harness/kernel/ir.ts';
import { sizeOf, strideOf } from '../../harness/kernel/layout.ts';
import { times } from '../../harness/kernel/times.ts';
import {
  type Access,
  array,
  i32,
  type StructType,
  struct,
  type Type,
  u32,
} from '../../harness/kernel/types.ts';
import { pick, shuffled } from '../draws.ts';
import { outputPattern } from '../inputs.ts';
import { type Program, type Variable, variableOf } from './context.ts';
import { pickType } from './declarations.ts';
import { drawBuffer } from './literals.ts';
import { isHostShareable } from './palette.ts';

export const ROWS = 256;

const LOCAL_ROW: Sym = { kind: 'let', name: 'row', type: u32 };
const PRIVATE_ROW = b.variable('row', u32, 'private');

/** The index of the invocation's row. Nothing else depends on it, so any row can be replayed alone. */
export function rowOf({ uses }: Program): Sym {
  return uses['buffers-in-functions'] ? PRIVATE_ROW : LOCAL_ROW;
}

export interface Binding {
  readonly symbol: Sym;
  /** The struct that it is, or that it has a row of for each invocation. */
  readonly type: StructType;
  readonly members: readonly Variable[];
  readonly contents: CaseBuffer;
}

function structOf({ names }: Program, name: string, prefix: string, types: readonly Type[]): StructType {
  return struct(
    name,
    types.map((type) => ({ name: names(prefix), type })),
  );
}

function membersOf(
  symbol: Sym,
  type: StructType,
  base: Expression,
  traits: Partial<Variable> = {},
): Variable[] {
  return type.members.map(({ name }) =>
    variableOf(symbol, { expression: b.member(base, name), pinned: true, partial: true, ...traits }),
  );
}

function rows(program: Program, name: string, type: StructType, access: Access, bytes: Uint8Array): Binding {
  const symbol = b.variable(name, array(type), 'storage', access);
  const members = membersOf(symbol, type, b.index(b.name(symbol), b.name(rowOf(program))));
  return { symbol, type, members, contents: { name, bytes } };
}

export function inputBinding(program: Program): Binding {
  const { random, types } = program;
  const others = shuffled(random, types.slice(2).filter(isHostShareable)).slice(0, 4);
  const type = structOf(program, 'Input', 'a', shuffled(random, [u32, u32, i32, i32, ...others]));
  return rows(program, 'inp', type, 'read', drawBuffer(program.random, type, ROWS));
}

/** Storage that the program reads and writes like any variable. */
export function stateBinding(program: Program): Binding {
  const shareable = { ...program, types: program.types.filter(isHostShareable) };
  const type = structOf(
    program,
    'State',
    's',
    times(program.random.nextInt(1, 3), () => pickType(shareable)),
  );
  return rows(program, 'state', type, 'read_write', drawBuffer(program.random, type, ROWS));
}

/** Uniform buffers have rules of their own for arrays and nested structs, which the `layout` suite covers. */
export function uniformBinding(program: Program): Binding {
  const { random, types } = program;
  const fit = types.filter(
    (type) =>
      isHostShareable(type) &&
      type.kind !== 'struct' &&
      (type.kind !== 'array' || (strideOf(type) % 16 === 0 && type.element.kind === 'vector')),
  );
  const type = structOf(program, 'Uniforms', 'u', [u32, i32, ...times(2, () => pick(random, fit))]);
  const symbol = b.variable('params', type, 'uniform');
  const members = membersOf(symbol, type, b.name(symbol), { stage: 'uniform' });
  return { symbol, type, members, contents: { name: symbol.name, bytes: drawBuffer(random, type, 1) } };
}

/** A buffer with a member for each value, and the statements that store them. */
export function outputBinding(
  program: Program,
  values: readonly Expression[],
): { binding: Binding; stores: Statement[] } {
  const type = structOf(program, 'Output', 'r', values.map(b.valueType));
  const binding = rows(
    program,
    'outp',
    type,
    'read_write',
    outputPattern(program.random, sizeOf(array(type, ROWS))),
  );
  return { binding, stores: values.map((value, i) => b.assign(binding.members[i]!.expression, value)) };
}

export function declareBinding({ symbol, type }: Binding, binding: number): Declaration[] {
  return [
    { kind: 'struct', type },
    { ...b.declare(symbol), group: 0, binding },
  ];
}

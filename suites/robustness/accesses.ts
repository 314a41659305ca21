/** Accesses with an index that the kernel has not checked, into every kind of thing that can be indexed. */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Declaration, Expression, Statement, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import {
  array,
  atomic,
  f32,
  i32,
  matrix,
  scalarOf,
  struct,
  type Type,
  u32,
  vector,
} from '../../harness/kernel/types.ts';
import { pick } from '../draws.ts';
import { wordsOf } from '../programs/words.ts';
import { bufferVariable } from '../resources.ts';
import { encode } from '../workgroups/memories.ts';

/** Something to index, with what a kernel must declare to have it. */
export interface Target {
  readonly base: Expression;
  readonly buffer?: Sym;
  readonly declarations?: readonly Declaration[];
  readonly statements?: readonly Statement[];
}

const ELEMENTS: readonly Type[] = [
  u32,
  i32,
  vector(3, u32),
  vector(4, f32),
  matrix(2, 2, f32),
  array(u32, 3),
];

const anyFixed = (random: Random): Type =>
  pick(random, [array(pick(random, ELEMENTS), random.nextInt(1, 8)), vector(4, u32), matrix(3, 4, f32)]);

function inBuffer(name: string, type: Type, usage: 'uniform' | 'read' | 'read_write' = 'read_write'): Target {
  const buffer = bufferVariable(name, type, usage);
  return { base: b.name(buffer), buffer };
}

function inStruct(name: string, type: Type): Target {
  const holder = struct(`${name}_holder`, [
    { name: 'head', type: u32 },
    { name: 'items', type },
  ]);
  const { base, buffer } = inBuffer(name, holder);
  return { base: b.member(base, 'items'), buffer, declarations: [{ kind: 'struct', type: holder }] };
}

function inModule(name: string, type: Type, space: 'workgroup' | 'private'): Target {
  const symbol = b.variable(name, type, space);
  return { base: b.name(symbol), declarations: [b.declare(symbol)] };
}

const local = (statement: ReturnType<typeof b.declare>): Target => ({
  base: b.name(statement.symbol),
  statements: [statement],
});

/** `word` is a u32 that is known only at run time. */
export const TARGETS: Readonly<Record<string, (random: Random, name: string, word: Expression) => Target>> = {
  'runtime-array': (random, name) => inBuffer(name, array(pick(random, ELEMENTS))),
  'fixed-in-storage': (random, name) => inStruct(name, anyFixed(random)),
  workgroup: (random, name) => inModule(name, anyFixed(random), 'workgroup'),
  'storage-atomics': (random, name) => inBuffer(name, array(atomic(pick(random, [u32, i32])))),
  function: (random, name, word) => {
    const type = anyFixed(random);
    return local(b.declare(b.variable(name, type), encode(type, word)));
  },
  'runtime-tail': (random, name) => inStruct(name, array(pick(random, ELEMENTS))),
  private: (random, name) => inModule(name, anyFixed(random), 'private'),
  'read-only': (random, name) => inBuffer(name, array(pick(random, ELEMENTS)), 'read'),
  'workgroup-atomics': (_, name) => inModule(name, array(atomic(u32), 4), 'workgroup'),
  uniform: (random, name) => inBuffer(name, array(vector(4, u32), random.nextInt(1, 4)), 'uniform'),
  value: (random, name, word) => local(b.bind(name, encode(anyFixed(random), word))),
};

/** Writes where it may, and reads into `seen`, so that no compiler can drop either. */
export function access(
  random: Random,
  base: Expression,
  index: () => Expression,
  seen: Expression,
): Statement[] {
  const place = (): Expression => {
    const element = b.index(base, index());
    const isNested = ['array', 'matrix'].includes(b.valueType(element).kind) && random.nextBoolean();
    return isNested ? b.index(element, index()) : element;
  };
  const note = (value: Expression): Statement => b.assign(seen, wordsOf(value)[0]!, 'add');
  const [written, read] = times(2, place) as [Expression, Expression];
  const type = b.valueType(written);
  if (type.kind === 'atomic') {
    const name = pick(random, ['atomicAdd', 'atomicXor', 'atomicExchange']);
    return [note(b.operation(name, b.address(written), encode(scalarOf(type)!, seen)))];
  }
  const isWritable = base.type.kind === 'reference' && base.type.access === 'read_write';
  return [...(isWritable ? [b.assign(written, encode(type, seen))] : []), note(read)];
}

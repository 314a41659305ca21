/** The types of one program, and the parts that types have. */
import type { Random } from 'fast-check';
import { scalarCount } from '../../harness/kernel/scalar-count.ts';
import { times } from '../../harness/kernel/times.ts';
import {
  array,
  bool,
  containsType,
  countOf,
  elementOf,
  f16,
  f32,
  i32,
  matrix,
  sameType,
  struct,
  type Type,
  u32,
  vector,
  WIDTHS,
} from '../../harness/kernel/types.ts';
import { chance, pick, shuffled } from '../draws.ts';
import type { Features } from './features.ts';
import type { Names } from './names.ts';

/** Every scalar of a value ends up in the output, so large types would swamp a program. */
const MOST_SCALARS = 12;

/** The types of a composite's components, columns, elements or members, in order. */
export function partTypes(type: Type): Type[] {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return times(countOf(type) ?? 0, () => elementOf(type)!);
}

/** Whether `whole` is a `part` or has one somewhere inside. */
export function holds(whole: Type, part: Type): boolean {
  if (sameType(whole, part)) return true;
  if (whole.kind === 'struct') return whole.members.some((member) => holds(member.type, part));
  const element = elementOf(whole);
  return element !== undefined && holds(element, part);
}

export function isHostShareable(type: Type): boolean {
  return !containsType(type, (inner) => sameType(inner, bool));
}

export function drawTypes(random: Random, uses: Features, names: Names): Type[] {
  const floats = [...(uses.f32 || (uses.matrices && !uses.f16) ? [f32] : []), ...(uses.f16 ? [f16] : [])];
  const types: Type[] = [];
  const add = (type: Type): void => {
    types.push(uses.aliases && chance(random, 0.4) ? { ...type, alias: names('T') } : type);
  };
  const some = (wanted: boolean, most: number): number => (wanted ? random.nextInt(1, most) : 0);
  const width = () => pick(random, WIDTHS);
  const within = (room: number): Type =>
    pick(
      random,
      types.filter((type) => scalarCount(type) <= room),
    );

  const newArray = (): Type => {
    const count = pick(random, [1, 2, 2, 3, 3, 4, 4, 5, 8]);
    return array(within(MOST_SCALARS / count), count);
  };
  const newStruct = (): Type => {
    const count = random.nextInt(1, 4);
    const members = times(count, () => ({ name: names('m'), type: within(MOST_SCALARS / count) }));
    return struct(names('S'), members);
  };

  for (const scalar of [u32, i32, bool, ...floats]) add(scalar);
  times(some(uses.vectors, 3), () => add(vector(width(), pick(random, [u32, u32, i32, i32, bool]))));
  for (const float of uses.vectors ? floats : []) add(vector(width(), float));
  times(some(uses.matrices, 2), () => add(matrix(width(), width(), pick(random, floats))));
  // In any order, so that arrays hold structs as often as structs hold arrays.
  const makers = [
    ...times(some(uses.arrays, 2), () => newArray),
    ...times(some(uses.structs, 2), () => newStruct),
  ];
  for (const make of shuffled(random, makers)) add(make());
  return types;
}

/**
 * Each subgroup and quad operation beside a model of it: a fold over the invocations of the subgroup that
 * needs nothing but workgroup memory. The two must agree at any subgroup size and for any mapping.
 */
import * as b from '../../harness/kernel/build.ts';
import type { Expression } from '../../harness/kernel/ir.ts';
import { bool, scalarOf, type Type, u32, vector, withScalar } from '../../harness/kernel/types.ts';
import { splat } from '../programs/words.ts';

/** What an invocation knows of itself, or reads of a peer. */
export interface Member {
  /** Its `subgroup_invocation_id`. */
  readonly id: Expression;
  /** The lane of its quad's first invocation, and its own quad invocation ID. */
  readonly quad: Expression;
  readonly corner: Expression;
  readonly value: Expression;
  /** A random word. */
  readonly word: Expression;
}

export interface Model {
  /** Floats qualify where the result is exact in any order. */
  readonly takesFloats: boolean;
  readonly operand: (member: Member) => Expression;
  /** The second argument; `k` is a number from 1 to 3 that is drawn once for the kernel. */
  readonly argument?: (self: Member, k: number) => Expression;
  /** Where the fold starts. Left out, the operation copies from the one peer that `counts`. */
  readonly start?: (operand: Expression) => Expression;
  /** Which members of the subgroup count, if not all. */
  readonly counts?: (self: Member, peer: Member, k: number) => Expression;
  readonly combine: (soFar: Expression, operand: Expression, peer: Member) => Expression;
}

const { operation: op, uint } = b;
const typeOf = b.valueType;
const value = (member: Member): Expression => member.value;
/** Even factors would soon make a product zero. */
const odd = (member: Member): Expression => op('or', member.value, splat(typeOf(member.value), 1));
/** Whole words would soon make an `or` all ones. */
function oneBit({ value }: Member): Expression {
  const type = typeOf(value);
  return op('shift-left', splat(type, 1), b.convert(withScalar(type, u32), value));
}
const oneIn = (odds: number) => (member: Member) =>
  op('equal', op('remainder', member.word, uint(odds)), uint(0));

const from = (number: number) => (operand: Expression) => splat(typeOf(operand), number);
const itself = (operand: Expression): Expression => operand;
const by = (name: string) => (soFar: Expression, operand: Expression) => op(name, soFar, operand);
const idIs = (comparison: string) => (self: Member, peer: Member) => op(comparison, peer.id, self.id);

const sum: Model = { takesFloats: true, operand: value, start: from(0), combine: by('add') };
const product: Model = { takesFloats: false, operand: odd, start: from(1), combine: by('multiply') };
const reduction = (name: string, operand: Model['operand'], takesFloats = false): Model => ({
  takesFloats,
  operand,
  start: itself,
  combine: by(name),
});

/** The value of the one peer that `counts`. Where that peer is not there, WGSL allows any result. */
const copy = (counts: Model['counts'], argument?: Model['argument']): Model => ({
  takesFloats: true,
  operand: value,
  argument,
  counts,
  combine: (_, operand) => operand,
});
const isFirst = (_: Member, peer: Member): Expression => op('equal', peer.id, uint(0));
const shuffleSource = (self: Member): Expression => op('remainder', self.word, uint(8));
const shifted = (name: string): Model =>
  copy(
    (self, peer, k) => op('equal', peer.id, op(name, self.id, uint(k))),
    (_, k) => uint(k),
  );
const inQuad = (corner: (self: Member, k: number) => Expression, argument?: Model['argument']): Model =>
  copy(
    (self, peer, k) =>
      op('and', op('equal', peer.quad, self.quad), op('equal', peer.corner, corner(self, k))),
    argument,
  );
const swap = (mask: number): Model => inQuad((self) => op('xor', self.corner, uint(mask)));

const MASK: Type = vector(4, u32);

function withBallotBit(soFar: Expression, vote: Expression, { id }: Member): Expression {
  const isItsWord = op('equal', b.construct(MASK, op('divide', id, uint(32))), b.literal(MASK, [0, 1, 2, 3]));
  const bit = op('shift-left', b.convert(scalarOf(MASK)!, vote), id);
  return op('or', soFar, op('multiply', b.convert(MASK, isItsWord), bit));
}

export const MODELS: ReadonlyMap<string, Model> = new Map(
  Object.entries<Model>({
    subgroupAdd: sum,
    subgroupExclusiveAdd: { ...sum, counts: idIs('less') },
    subgroupInclusiveAdd: { ...sum, counts: idIs('less-equal') },
    subgroupMul: product,
    subgroupExclusiveMul: { ...product, counts: idIs('less') },
    subgroupInclusiveMul: { ...product, counts: idIs('less-equal') },
    subgroupMin: reduction('min', value, true),
    subgroupMax: reduction('max', value, true),
    subgroupAnd: reduction('and', (member) => op('complement', oneBit(member))),
    subgroupOr: reduction('or', oneBit),
    subgroupXor: { ...reduction('xor', value), start: from(0) },
    subgroupAll: reduction('and', (member) => op('not', oneIn(17)(member))),
    subgroupAny: reduction('or', oneIn(17)),
    subgroupBallot: {
      takesFloats: false,
      operand: oneIn(3),
      start: () => b.construct(MASK),
      combine: withBallotBit,
    },
    subgroupElect: {
      takesFloats: false,
      operand: () => b.literal(bool, true),
      start: itself,
      counts: idIs('less'),
      combine: () => b.literal(bool, false),
    },
    // Only ID 0 is sure to be there, and to broadcast from one that is not is a dynamic error.
    subgroupBroadcast: copy(isFirst, () => uint(0)),
    subgroupBroadcastFirst: copy(isFirst),
    subgroupShuffle: copy((self, peer) => op('equal', peer.id, shuffleSource(self)), shuffleSource),
    subgroupShuffleDown: shifted('add'),
    subgroupShuffleUp: shifted('subtract'),
    subgroupShuffleXor: shifted('xor'),
    quadBroadcast: inQuad(
      (_, k) => uint(k),
      (_, k) => uint(k),
    ),
    quadSwapX: swap(1),
    quadSwapY: swap(2),
    quadSwapDiagonal: swap(3),
  }),
);

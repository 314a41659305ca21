/**
 * A kernel that checks subgroup operations against their models. WGSL fixes neither the size of a subgroup
 * nor who is in it, so no reference can give their results; but every check must come out as 1.
 */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Case } from '../../harness/kernel/case.ts';
import type { Block, Expression, Statement, Sym } from '../../harness/kernel/ir.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { times } from '../../harness/kernel/times.ts';
import {
  array,
  bool,
  f32,
  i32,
  isFloat,
  struct,
  type Type,
  u32,
  vector,
} from '../../harness/kernel/types.ts';
import { pick, shuffled } from '../draws.ts';
import { outputPattern } from '../inputs.ts';
import { drawBuffer } from '../programs/literals.ts';
import { bindInOrder, bufferVariable, sourceOf } from '../resources.ts';
import { when } from './exchanges.ts';
import { bytesOfWords } from './memories.ts';
import { type Builtin, drawShape, entryPointFor, globalIndex, LANE } from './shape.ts';
import { type Member, MODELS, type Model } from './subgroup-models.ts';

const { operation: op, uint } = b;

const INTEGERS: readonly Type[] = [u32, i32, vector(2, u32), vector(3, i32), vector(4, u32)];
const FLOATS: readonly Type[] = [f32, vector(3, f32)];

const words = (names: readonly string[]) => names.map((name) => ({ name, type: u32 }));

/** What each invocation posts about itself. A subgroup goes by the lane of its first invocation. */
const CARD = struct('Card', words(['subgroup', 'id', 'quad', 'corner']));

/** The lane being looked at; how many members the subgroup has; how many of them have a lower ID. */
const J = b.variable('j', u32);
const PRESENT = b.variable('present', u32);
const LOWER = b.variable('lower', u32);

function memberOf(card: Expression, input: Expression): Member {
  const [id, quad, corner] = ['id', 'quad', 'corner'].map((name) => b.member(card, name));
  return {
    id: id!,
    quad: quad!,
    corner: corner!,
    value: b.member(input, 'value'),
    word: b.member(input, 'word'),
  };
}

function ownCard(id: Expression, usesQuads: boolean): Expression {
  const lane = b.name(LANE);
  const cornerLane = (corner: number): Expression => op('quadBroadcast', lane, uint(corner));
  const corner = [1, 2, 3].reduce(
    (soFar, i) => op('select', soFar, uint(i), op('equal', cornerLane(i), lane)),
    uint(0),
  );
  return b.construct(
    CARD,
    op('subgroupBroadcastFirst', lane),
    id,
    ...(usesQuads ? [cornerLane(0), corner] : [uint(0), uint(0)]),
  );
}

const isOfQuad = (name: string): boolean => name.startsWith('quad');

interface Check {
  readonly name: string;
  /** Before any invocations part ways, since WGSL does not promise that they meet again. */
  readonly run: Statement[];
  /** For each member of the subgroup. */
  readonly fold: Statement[];
  readonly holds: Expression;
}

function checkOf(name: string, model: Model, self: Member, peer: Member, k: number): Check {
  const args =
    name === 'subgroupElect'
      ? []
      : [model.operand(self), ...(model.argument ? [model.argument(self, k)] : [])];
  const got = b.bind(`got_${name}`, op(name, ...args));
  const actual = b.name(got.symbol);
  const wanted = b.variable(`want_${name}`, actual.type);
  const next = model.combine(b.name(wanted), model.operand(peer), peer);
  const equal = op('equal', actual, b.name(wanted));
  const agrees = actual.type.kind === 'vector' ? op('all', equal) : equal;
  const counts = model.counts?.(self, peer, k);
  const run = [got, b.declare(wanted, model.start?.(model.operand(self)) ?? actual)];
  const fold = b.assign(b.name(wanted), counts ? op('select', b.name(wanted), next, counts) : next);
  if (model.start) return { name, run, fold: [fold], holds: agrees };
  // With no peer to copy from, the result may be anything, even a NaN. Only a quad always has its peers.
  const hasPeer = b.variable(`peer_${name}`, bool);
  return {
    name,
    run: [...run, b.declare(hasPeer, b.literal(bool, false))],
    fold: [fold, b.assign(b.name(hasPeer), counts!, 'or')],
    holds: isOfQuad(name) ? op('and', b.name(hasPeer), agrees) : op('or', op('not', b.name(hasPeer)), agrees),
  };
}

/** What each invocation runs, before it has a verdict on its IDs and on each operation. */
function checkAll(
  models: readonly (readonly [string, Model])[],
  builtin: (name: Builtin) => Expression,
  {
    lanes,
    cards,
    inputOf,
    k,
  }: { lanes: number; cards: Sym; inputOf: (lane: Expression) => Expression; k: number },
): { readonly body: Block; readonly verdicts: Expression[] } {
  const usesQuads = models.some(([name]) => isOfQuad(name));
  const [j, present, lower] = [b.name(J), b.name(PRESENT), b.name(LOWER)];
  const card = b.bind('card', ownCard(builtin('subgroup_invocation_id'), usesQuads));
  const own = b.bind('own', inputOf(b.name(LANE)));
  const theirs = b.bind('theirs', inputOf(j));
  const peerCard = b.index(b.name(cards), j);
  const self = memberOf(b.name(card.symbol), b.name(own.symbol));
  const peer = memberOf(peerCard, b.name(theirs.symbol));
  const checks = models.map(([name, model]) => checkOf(name, model, self, peer, k));

  const isPeer = op('equal', b.member(peerCard, 'subgroup'), b.member(b.name(card.symbol), 'subgroup'));
  const visit: Block = [
    theirs,
    { kind: 'increment', target: present, by: 1 },
    b.assign(lower, b.convert(u32, op('less', peer.id, self.id)), 'add'),
    ...checks.flatMap(({ fold }) => fold),
  ];
  const body: Block = [
    card,
    own,
    ...checks.flatMap(({ run }) => run),
    b.assign(b.index(b.name(cards), b.name(LANE)), b.name(card.symbol)),
    { kind: 'evaluate', call: op('workgroupBarrier') },
    b.declare(PRESENT, uint(0)),
    b.declare(LOWER, uint(0)),
    {
      kind: 'for',
      init: b.declare(J, uint(0)),
      condition: op('less', j, uint(lanes)),
      update: { kind: 'increment', target: j, by: 1 },
      body: [when(isPeer, ...visit)],
    },
  ];

  const size = builtin('subgroup_size');
  // IDs are dense from zero, so each is the number of lower ones.
  const hasValidId = op('and', op('equal', self.id, lower), op('less-equal', present, size));
  // A power of two from 4 to 128.
  const hasValidSize = op(
    'and',
    op('equal', op('and', size, op('subtract', size, uint(1))), uint(0)),
    op('equal', op('clamp', size, uint(4), uint(128)), size),
  );
  // A subgroup that is not full may have quads that are not.
  const verdict = ({ name, holds }: Check): Expression =>
    isOfQuad(name) ? op('or', holds, op('less', present, size)) : holds;
  return { body, verdicts: [op('and', hasValidId, hasValidSize), ...checks.map(verdict)] };
}

/** Of all operations, or of a few. */
export function generateSubgroups(id: string, random: Random, coversAll: boolean): Case {
  // The work grows with the square of the workgroup's size.
  const shape = drawShape(random, !coversAll, coversAll ? 40 : 80, [[1, 1, 1]]);
  const { lanes } = shape;
  const type = pick(random, coversAll ? INTEGERS : [...INTEGERS, ...FLOATS]);
  const models = shuffled(random, [...MODELS])
    .filter(([, { takesFloats }]) => takesFloats || !isFloat(type))
    .slice(0, coversAll ? undefined : 6);
  const inputType = struct('Input', [{ name: 'value', type }, ...words(['word'])]);
  const outputType = struct('Holds', words(['id', ...models.map(([name]) => name)]));
  const input = bufferVariable('inp', array(inputType), 'read');
  const output = bufferVariable('outp', array(outputType), 'read_write');
  const cards = b.variable('cards', array(CARD, lanes), 'workgroup');
  const inputOf = (lane: Expression): Expression => b.index(b.name(input), globalIndex(shape, lane));

  const entryPoint = entryPointFor(random, shape, (builtin) => {
    const { body, verdicts } = checkAll(models, builtin, { lanes, cards, inputOf, k: random.nextInt(1, 3) });
    const row = b.construct(outputType, ...verdicts.map((holds) => b.convert(u32, holds)));
    return [...body, b.assign(b.index(b.name(output), globalIndex(shape)), row)];
  });
  const structs = [inputType, outputType, CARD].map((each) => ({ kind: 'struct', type: each }) as const);
  const module = b.module([...structs, ...bindInOrder([input, output]), b.declare(cards), ...entryPoint]);
  const expect = bytesOfWords(times(lanes * outputType.members.length, () => 1));
  return {
    id,
    tags: tagsOf(module),
    buffers: [
      { name: input.name, bytes: drawBuffer(random, inputType, lanes) },
      { name: output.name, bytes: outputPattern(random, expect.length), expect },
    ],
    dispatches: [{ kernel: sourceOf(module), workgroups: shape.grid }],
  };
}

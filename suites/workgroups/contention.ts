/**
 * Atomics that every invocation of a workgroup fights over and acts on the result of. Who gets which result
 * is up to the device, so the reference cannot follow; but each protocol has one outcome, given as `expect`.
 */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Case } from '../../harness/kernel/case.ts';
import type { Block, Expression, Statement } from '../../harness/kernel/ir.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { times } from '../../harness/kernel/times.ts';
import { array, atomic, u32 } from '../../harness/kernel/types.ts';
import { pick } from '../draws.ts';
import { edgyScalar, outputPattern } from '../inputs.ts';
import { bindInOrder, bufferVariable, sourceOf } from '../resources.ts';
import { initialise, when } from './exchanges.ts';
import { bytesOfWords, Hazards, storageMemory, workgroupMemory } from './memories.ts';
import { drawShape, entryPointFor, globalIndex, LANE } from './shape.ts';

const { operation: op, uint } = b;

/** Two atomics that start at zero, and the invocation's input. */
interface Arena {
  readonly cell: Expression;
  readonly score: (points: Expression) => Statement;
  readonly x: Expression;
}

interface Protocol {
  readonly play: (arena: Arena) => Block;
  /** What the cell and the score add up to in the end, from the inputs of one workgroup. */
  readonly outcome: (inputs: readonly number[]) => number;
}

const total = (numbers: readonly number[]): number => numbers.reduce((sum, each) => sum + each, 0);
const bitsOf = (inputs: readonly number[]): number[] => [...new Set(inputs.map((x) => 2 ** (x % 32)))];

/** Scores the square of what an atomic gives back, which shows a ticket that was handed out twice. */
function squared(call: Expression, score: Arena['score']): Block {
  const ticket = b.bind('ticket', call);
  return [ticket, score(op('multiply', b.name(ticket.symbol), b.name(ticket.symbol)))];
}

/** A loop round a weak exchange, which may fail for no reason. */
function retried(
  exchange: Expression,
  then: (exchanged: Expression, old: Expression) => Block,
  ...first: Block
): Block {
  const result = b.bind('result', exchange);
  const part = (name: string): Expression => b.member(b.name(result.symbol), name);
  return [{ kind: 'loop', body: [...first, result, ...then(part('exchanged'), part('old_value'))] }];
}

const PROTOCOLS: readonly Protocol[] = [
  {
    play: ({ cell, score }) => squared(op('atomicAdd', cell, uint(1)), score),
    outcome: (inputs) => inputs.length + total(inputs.map((_, i) => i * i)),
  },
  {
    play: ({ cell, score }) => squared(op('atomicSub', cell, uint(1)), score),
    outcome: (inputs) => -inputs.length + total(inputs.map((_, i) => i * i)),
  },
  // Each value is taken out by the next invocation, or stays as the last.
  { play: ({ cell, score, x }) => [score(op('atomicExchange', cell, x))], outcome: total },
  // Each bit is new to exactly one invocation.
  {
    play({ cell, score, x }) {
      const bit = op('shift-left', uint(1), x);
      return [score(op('and', bit, op('complement', op('atomicOr', cell, bit))))];
    },
    outcome: (inputs) => 2 * total(bitsOf(inputs)),
  },
  // The steps by which the maximum rises add up to it.
  {
    play({ cell, score, x }) {
      const old = b.bind('old', op('atomicMax', cell, x));
      return [old, score(op('subtract', op('max', b.name(old.symbol), x), b.name(old.symbol)))];
    },
    outcome: (inputs) => 2 * Math.max(...inputs),
  },
  // Addition, by compare and exchange.
  {
    play({ cell, x }) {
      const seen = b.bind('seen', op('atomicLoad', cell));
      const exchange = op(
        'atomicCompareExchangeWeak',
        cell,
        b.name(seen.symbol),
        op('add', b.name(seen.symbol), x),
      );
      return retried(exchange, (exchanged) => [when(exchanged, { kind: 'break' })], seen);
    },
    outcome: total,
  },
  // An election, with one winner.
  {
    play: ({ cell, score }) =>
      retried(op('atomicCompareExchangeWeak', cell, uint(0), uint(1000)), (exchanged, old) => [
        when(exchanged, score(uint(1)), { kind: 'break' }),
        when(op('not-equal', old, uint(0)), { kind: 'break' }),
      ]),
    outcome: () => 1001,
  },
];

const INPUT = bufferVariable('inp', array(u32), 'read');
const OUTPUT = bufferVariable('outp', array(u32), 'read_write');

export function generateContention(id: string, random: Random): Case {
  const shape = drawShape(random, false);
  const slots = 2 * PROTOCOLS.length;
  const memory = pick(random, [workgroupMemory, storageMemory])(random, 'cells', atomic(u32), slots, shape);
  const [cell, score] = [0, 1].map((offset) => (i: number) => b.address(memory.slot(uint(2 * i + offset))));
  const x = b.bind('x', b.index(b.name(INPUT), globalIndex(shape)));
  const rounds = PROTOCOLS.map(({ play }, i): Statement => {
    const add = (points: Expression): Statement => ({
      kind: 'evaluate',
      call: op('atomicAdd', score!(i), points),
    });
    return { kind: 'block', body: play({ cell: cell!(i), score: add, x: b.name(x.symbol) }) };
  });
  // Clearing them leaves nothing in a buffer that depends on the order.
  const take = (slot: Expression): Expression => op('atomicExchange', slot, uint(0));
  const stores = PROTOCOLS.map((_, i) =>
    b.assign(
      b.index(b.name(OUTPUT), globalIndex({ lanes: PROTOCOLS.length }, uint(i))),
      op('add', take(cell!(i)), take(score!(i))),
    ),
  );
  const hazards = new Hazards();
  const body = [
    x,
    ...initialise(hazards, memory, uint(0)),
    ...hazards.settle(),
    ...rounds,
    hazards.barrier(memory.space),
    when(op('equal', b.name(LANE), uint(0)), ...stores),
  ];
  const module = b.module([
    ...memory.declarations,
    ...bindInOrder([INPUT, OUTPUT, ...(memory.contents ? [memory.symbol] : [])]),
    ...(memory.contents ? [] : [b.declare(memory.symbol)]),
    ...entryPointFor(random, shape, () => body),
  ]);

  const inputs = times(shape.groups, () => times(shape.lanes, () => Number(edgyScalar(random, 'u32'))));
  const expect = bytesOfWords(inputs.flatMap((group) => PROTOCOLS.map(({ outcome }) => outcome(group))));
  return {
    id,
    tags: tagsOf(module),
    buffers: [
      { name: INPUT.name, bytes: bytesOfWords(inputs.flat()) },
      { name: OUTPUT.name, bytes: outputPattern(random, expect.length), expect },
      ...(memory.contents ? [memory.contents] : []),
    ],
    dispatches: [{ kernel: sourceOf(module), workgroups: shape.grid }],
  };
}

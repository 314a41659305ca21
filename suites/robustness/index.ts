/**
 * WGSL lets an out-of-bounds access land anywhere in an allocation that is bound, and nowhere else. So one
 * dispatch goes out of bounds in many ways, and a second copies out the allocations that the first did not bind.
 */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Case, CaseBuffer } from '../../harness/kernel/case.ts';
import type { Expression, Module, Sym } from '../../harness/kernel/ir.ts';
import { roundUp, sizeOf } from '../../harness/kernel/layout.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { times } from '../../harness/kernel/times.ts';
import { array, i32, u32 } from '../../harness/kernel/types.ts';
import { numberedIds, singleCaseSuite } from '../arbitrary.ts';
import { pick } from '../draws.ts';
import { outputPattern } from '../inputs.ts';
import { bindInOrder, bufferVariable, INVOCATION, linearEntryPoint, sourceOf } from '../resources.ts';
import { bytesOfWords } from '../workgroups/memories.ts';
import { access, TARGETS } from './accesses.ts';

const INVOCATIONS = 1024;
const WORKGROUP_SIZE = 64;
const TARGETS_PER_KERNEL = 3;

const INDICES = bufferVariable('indices', array(u32), 'read');
const SINK = bufferVariable('sink', array(u32), 'read_write');
const NEIGHBOURS = ['before', 'after'].map((name) => bufferVariable(name, array(u32), 'read'));
const COPIES = bufferVariable('copies', array(u32), 'read_write');

/** Near indices reach neighbouring allocations. Huge ones wrap round when they are scaled to bytes, or fault. */
function drawIndex(random: Random): number {
  const near = random.nextInt(1, 2 ** random.nextInt(3, 13));
  return (
    pick(random, [
      near,
      near,
      near,
      -near,
      2 ** random.nextInt(26, 31) + near - 2,
      2 ** random.nextInt(13, 25),
    ]) >>> 0
  );
}

function faultyModule(
  random: Random,
  kinds: readonly string[],
): { readonly module: Module; readonly buffers: Sym[] } {
  const seen = b.variable('seen', u32);
  const index = (): Expression => {
    const position = b.operation('xor', INVOCATION, b.uint(random.nextInt(0, INVOCATIONS - 1)));
    const word = b.index(b.name(INDICES), position);
    return random.nextBoolean() ? word : b.convert(i32, word);
  };
  const targets = kinds.map((kind, i) => TARGETS[kind]!(random, `target${i}`, b.name(seen)));
  const buffers = targets.flatMap(({ buffer }) => buffer ?? []);
  const module = b.module([
    ...targets.flatMap(({ declarations = [] }) => declarations),
    ...bindInOrder([INDICES, SINK, ...buffers]),
    linearEntryPoint('main', WORKGROUP_SIZE, [
      b.declare(seen, INVOCATION),
      ...targets.flatMap(({ base, statements = [] }) => [
        ...statements,
        ...access(random, base, index, b.name(seen)),
      ]),
      b.assign(b.index(b.name(SINK), INVOCATION), b.name(seen)),
    ]),
  ]);
  return { module, buffers };
}

function witnessModule(): Module {
  const copy = (neighbour: Sym, i: number) =>
    b.assign(
      b.index(b.name(COPIES), b.operation('add', INVOCATION, b.uint(i * INVOCATIONS))),
      b.index(b.name(neighbour), INVOCATION),
    );
  return b.module([
    ...bindInOrder([...NEIGHBOURS, COPIES]),
    linearEntryPoint('main', WORKGROUP_SIZE, NEIGHBOURS.map(copy)),
  ]);
}

function generate(id: string, random: Random): Case {
  // Kinds are dealt in turn, so that a few cases have them all.
  const all = Object.keys(TARGETS);
  const first = Number(id.split('/')[1]) * TARGETS_PER_KERNEL;
  const kinds = times(TARGETS_PER_KERNEL, (i) => all[(first + i) % all.length]!);
  const { module, buffers } = faultyModule(random, kinds);

  const patterned = ({ name }: Sym, size: number): CaseBuffer => ({
    name,
    bytes: outputPattern(random, size),
  });
  const indices = { name: INDICES.name, bytes: bytesOfWords(times(INVOCATIONS, () => drawIndex(random))) };
  const [before, after] = NEIGHBOURS.map((neighbour) => patterned(neighbour, 4 * INVOCATIONS));
  const workgroups = [INVOCATIONS / WORKGROUP_SIZE, 1, 1] as const;
  return {
    id,
    tags: [...tagsOf(module), ...kinds.map((kind) => `out-of-bounds:${kind}`)],
    outOfBounds: true,
    // Runners allocate in this order, which tends to put the neighbours on either side of the targets.
    buffers: [
      before!,
      ...buffers.map((buffer) => patterned(buffer, roundUp(256, sizeOf(b.valueType(b.name(buffer)))))),
      after!,
      patterned(COPIES, 4 * INVOCATIONS * NEIGHBOURS.length),
      indices,
      patterned(SINK, 4 * INVOCATIONS),
    ],
    dispatches: [module, witnessModule()].map((each) => ({ kernel: sourceOf(each), workgroups })),
  };
}

export const robustness = singleCaseSuite({
  name: 'robustness',
  description: 'Out-of-bounds accesses leave the allocations that are not bound unchanged',
  ids: numberedIds('robustness', { smoke: 1, gate: 22, full: 200 }),
  generate,
});

/** A kernel whose invocations pass values round through barriers, shared memory and atomics, with no race. */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Case } from '../../harness/kernel/case.ts';
import type { Statement } from '../../harness/kernel/ir.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { times } from '../../harness/kernel/times.ts';
import { array, u32 } from '../../harness/kernel/types.ts';
import { chance, pick, shuffled } from '../draws.ts';
import { outputPattern } from '../inputs.ts';
import { namesFor } from '../programs/names.ts';
import { bindInOrder, bufferVariable, sourceOf } from '../resources.ts';
import { ATOMICS, COMMUTATIVE, contend, inspect } from './atomics.ts';
import { broadcast, type Context, collect, initialise, publish, VALUE } from './exchanges.ts';
import {
  drawAtomic,
  drawElement,
  Hazards,
  type Memory,
  type Space,
  storageMemory,
  workgroupMemory,
} from './memories.ts';
import { drawShape, entryPointFor, GROUP, globalIndex, type Shape } from './shape.ts';
import { atomicStep, steps } from './steps.ts';

const INPUT = bufferVariable('inp', array(u32), 'read');
const OUTPUT = bufferVariable('outp', array(u32), 'read_write');

/** What a kernel must use whatever the draw: every atomic builtin in one address space, or every barrier. */
export type Theme = Space | 'barriers';

function drawMemories(random: Random, shape: Shape, theme?: Theme): Pick<Context, 'plain' | 'atomics'> {
  const { lanes } = shape;
  const make = (space: Space, name: string, slots: number, isAtomic: boolean): Memory => {
    const element = isAtomic ? drawAtomic(random) : drawElement(random, space, slots, `${name}_slot`);
    return space === 'storage'
      ? storageMemory(random, name, element, slots, shape)
      : workgroupMemory(random, name, element, slots);
  };
  const wanted = (share: number, by: Theme): boolean => chance(random, share) || theme === by;
  return {
    plain: [
      ...times(random.nextInt(1, 2), (i) => make('workgroup', `tile${i}`, lanes, false)),
      ...(wanted(0.4, 'barriers') ? [make('workgroup', 'cell', 1, false)] : []),
      ...(wanted(0.4, 'barriers') ? [make('storage', 'scratch', lanes, false)] : []),
    ],
    atomics: [
      ...(wanted(0.45, 'workgroup') ? [make('workgroup', 'bins', lanes, true)] : []),
      ...(wanted(0.35, 'storage') ? [make('storage', 'counters', lanes, true)] : []),
    ],
  };
}

function themeSteps(context: Context, theme: Theme): Statement[] {
  if (theme !== 'barriers') {
    const memory = context.atomics.find(({ space }) => space === theme)!;
    return shuffled(context.random, ATOMICS).flatMap((name) => atomicStep(context, memory, name));
  }
  return context.plain.flatMap((memory) => [
    ...publish(context, memory),
    ...(memory.slots === 1 ? broadcast : collect)(context, memory),
  ]);
}

export function generateCommunication(id: string, random: Random, theme?: Theme): Case {
  const shape = drawShape(random, theme === undefined);
  const memories = drawMemories(random, shape, theme);
  const uniforms = [b.name(GROUP), b.index(b.name(INPUT), b.name(GROUP))];
  const names = namesFor(random, false, false);
  const context: Context = {
    random,
    shape,
    ...memories,
    hazards: new Hazards(),
    names,
    functions: [],
    uniforms,
    nesting: 0,
  };
  const shared = [...context.plain, ...context.atomics];
  const local = shared.filter(({ space }) => space === 'workgroup');
  // Only some kernels count on it, or a backend that does not clear workgroup memory could show nothing else.
  const startsAtZero = theme ? theme === 'barriers' : chance(random, 0.3);
  const look = (memory: Memory): Statement[] =>
    (memory.element.kind === 'atomic' ? inspect : collect)(context, memory);
  // Nothing orders one workgroup against another, so these take a single commutative operation and are never read.
  const totals = chance(random, 0.5)
    ? [storageMemory(random, 'totals', drawAtomic(random), 5, shape, true)]
    : [];

  const entryPoint = entryPointFor(random, shape, () => [
    b.declare(b.variable('v', u32), b.index(b.name(INPUT), globalIndex(shape))),
    ...local.flatMap((memory) => (startsAtZero ? look(memory) : initialise(context.hazards, memory, VALUE))),
    ...(theme ? themeSteps(context, theme) : []),
    ...steps(context, theme ? 2 : random.nextInt(3, 6)),
    ...shared.flatMap(look),
    ...totals.flatMap((memory) => contend(context, memory, pick(random, COMMUTATIVE))),
    b.assign(b.index(b.name(OUTPUT), globalIndex(shape)), VALUE, 'add'),
  ]);

  const all = [...shared, ...totals];
  const buffers = all.filter(({ space }) => space === 'storage');
  const module = b.module([
    ...all.flatMap(({ declarations }) => declarations),
    ...bindInOrder([INPUT, OUTPUT, ...buffers.map(({ symbol }) => symbol)]),
    ...local.map(({ symbol }) => b.declare(symbol)),
    ...context.functions,
    ...entryPoint,
  ]);
  const dispatch = { kernel: sourceOf(module), workgroups: shape.grid };
  return {
    id,
    tags: [...tagsOf(module), ...(startsAtZero ? ['feature:zero-initialisation'] : [])],
    buffers: [
      ...[INPUT, OUTPUT].map(({ name }) => ({
        name,
        bytes: outputPattern(random, 4 * shape.lanes * shape.groups),
      })),
      ...buffers.map(({ contents }) => contents!),
    ],
    // The first dispatch dirties workgroup memory for the second.
    dispatches: startsAtZero ? [dispatch, dispatch] : [dispatch],
  };
}

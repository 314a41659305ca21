/** Chooses the values of a form's operands. */
import type { Random } from 'fast-check';
import { times } from '../../harness/kernel/times.ts';
import { isFloat, type ScalarName, scalarOf, type Type } from '../../harness/kernel/types.ts';
import {
  buildValue,
  I32_MAX,
  I32_MIN,
  type ScalarValue,
  U32_MAX,
  type Value,
  zeroValue,
} from '../../harness/kernel/values.ts';
import { pick, shuffled } from '../draws.ts';
import { EDGES, edgyScalar, ordinaryScalar } from '../inputs.ts';
import { crossed } from '../rows/crossing.ts';
import { type Accepts, boundedDomain, componentDomain, constantDomain, type Domain } from './domain.ts';
import type { Form } from './form.ts';

/** One scalar for each operand: what a component-wise operation combines. */
type Lane = readonly ScalarValue[];
type Operands = readonly Value[];
type Draw = (random: Random, scalar: ScalarName) => ScalarValue;

const F32_MAX = (2 - 2 ** -23) * 2 ** 127;

/** What every constant evaluator is given, as far as the operation allows: zero, a sign, a tie, the ends. */
const EXTREMES: Readonly<Record<ScalarName, readonly ScalarValue[]>> = {
  bool: [false, true, false, true],
  i32: [0, -1, I32_MIN, I32_MAX],
  u32: [0, 1, 2 ** 31, U32_MAX],
  f32: [0, -1, 2.5, F32_MAX],
  f16: [0, -1, 2.5, 65504],
  'abstract-int': [0n, -1n, -(2n ** 63n), 2n ** 63n - 1n],
  'abstract-float': [0, -1, 2.5, F32_MAX],
};

/** Small positive values, with floats just above `floor`. Every operation takes those above 0 or 1. */
const tameAbove =
  (floor: number): Draw =>
  (random, scalar) => {
    if (scalar === 'bool') return random.nextBoolean();
    if (scalar === 'abstract-int') return BigInt(random.nextInt(1, 12));
    return scalar === 'i32' || scalar === 'u32' ? random.nextInt(1, 12) : floor + random.nextInt(4, 60) / 64;
  };

/** Constants that an optimiser has a rule for, as in `x * 0`, `x % -1` or `pow(x, 0.5)`. */
const identityScalar: Draw = (random, scalar) => pick(random, EDGES[scalar].slice(0, 10));

/** What to fall back on, in order, when an operation refuses a value. */
const FALLBACKS: readonly Draw[] = [
  ...Array<Draw>(3).fill(edgyScalar),
  ...Array<Draw>(3).fill(ordinaryScalar),
  ...times(60, (i) => tameAbove(i % 2)),
];

function firstAccepted<T>(make: (draw: Draw) => T, accepts: (made: T) => boolean): T | undefined {
  for (const draw of FALLBACKS) {
    const made = make(draw);
    if (accepts(made)) return made;
  }
  return undefined;
}

const scalarNames = (form: Form): ScalarName[] => form.parameters.map((type) => scalarOf(type)!.name);

function widthOf(type: Type): number {
  if (type.kind === 'matrix') return type.columns * type.rows;
  return type.kind === 'vector' ? type.width : 1;
}

/** Draws the operands of one form, all of which lie in a domain. */
class Sampler {
  readonly scalars: readonly ScalarName[];
  readonly acceptsLane: Accepts;
  readonly accepts: Accepts;

  constructor(
    private readonly random: Random,
    private readonly form: Form,
    domain: Domain,
  ) {
    const { application } = form;
    this.scalars = scalarNames(form);
    this.accepts = application ? domain(application) : () => true;
    this.acceptsLane = application ? componentDomain(domain, application) : () => true;
  }

  /** A lane with `value` at `position`, or, if there is none, any lane. */
  lane(position = -1, value?: ScalarValue): Lane {
    const make = (draw: Draw): Lane =>
      this.scalars.map((scalar, i) => (i === position ? value! : draw(this.random, scalar)));
    return firstAccepted(make, this.acceptsLane) ?? (position < 0 ? make(tameAbove(0)) : this.lane());
  }

  /** Operands whose components are those of `laneAt(0)`, `laneAt(1)` and so on, or others if need be. */
  operands(laneAt: (component: number) => Lane): Operands {
    const { parameters, indexLimit, name, signature } = this.form;
    const wanted = parameters.map((type, position) => {
      let component = 0;
      return buildValue(type, () => laneAt(component++)[position]!);
    });
    if (indexLimit) return wanted.with(-1, this.random.nextInt(0, indexLimit - 1));
    if (this.accepts(wanted)) return wanted;
    const others = firstAccepted(
      (draw) => parameters.map((type) => buildValue(type, (scalar) => draw(this.random, scalar))),
      this.accepts,
    );
    if (!others) throw new Error(`found no operands for ${name}/${signature}`);
    return others;
  }
}

/** Every pair of integer edges fits in the larger count. Floats are sampled densely by `accuracy`. */
export function storageRows({ parameters, application }: Form): number {
  return application && parameters.length > 1 && !parameters.some(isFloat) ? 256 : 64;
}

/** Far apart and coprime to any row count, so that each component meets every lane, beside other neighbours. */
const COMPONENT_STRIDE = 37;

/** A set of operands for each row: edges crossed with edges, and then random values. */
export function runtimeOperands(random: Random, form: Form, rows: number): Operands[] {
  const sampler = new Sampler(random, form, boundedDomain);
  const edges = sampler.scalars.map((scalar) => EDGES[scalar]);
  const room = Math.floor(rows * 0.7);
  const all = crossed(edges, Math.max(room, 100));
  const some = all.length > room ? shuffled(random, all).slice(0, room) : all;
  const lanes: Lane[] = some.filter(sampler.acceptsLane);
  while (lanes.length < rows) lanes.push(sampler.lane());
  return lanes.map((_, row) => sampler.operands((i) => lanes[(row + i * COMPONENT_STRIDE) % rows]!));
}

/** How many sets `constantOperands` gives: enough for six lanes, and one more for a splat or zero value. */
export function constantSets({ parameters }: Form): number {
  if (parameters.length === 0) return 1;
  const width = Math.max(...parameters.map(widthOf));
  return width === 1 ? 6 : Math.ceil(6 / width) + 1;
}

/** Sets of operands for a const-expression or override-expression, with `EXTREMES` among them. */
export function constantOperands(random: Random, form: Form): Operands[] {
  if (form.parameters.length === 0) return [[]];
  const sampler = new Sampler(random, form, constantDomain);
  let drawn = 0;
  const nextLane = (): Lane => {
    const position = random.nextInt(0, sampler.scalars.length - 1);
    const extreme = EXTREMES[sampler.scalars[position]!][drawn++];
    return extreme === undefined ? sampler.lane() : sampler.lane(position, extreme);
  };
  const count = constantSets(form);
  return times(count, (set) => {
    const lanes: Lane[] = [];
    if (set < count - 1) return sampler.operands((i) => (lanes[i] ??= nextLane()));
    const splats = sampler.operands(() => (lanes[0] ??= sampler.lane()));
    const position = random.nextInt(0, splats.length - 1);
    const zeroed = splats.with(position, zeroValue(form.parameters[position]!));
    return random.nextBoolean() && sampler.accepts(zeroed) ? zeroed : splats;
  });
}

/** A valid set of constant operands, in which the one at `position` is made of a special value if it can be. */
export function operandsAround(random: Random, form: Form, position: number): Operands {
  const sampler = new Sampler(random, form, constantDomain);
  const lanes: Lane[] = [];
  const splat = random.nextBoolean();
  const nextLane = (): Lane => sampler.lane(position, identityScalar(random, sampler.scalars[position]!));
  return sampler.operands((i) => (lanes[splat ? 0 : i] ??= nextLane()));
}

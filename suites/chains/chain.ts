/** Turns steps into an expression over fresh inputs and special constants. */
import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Expression, Statement, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { sameType, scalarOf, type Type } from '../../harness/kernel/types.ts';
import { buildValue, type Value } from '../../harness/kernel/values.ts';
import { chance, pick } from '../draws.ts';
import { EDGES, edgyValue } from '../inputs.ts';
import { crossed } from '../rows/crossing.ts';
import type { Column, RowTest } from '../rows/row-test.ts';
import { COMPARE, linksOf } from './links.ts';
import type { Partner, Step } from './shapes.ts';
import { specialNumber, type Variant, variantsOf } from './variants.ts';

const EDGE_ROWS = 25;

/** A lone operation gets more, since what replaces a division by a constant may be wrong for few inputs. */
export const rowsFor = (steps: readonly Step[]): number => (steps.length === 1 ? 256 : 64);

interface Chain {
  readonly random: Random;
  readonly type: Type;
  readonly inputs: Map<string, Sym>;
  /** Earlier values that have a name, and so can be used again. */
  readonly named: Expression[];
  readonly variant: Variant;
  /** The variant's constants that are still to be used. */
  readonly planned: number[];
}

/** An operand, with its value if it is a constant. */
interface Operand {
  readonly expression: Expression;
  readonly value?: Value;
}

function input({ inputs, type }: Chain, name: string): Expression {
  if (!inputs.has(name)) inputs.set(name, { kind: 'let', name, type });
  return b.name(inputs.get(name)!);
}

/** Shift counts and bit positions are unsigned, and may be scalars beside a vector. */
function adapt(value: Expression, type: Type): Operand {
  const shaped = value.type.kind === type.kind ? value : b.swizzle(value, 0);
  return { expression: sameType(shaped.type, type) ? shaped : b.convert(type, shaped) };
}

function drawOperand(chain: Chain, partner: Partner | 'z', type: Type): Operand {
  const { random, named } = chain;
  if (partner !== 'k') {
    const earlier = partner === 'x' && named.length > 0 && random.nextBoolean();
    return adapt(earlier ? pick(random, named) : input(chain, partner), type);
  }
  const value = buildValue(type, (scalar) => {
    const number = chain.planned.shift() ?? specialNumber(random);
    return scalar === 'i32' ? number | 0 : number >>> 0;
  });
  return { expression: b.literal(type, value), value };
}

function applyStep(chain: Chain, value: Expression, { link, partner = 'y', through }: Step): Expression {
  const { random, type, variant } = chain;
  const choices = linksOf(type).get(link)!;
  const { operation, overload } =
    link === COMPARE && variant.comparison !== undefined
      ? choices[variant.comparison]!
      : pick(random, choices);
  const { parameters } = overload;
  const position = parameters.length > 1 && variant.swaps && chance(random, 0.3) ? 1 : 0;
  const partners = parameters.map((_, i) => (i < 2 ? partner : pick(random, ['z', 'k'] as const)));
  if (through)
    return b.operation(
      operation.name,
      value,
      applyStep(chain, input(chain, 'x'), { link: through, partner }),
    );
  let operands: Operand[];
  do {
    operands = parameters.map((parameter, i) =>
      i === position ? adapt(value, parameter) : drawOperand(chain, partners[i]!, parameter),
    );
  } while (
    operation.check?.(
      operands.map((operand) => operand.value),
      overload,
    )
  );
  const args = operands.map((operand) => operand.expression);
  const result = b.operation(operation.name, ...args);
  if (link !== COMPARE) return result;
  if (chance(random, 0.25)) return b.convert(type, result);
  // Choosing between the values compared is how `min`, `max` and `abs` are written by hand.
  const other = random.nextBoolean() ? args[1 - position]! : input(chain, 'z');
  return b.operation('select', other, value, result);
}

/** The first rows cross the edges of the first two inputs. */
function drawColumns(random: Random, type: Type, inputs: ReadonlyMap<string, Sym>, rows: number): Column[] {
  const edges = EDGES[scalarOf(type)!.name];
  const pairs = crossed(inputs.size > 1 ? [edges, edges] : [edges], EDGE_ROWS);
  return [...inputs.values()].map((symbol, column) => ({
    symbol,
    values: times(rows, (row) => {
      const edge = pairs[row]?.[column];
      return edge === undefined ? edgyValue(random, type) : buildValue(type, () => edge);
    }),
  }));
}

export interface Recipe {
  readonly type: Type;
  readonly steps: readonly Step[];
  /** A step whose partner is `x` may take the result of an earlier step in its place. */
  readonly shares: boolean;
  readonly divergent: boolean;
}

function follow(chain: Chain, { steps, shares }: Recipe, body: Statement[]): Expression {
  let value = input(chain, 'x');
  for (const [i, step] of steps.entries()) {
    const before = value;
    value = applyStep(chain, value, step);
    if (shares && i > 0) chain.named.push(before);
    if (shares && i < steps.length - 1) {
      const declaration = b.bind(`t${i}`, value);
      body.push(declaration);
      value = b.name(declaration.symbol);
    }
  }
  return value;
}

export function chainTest(id: string, random: Random, recipe: Recipe): RowTest {
  const { type, steps, divergent } = recipe;
  const rows = rowsFor(steps);
  const inputs = new Map<string, Sym>();
  const body: Statement[] = [];
  const results = variantsOf(steps).map((variant) => {
    const planned = variant.constants?.(random) ?? [];
    return follow({ random, type, inputs, named: [], variant, planned }, recipe, body);
  });
  return {
    id,
    rows,
    space: 'storage',
    divergent,
    inputs: drawColumns(random, type, inputs, rows),
    globals: [],
    body,
    results,
  };
}

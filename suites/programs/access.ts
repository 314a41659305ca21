/** Variables and their parts, as operands and as places to write to. */
import * as b from '../../harness/kernel/build.ts';
import type { Expression } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { countOf, i32, sameType, type Type, u32 } from '../../harness/kernel/types.ts';
import { chance, pick } from '../draws.ts';
import { integerCall } from './calls.ts';
import { choose, pickWeighted } from './choices.ts';
import { noteUse, type Site, typeOf, type Variable } from './context.ts';
import { expression } from './expressions.ts';
import { holds, partTypes } from './palette.ts';
import { partAt } from './words.ts';

/** An integer from 0 to `count - 1`, of the given type. */
export function below(site: Site, count: number, depth: number, type: Type = u32): Expression {
  const isPowerOfTwo = (count & (count - 1)) === 0;
  const apply = (name: string, of: Type, ...numbers: number[]): Expression =>
    b.operation(name, expression(site, of, depth), ...numbers.map((number) => b.literal(of, number)));
  const typed = (value: Expression): Expression => (sameType(type, u32) ? value : b.convert(type, value));
  return choose(site.random, [
    [isPowerOfTwo && 6, () => apply('and', type, count - 1)],
    [4, () => typed(apply('remainder', u32, count))],
    [
      count <= 4 && 1,
      () => (sameType(type, u32) ? apply('min', u32, count - 1) : apply('clamp', i32, 0, count - 1)),
    ],
  ]);
}

function dynamicIndex(site: Site, count: number, depth: number): Expression {
  const called = site.effects && site.focus && chance(site.random, 0.6) && integerCall(site, u32, 0);
  if (called) return b.operation('remainder', called, b.uint(count));
  const counters = site.scope.visible.filter((variable) => (variable.below ?? Infinity) <= count);
  const useCounter = site.stage === 'varying' && counters.length > 0 && chance(site.random, 0.6);
  if (useCounter) return pick(site.random, counters).expression;
  return below(site, count, depth, pick(site.random, [u32, u32, i32]));
}

/** `p.x` for `(*p).x`, in some of the programs that have pointers. */
function abbreviated({ random, uses }: Site, base: Expression): Expression {
  return base.kind === 'deref' && uses['pointer-lets'] && chance(random, 0.4)
    ? { ...base, implicit: true }
    : base;
}

/** One step into a composite, to a part whose type passes `test`. A negative depth rules out computed indices. */
function stepInto(site: Site, whole: Expression, depth: number, test: (part: Type) => boolean): Expression {
  const { random } = site;
  const type = b.valueType(whole);
  const base = abbreviated(site, whole);
  const count = countOf(type) ?? 0;
  // Computed indices nest, so without depth to spend they must become rare.
  const isDynamic =
    site.uses['dynamic-indices'] && count > 1 && depth >= 0 && chance(random, depth > 0 ? 0.7 : 0.25);
  if (isDynamic && (type.kind !== 'vector' || chance(random, 0.4))) {
    return b.index(base, dynamicIndex(site, count, depth - 1));
  }
  const position = pick(
    random,
    partTypes(type).flatMap((part, i) => (test(part) ? [i] : [])),
  );
  return type.kind === 'vector' && chance(random, 0.2) ? b.index(base, position) : partAt(base, position);
}

/** A part of `base` of a type that it holds, by way of parts that `lead` to that type. */
export function descend(site: Site, base: Expression, type: Type, depth: number, lead = holds): Expression {
  if (sameType(b.valueType(base), type)) return base;
  return descend(
    site,
    stepInto(site, base, depth, (part) => lead(part, type)),
    type,
    depth,
    lead,
  );
}

/** Steps into `base` for as long as `further` asks and there are parts. */
export function wander(
  site: Site,
  base: Expression,
  depth: number,
  further: (type: Type) => boolean,
): Expression {
  const type = b.valueType(base);
  if (type.kind === 'scalar' || !further(type)) return base;
  return wander(
    site,
    stepInto(site, base, depth, () => true),
    depth,
    further,
  );
}

export function swizzled({ random }: Site, base: Expression, width: number): Expression {
  const count = countOf(b.valueType(base))!;
  return b.swizzle(base, ...times(width, () => random.nextInt(0, count - 1)));
}

/** How much a variable is wanted as an operand or a target. */
export function appeal(site: Site, variable: Variable): number {
  if (variable === site.focus) return 12;
  return variable.unread && !variable.gathers ? 4 : 1;
}

/** The value of a variable of the site's stage, or of a part of one. */
export function read(site: Site, type: Type, depth: number): Expression | undefined {
  const variable = pickWeighted(
    site.random,
    site.scope.visible,
    (each) => each.stage === site.stage && holds(typeOf(each), type) && appeal(site, each),
  );
  if (!variable) return undefined;
  noteUse(site, variable);
  if (!site.discarded && sameType(typeOf(variable), type)) variable.unread = false;
  return b.load(descend(site, variable.expression, type, depth));
}

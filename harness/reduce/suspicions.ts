/**
 * Ways of writing a kernel that a compiler may get wrong, each with a rewrite that says the same in another way.
 * The text cannot tell whether one is at fault. A rewrite that cures the failure does, whatever the symptom.
 */
import * as b from '../kernel/build.ts';
import { concretize } from '../kernel/conversion.ts';
import { groupBy } from '../kernel/group-by.ts';
import type { Expression, ExpressionOf, Module } from '../kernel/ir.ts';
import { times } from '../kernel/times.ts';
import { countOf, isAbstract, isInteger, scalarOf, type Type } from '../kernel/types.ts';
import { zeroValue } from '../kernel/values.ts';
import { contains, mapOperands, operandsOf, rewriteModule, visitBlock } from '../kernel/walk.ts';
import { UNZEROED_MEMORY } from '../results/status.ts';
import { expressionsOf, functionsOf, isLoop, statementsOf } from './edit.ts';
import { innerLoopsOf } from './nesting.ts';
import { withGuards, withOpaque } from './opaque.ts';
import { phaseOf } from './phase.ts';
import { withPickers } from './picking.ts';
import { boolArraysOf, SHARED_BOOLS, withWidening } from './widening.ts';
import { withZeroing, workgroupVariablesOf } from './zeroing.ts';

/** The reducer brings zero values in itself, so this one names nothing. Its cure only clears those after it. */
export const ANY_ZERO_VALUE = 'zero value';

/** Starts the traits that every use of an operation has, of which few fail. */
export const RESULT_OF = 'result of';

const ABSTRACT_MATRIX = 'abstract matrix as an operand';
const MATRIX_ARITHMETIC = 'constant matrix arithmetic';
const OVERRIDE_INDEX = 'index in an override-expression';
const INDEXED_TEMPORARY = 'temporary array or matrix indexed at run time';
const NESTED_LOOP = 'nested loop in a workgroup of several';

/** These also change how what lies around them is evaluated, so a wrong value is reduced before they may name it. */
export const BROAD: ReadonlySet<string> = new Set([
  ABSTRACT_MATRIX,
  MATRIX_ARITHMETIC,
  OVERRIDE_INDEX,
  INDEXED_TEMPORARY,
  NESTED_LOOP,
]);

/** An array with more elements is not spelled out. */
const MOST_PARTS = 64;

type Suspicion = readonly [name: string, rewrite: () => Module];
type Operation = ExpressionOf<'operation'>;

interface Scene {
  readonly module: Module;
  /** Each before its operands. */
  readonly expressions: readonly Expression[];
  /** What an expression stands for, behind any `const` names. */
  readonly resolve: (expression: Expression) => Expression;
}

function sceneOf(module: Module): Scene {
  const constants = new Map(
    statementsOf(module).flatMap((each) =>
      each.kind === 'declare' && each.symbol.kind === 'const' ? [[each.symbol, each.init!] as const] : [],
    ),
  );
  const resolve = (expression: Expression): Expression => {
    const behind =
      expression.kind === 'materialize'
        ? expression.operand
        : expression.kind === 'name' && constants.get(expression.symbol);
    return behind ? resolve(behind) : expression;
  };
  return { module, expressions: expressionsOf(module), resolve };
}

function replacing(
  { module }: Scene,
  name: string,
  sites: readonly Expression[],
  by: (rebuilt: Expression) => Expression,
): Suspicion[] {
  const rewrite = (): Module => {
    const targets = new Set(sites);
    return rewriteModule(module, {
      expression: (rebuilt, original) => (targets.has(original) ? by(rebuilt) : rebuilt),
    });
  };
  return sites.length > 0 ? [[name, rewrite]] : [];
}

const isOperation = (each: Expression): each is Operation => each.kind === 'operation';
const isVector = ({ type }: Expression): boolean => type.kind === 'vector';
const isZeroValue = (each: Expression): boolean => each.kind === 'construct' && each.args.length === 0;
const mayHaveEffects = (each: Expression): boolean =>
  each.kind === 'call' || (isOperation(each) && each.args.some(({ type }) => type.kind === 'pointer'));
const zeros = ({ type }: { readonly type: Type }): Expression => b.literal(type, zeroValue(type));

function partsOfVector(each: Expression): readonly Expression[] {
  return each.kind === 'construct' && isVector(each) ? each.args : [];
}

/** `vec3(vec2f(), 1)` or `vec3(vec2(f32()), 1)`, for `vec3(vec2f(0, 0), 1)`. */
function zeroParts(scene: Scene): Suspicion[] {
  const isZero = (part: Expression): boolean => {
    const vector = scene.resolve(part);
    const [only, second] = partsOfVector(vector);
    return isZeroValue(vector) || (!!only && !second && isZero(only));
  };
  const sites = scene.expressions.flatMap(partsOfVector).filter((part) => isVector(part) && isZero(part));
  return replacing(scene, 'zero value as a part of a vector', sites, zeros);
}

function zeroValues(scene: Scene): Suspicion[] {
  return replacing(scene, ANY_ZERO_VALUE, scene.expressions.filter(isZeroValue), zeros);
}

/** `abs(vec3(vec2(1, 2), 3))`, for `abs(vec3(1, 2, 3))`. */
function nestedOperands(scene: Scene): Suspicion[] {
  const isNested = (operand: Expression): boolean => partsOfVector(scene.resolve(operand)).some(isVector);
  const scalarsOf = (part: Expression): readonly Expression[] => {
    // A part may come from a module's `const`, whose names could mean something else here.
    if (part.type.kind !== 'vector')
      return [part.constant === undefined ? part : b.literal(part.type, part.constant)];
    const vector = scene.resolve(part);
    const written = partsOfVector(isZeroValue(vector) ? zeros(vector) : vector).flatMap(scalarsOf);
    return Array.from({ length: part.type.width }, (_, i) => written[i] ?? written[0] ?? b.swizzle(part, i));
  };
  const flatten = (operand: Expression): Expression =>
    isNested(operand) ? { kind: 'construct', type: operand.type, args: scalarsOf(operand) } : operand;
  const sites = scene.expressions
    .filter(isOperation)
    .filter((each) => each.args.some(isNested) && phaseOf(each) !== 'run time');
  return [...groupBy(sites, ({ name }) => `nested vector in a folded ${name}`)].flatMap(([name, own]) =>
    replacing(scene, name, own, (rebuilt) => mapOperands(rebuilt, flatten)),
  );
}

/** `transpose(mat2x2(1.0, 2, 3, 4))`, for the same of a `mat2x2f`. */
function abstractMatrices(scene: Scene): Suspicion[] {
  const sites = scene.expressions
    .filter(isOperation)
    .filter(({ name }) => name !== 'convert')
    .flatMap(({ args }) => args.filter(({ type }) => type.kind === 'matrix' && isAbstract(type)));
  return replacing(scene, ABSTRACT_MATRIX, sites, (each) => b.convert(concretize(each.type), each));
}

/** Constant sums and products of matrices, for their values. */
function matrixArithmetic(scene: Scene): Suspicion[] {
  const sites = scene.expressions
    .filter(isOperation)
    .filter(({ args }) => args.length === 2 && args.some(({ type }) => type.kind === 'matrix'))
    .filter((each) => phaseOf(each) === 'constant');
  return replacing(scene, MATRIX_ARITHMETIC, sites, ({ type, constant }) => b.literal(type, constant!));
}

/** `f(s)`, for `f(S(s.a, s.b))`: a compiler may pass the variable itself in place of a copy. */
function compositeArguments(scene: Scene): Suspicion[] {
  const isWholeVariable = (each: Expression): boolean =>
    each.kind === 'load' &&
    ['struct', 'array', 'matrix'].includes(each.type.kind) &&
    (countOf(each.type) ?? 0) <= MOST_PARTS &&
    !contains(each, mayHaveEffects);
  const byParts = (whole: Expression): Expression => {
    const [{ type }, variable] = [whole, operandsOf(whole)[0]!];
    const parts =
      type.kind === 'struct'
        ? type.members.map(({ name }) => b.member(variable, name))
        : times(countOf(type)!, (i) => b.index(variable, i));
    return b.construct(type, ...parts);
  };
  const sites = scene.expressions.flatMap((each) => (each.kind === 'call' ? each.args : []));
  return replacing(scene, 'composite variable as an argument', sites.filter(isWholeVariable), byParts);
}

/** An index that the pipeline's creation applies, for one applied at run time. */
function overrideIndices({ module }: Scene): Suspicion[] {
  const indices: Expression[] = [];
  const note = (each: Expression): void => {
    if (each.kind === 'index' && phaseOf(each) === 'override') indices.push(each.index);
  };
  for (const { body } of functionsOf(module)) visitBlock(body, { expression: note });
  // A signed index of unknown value must be converted and checked too, which is other code in a compiler.
  const sites = indices.filter((each) => each.constant !== undefined || scalarOf(each.type)!.name === 'u32');
  return sites.length > 0 ? [[OVERRIDE_INDEX, () => withOpaque(module, sites)]] : [];
}

/** `array(x, y)[i]`, for a choice between `x` and `y`: a compiler must find the array a place in memory. */
function indexedTemporaries({ module, expressions }: Scene): Suspicion[] {
  const isTemporary = ({ type }: Expression): boolean =>
    (type.kind === 'array' || type.kind === 'matrix') && countOf(type)! <= MOST_PARTS;
  const sites = expressions.filter(
    (each) => each.kind === 'index' && isTemporary(each.base) && phaseOf(each.index) === 'run time',
  );
  return sites.length > 0 ? [[INDEXED_TEMPORARY, () => withPickers(module, sites)]] : [];
}

/** A compiler that runs invocations in turn may keep them in step through an inner loop that not all of them reach. */
function nestedLoops({ module }: Scene): Suspicion[] {
  const isShared = functionsOf(module).some(({ workgroupSize }) =>
    workgroupSize?.some(({ constant }) => Number(constant) !== 1),
  );
  const sites = isShared ? innerLoopsOf(module) : [];
  return sites.length > 0 ? [[NESTED_LOOP, () => withGuards(module, sites)]] : [];
}

function workgroupMemory({ module }: Scene): Suspicion[] {
  const isUsed = workgroupVariablesOf(module).length > 0;
  return isUsed ? [[UNZEROED_MEMORY, () => withZeroing(module)]] : [];
}

function workgroupBooleans({ module }: Scene): Suspicion[] {
  return boolArraysOf(module).length > 0 ? [[SHARED_BOOLS, () => withWidening(module)]] : [];
}

/**
 * What an optimiser believes of an operation's result misleads each operation that takes it. The innermost comes
 * first. Among loops, calls and barriers, any change may happen to hide a fault, so there a cure proves nothing.
 */
function integerResults({ module, expressions }: Scene): Suspicion[] {
  const isStraight =
    !statementsOf(module).some(isLoop) &&
    !expressions.some((each) => each.kind === 'call' || each.type.kind === 'void') &&
    workgroupVariablesOf(module).length === 0;
  if (!isStraight) return [];
  const sites = expressions
    .filter(isOperation)
    .filter(
      ({ type, args }) =>
        isInteger(type) && args.length > 0 && args.every((arg) => arg.type.kind !== 'pointer'),
    )
    .filter((each) => phaseOf(each) === 'run time')
    .reverse();
  return [...groupBy(sites, ({ name, args }) => `${RESULT_OF} ${scalarOf(args[0]!.type)!.name} ${name}`)].map(
    ([name, own]) => [name, () => withOpaque(module, own)],
  );
}

/** The narrowest first, since a broad rewrite may take a narrow trait away with it. */
const SUSPECTS: readonly ((scene: Scene) => Suspicion[])[] = [
  workgroupMemory,
  workgroupBooleans,
  zeroParts,
  zeroValues,
  nestedOperands,
  abstractMatrices,
  matrixArithmetic,
  overrideIndices,
  compositeArguments,
  integerResults,
  nestedLoops,
  indexedTemporaries,
];

/** The suspicions that a compiled module raises, in the order to try them, each with its rewrite. */
export function suspicionsOf(module: Module): Map<string, () => Module> {
  const scene = sceneOf(module);
  return new Map(SUSPECTS.flatMap((suspect) => suspect(scene)));
}

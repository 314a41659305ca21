/** Pure operations in a program that has an `arithmetic` in place of bounds. They are written out in full. */
import { FORMATS, type Format } from '../../kernel/formats.ts';
import type { Position } from '../../kernel/ir.ts';
import type { Operation } from '../../kernel/operations/index.ts';
import { floatNameOf, type Machine } from '../../kernel/operations/meaning.ts';
import { scalarCount } from '../../kernel/scalar-count.ts';
import { containsType, isFloat, type Type } from '../../kernel/types.ts';
import type { ScalarValue } from '../../kernel/values.ts';
import { type Datum, highOf, type Inexact, isUndetermined, lowOf, NOT_FINITE } from '../datum.ts';
import { type Arithmetic, NOMINAL, TRACING } from '../float/nominal.ts';
import { isArbitrary } from '../held.ts';
import type { Invocation } from '../machine/invocation.ts';
import { originOf, unknown } from '../machine/origin.ts';
import type { Atom } from './emitter.ts';
import type { Argument } from './expressions.ts';
import type { Scope } from './scope.ts';
import { isPacked, type Operand } from './values.ts';

/** What a meaning sees as an operand: an atom, or a literal of its own. */
type Term = Atom | number | boolean;
type Terms = Term | readonly Terms[];

function sourceOf(term: Term | undefined): string {
  return Object.is(term, -0) ? '(-0)' : `(${term})`;
}

/** A machine whose results are atoms: running a meaning on it emits the code for that meaning. */
function scribe({ out, linker }: Scope, format: Format): Machine {
  const machine = linker.linkOnce(`machine ${format.name}`, () => linker.arithmetic!(format));
  const nominal = linker.arithmetic === NOMINAL;
  const invoke = (method: keyof Machine, ...args: string[]): Atom =>
    out.value(`${machine}.${method}(${args})`);
  const rounded = (code: string): Atom =>
    out.value(`${format.name === 'f32' ? 'Math.fround' : linker.link(format.nearest)}(${code})`);
  // A call would box its operands, so the nominal arithmetic makes none.
  const operator =
    (method: keyof Machine, symbol: string) =>
    (x: Term, y: Term): Atom =>
      nominal ? rounded(sourceOf(x) + symbol + sourceOf(y)) : invoke(method, sourceOf(x), sourceOf(y));
  const applied = (fn: unknown, terms: readonly (Term | undefined)[]): string =>
    `${linker.link(fn)}(${terms.map(sourceOf)})`;
  const typed =
    (method: keyof Machine) =>
    (x: Term, ...types: string[]): Atom =>
      invoke(method, sourceOf(x), ...types.map((name) => linker.link(name)));
  const methods: { [Key in keyof Machine]: unknown } = {
    format,
    negate: (x: Term) => (nominal ? out.value(`-${sourceOf(x)}`) : invoke('negate', sourceOf(x))),
    add: operator('add', '+'),
    subtract: operator('subtract', '-'),
    multiply: operator('multiply', '*'),
    divide: operator('divide', '/'),
    sum: (terms: readonly Term[]) =>
      nominal ? terms.reduce(operator('add', '+')) : invoke('sum', `[${terms.map(sourceOf)}]`),
    call: (fn: { real: unknown }, x: Term, y: Term = 0) =>
      nominal ? rounded(applied(fn.real, [x, y])) : invoke('call', linker.link(fn), sourceOf(x), sourceOf(y)),
    compare: (test: unknown, x: Term, y: Term) =>
      nominal
        ? out.value(applied(test, [x, y]))
        : invoke('compare', linker.link(test), sourceOf(x), sourceOf(y)),
    select: (ifFalse: Term, ifTrue: Term, condition: Term) =>
      out.value(`${sourceOf(condition)}?${sourceOf(ifTrue)}:${sourceOf(ifFalse)}`),
    either: (usual: Term, other: Term) =>
      nominal ? usual : invoke('either', sourceOf(usual), sourceOf(other)),
    discrete: (fn: unknown, ...terms: (Term | undefined)[]) => out.value(applied(fn, terms)),
    convert: typed('convert'),
    toBits: typed('toBits'),
    fromBits: typed('fromBits'),
  };
  return methods as Machine;
}

function scalarsIn({ value, type }: Argument): readonly Atom[] {
  return isPacked(type) ? Array.from({ length: scalarCount(type) }, (_, i) => `${value}[${i}]`) : value;
}

/** The default tolerance covers so small a relative error, and a sentinel such as `1e30f` must stay equal to itself. */
const NEGLIGIBLE = 2 ** -16;

/** A perturbed arithmetic may take an inexact constant to err, like a builtin, by half of what WGSL allows. */
function perturbedConstant(arithmetic: Arithmetic, constant: Datum): Datum {
  if (Object.is(constant, -0)) return arithmetic(FORMATS.f32).either(-0, 0) as number;
  if (typeof constant !== 'object' || isUndetermined(constant)) return constant;
  const nominal = constant.nominal as number;
  const [low, high] = [lowOf(constant), highOf(constant)];
  const far = nominal - low > high - nominal ? low : high;
  if (Math.abs(far - nominal) < NEGLIGIBLE * Math.abs(nominal)) return nominal;
  return arithmetic(FORMATS.f32).either(nominal, (nominal + far) / 2) as number;
}

export function plainConstant(arithmetic: Arithmetic, constant: Datum): Datum {
  const value = perturbedConstant(arithmetic, constant);
  if (typeof value === 'number') arithmetic.constants?.add(Math.abs(value));
  return value;
}

/** After an operand that may be anything at all, such as a NaN, so may what the invocation stores. */
function blurring(self: Invocation, operand: Inexact): ScalarValue {
  if (isArbitrary(originOf(operand))) self.blur = originOf(operand);
  return operand.nominal;
}

/** The scalars of an argument, each as a plain value, since what was loaded may still be inexact. */
function termsOf({ out, linker }: Scope, argument: Argument): Atom[] {
  const plain = (atom: Atom): string =>
    linker.arithmetic === NOMINAL ? `${linker.link(blurring)}(s,${atom})` : `(${atom}).nominal`;
  return scalarsIn(argument).map((atom) => out.value(`typeof ${atom}==='object'?${plain(atom)}:${atom}`));
}

function traced(value: ScalarValue, ...operands: Datum[]): Datum {
  const origin = operands.map(originOf).find((each) => each && each.cause !== NOT_FINITE);
  return origin ? unknown(value, origin) : value;
}

function shaped(terms: readonly Atom[], type: Type): Terms {
  if (type.kind !== 'matrix') return type.kind === 'vector' ? terms : terms[0]!;
  return Array.from({ length: type.columns }, (_, i) => terms.slice(i * type.rows, (i + 1) * type.rows));
}

const flat = (terms: Terms): Term[] => (Array.isArray(terms) ? terms.flatMap(flat) : [terms as Term]);

export function compilePlain(
  scope: Scope,
  operation: Operation,
  args: readonly Argument[],
  result: Type,
  at: Position | undefined,
): Operand {
  const { out, linker } = scope;
  const overload = { parameters: args.map(({ type }) => type), result };
  const meaning = operation.meaning!(overload);
  const machine = scribe(scope, FORMATS[floatNameOf(overload) ?? 'f32']);
  const apply = (terms: readonly Terms[]): Terms => {
    const operands = terms as [never, never, never];
    if (meaning.kind === 'discrete') return machine.discrete(meaning.apply, ...operands) as Terms;
    const written = meaning.apply(machine, ...operands);
    if (!meaning.factored || linker.arithmetic === NOMINAL) return written as Terms;
    return machine.either(written as never, meaning.factored(machine, ...operands)) as Terms;
  };
  // Of the two values of a `select`, only the one that it takes is an operand.
  const picks = operation.name === 'select';
  const given = args.map((arg, i) => (picks && i < 2 ? scalarsIn(arg) : termsOf(scope, arg)));
  const terms =
    meaning.kind === 'whole'
      ? apply(given.map((each, i) => shaped(each, args[i]!.type)))
      : Array.from({ length: scalarCount(result) }, (_, i) =>
          apply(given.map((each) => each[i] ?? each[0]!)),
        );
  const value = flat(terms).map((term) => (typeof term === 'string' ? term : out.value(sourceOf(term))));
  const atoms = picks ? termsOf(scope, { value, type: result }) : value;
  if (linker.arithmetic === NOMINAL && containsType(result, isFloat)) {
    const lost = linker.linkOnce(`lost ${at?.line}`, () => ({ cause: NOT_FINITE, line: at?.line }));
    out.line(`if(${atoms.map((atom) => `${atom}-${atom}!==0`).join('||')})s.blur=${lost};`);
  }
  const operandsOf = (i: number): Atom[] =>
    args.map(scalarsIn).flatMap((each) => (meaning.kind === 'whole' ? each : (each[i] ?? each[0]!)));
  const results =
    linker.arithmetic === TRACING
      ? atoms.map((atom, i) => out.value(`${linker.link(traced)}(${atom},${operandsOf(i)})`))
      : atoms;
  return isPacked(result) ? [out.value(`[${results}]`)] : results;
}

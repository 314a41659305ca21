import type { Expression, ExpressionOf } from '../../kernel/ir.ts';
import { scalarCount, scalarsBefore } from '../../kernel/scalar-count.ts';
import { isFloat, type StructType, type Type } from '../../kernel/types.ts';
import { zeroValue } from '../../kernel/values.ts';
import { type Data, type Datum, nominalOf } from '../datum.ts';
import { NOMINAL } from '../float/nominal.ts';
import { elementOfValue } from '../machine/address.ts';
import type { Invocation } from '../machine/invocation.ts';
import { originOf, unknown } from '../machine/origin.ts';
import type { Site } from '../machine/sites.ts';
import { compileEffect } from './builtins.ts';
import type { Atom } from './emitter.ts';
import { compilePure } from './operations.ts';
import { compilePlace, compilePointee, load, pointerTo } from './places.ts';
import { plainConstant } from './plain.ts';
import { type Scope, siteOf } from './scope.ts';
import { compileSelectArguments } from './select.ts';
import { compileSwizzleView } from './swizzle-view.ts';
import { atomCount, isPacked, memberIndex, type Operand, pack, scalarsOf, slice, unpack } from './values.ts';

/** Emits the code that evaluates an expression, in WGSL's order, and gives the atoms that then hold it. */
export function compileExpression(scope: Scope, expression: Expression): Operand {
  const { out, linker } = scope;
  const { type } = expression;
  if (expression.constant !== undefined) return constantOperand(scope, linker.constants.of(expression), type);
  switch (expression.kind) {
    case 'name':
      return scope.values.get(expression.symbol)!;
    case 'load':
      return load(scope, compilePlace(scope, expression.operand), type, siteOf(scope, expression.operand));
    case 'address':
      return pointerTo(scope, compilePointee(scope, expression));
    case 'operation':
      return compileEffect(scope, expression, true) ?? compileOperation(scope, expression);
    case 'logical':
      return [compileLogical(scope, expression)];
    case 'construct':
      return compileConstruct(scope, expression);
    case 'call':
      return compileCall(scope, expression);
    case 'index':
      return compileIndex(scope, expression);
    case 'member': {
      const struct = expression.base.type as StructType;
      const start = scalarsBefore(struct, memberIndex(struct, expression.member));
      return slice(out, compileExpression(scope, expression.base)[0]!, start, type);
    }
    case 'swizzle': {
      const base = compileExpression(scope, expression.base);
      return expression.components.map((component) => base[component]!);
    }
    default:
      throw new Error(`a ${expression.kind} expression has no value at run time`);
  }
}

export interface Argument {
  readonly value: Operand;
  readonly type: Type;
}

export function compileArguments(scope: Scope, args: readonly Expression[]): Argument[] {
  return args.map((arg) => ({ value: compileExpression(scope, arg), type: arg.type }));
}

function compileOperation(scope: Scope, { name, args, type, at }: ExpressionOf<'operation'>): Operand {
  const discards = name === 'select' && scope.linker.arithmetic === NOMINAL;
  return compilePure(
    scope,
    name,
    (discards ? compileSelectArguments : compileArguments)(scope, args),
    type,
    at,
  );
}

export function zeroOperand(scope: Scope, type: Type): Operand {
  return constantOperand(scope, zeroValue(type), type);
}

function constantOperand({ linker }: Scope, value: Data, type: Type): Operand {
  const { arithmetic } = linker;
  const scalars = scalarsOf(value).map((scalar) =>
    arithmetic && isFloat(type) ? plainConstant(arithmetic, scalar) : scalar,
  );
  if (isPacked(type)) return [linker.link(scalars)];
  return scalars.map((scalar) => {
    if (typeof scalar === 'object') return linker.link(scalar);
    return Object.is(scalar, -0) ? '-0' : String(scalar);
  });
}

/** `&&` and `||`, of which `decisive` is the value that settles the result. A skipped `right` has it. */
function logical(self: Invocation, decisive: boolean, left: Datum, right: Datum, site: Site): Datum {
  if (typeof left !== 'object') return right;
  if (typeof right !== 'object' && nominalOf(right) === decisive) return decisive;
  const nominal = nominalOf(left) === decisive ? decisive : nominalOf(right);
  return unknown(nominal, originOf(left) ?? self.sites.origin('branch', site));
}

function compileLogical(scope: Scope, expression: ExpressionOf<'logical'>): Atom {
  const { out, linker } = scope;
  const decisive = expression.operator === '||';
  const site = siteOf(scope, expression);
  const [left] = compileExpression(scope, expression.left) as [Atom];
  const right = out.value(String(decisive));
  out.block((end) => {
    out.jumpIf(left, decisive, end, site);
    out.line(`${right}=${compileExpression(scope, expression.right)};`);
  });
  return out.value(`${linker.link(logical)}(s,${decisive},${left},${right},${site})`);
}

function compileConstruct(scope: Scope, { args, type }: ExpressionOf<'construct'>): Operand {
  if (args.length === 0) return zeroOperand(scope, type);
  const parts = compileArguments(scope, args);
  if (isPacked(type)) {
    scope.out.charge(scalarCount(type) >> 2);
    return [scope.out.value(`[${parts.map((part) => `${isPacked(part.type) ? '...' : ''}${part.value}`)}]`)];
  }
  const atoms = parts.flatMap((part) => part.value);
  return atoms.length === 1 ? new Array<Atom>(atomCount(type)).fill(atoms[0]!) : atoms;
}

/** A function takes its arguments' atoms, and returns a scalar or an array of scalars. */
function compileCall(scope: Scope, { callee, args, type }: ExpressionOf<'call'>): Operand {
  const { out } = scope;
  const { name, yields, stores, names } = scope.linker.functions.get(callee)!;
  const atoms = compileArguments(scope, args).flatMap((arg) => arg.value);
  out.yields ||= yields;
  out.calleeNames = Math.max(out.calleeNames, names);
  if (stores) out.stores++;
  if (yields) atoms.push(out.route);
  const result = out.value(`${yields ? 'yield*' : ''}${name}(${['s', out.depth, ...atoms]})`);
  return type.kind === 'vector' ? unpack(out, result, type) : [result];
}

function compileIndex(scope: Scope, expression: ExpressionOf<'index'>): Operand {
  const { out, linker } = scope;
  const { base, index, type } = expression;
  const [value, at] = compileSwizzleView(scope, expression) ?? [compileExpression(scope, base)];
  const size = scalarCount(type);
  const fixed = linker.constants.indexInto(base.type, index);
  if (fixed !== undefined)
    return isPacked(base.type) ? slice(out, value[0]!, fixed * size, type) : [value[fixed]!];
  const args = [
    pack(value, base.type),
    at ?? compileExpression(scope, index),
    size,
    siteOf(scope, expression),
  ];
  return unpack(out, out.value(`${linker.link(elementOfValue)}(s,${args})`), type);
}

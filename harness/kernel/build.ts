/**
 * Builders of typed IR, for generators and the shrinker. They add the `load` and `materialize` nodes that
 * WGSL leaves implicit, and throw on a type error. Import them as a namespace: `b.operation('add', x, y)`.
 */
import { concretize } from './conversion.ts';
import type {
  Block,
  Declaration,
  Expression,
  FunctionDeclaration,
  Module,
  Statement,
  StatementOf,
  Sym,
} from './ir.ts';
import { operationNamed, resolveOverload } from './operations/index.ts';
import {
  type Access,
  type AddressSpace,
  abstractInt,
  bool,
  elementOf,
  innerTypesOf,
  isAbstract,
  nothing,
  reference,
  type ScalarType,
  sameType,
  scalarOf,
  type Type,
  typeName,
  u32,
  vector,
  type Width,
  withScalar,
} from './types.ts';
import type { Value } from './values.ts';
import { visitDeclaration } from './walk.ts';

/** A literal, or for a composite type nested constructors of literals. */
export function literal(type: Type, value: Value): Expression {
  if (typeof value !== 'object') {
    return { kind: 'literal', type, value: sameType(type, abstractInt) ? BigInt(value) : value };
  }
  const partType = (i: number): Type => (type.kind === 'struct' ? type.members[i]!.type : elementOf(type)!);
  return { kind: 'construct', type, args: value.map((part, i) => literal(partType(i), part)) };
}

export function uint(value: number): Expression {
  return literal(u32, value);
}

/** For a `var`, a reference. */
export function name(symbol: Sym): Expression {
  return { kind: 'name', type: symbol.type, symbol };
}

/** The load rule: the value behind a reference. Anything else is returned as it is. */
export function load(operand: Expression): Expression {
  return operand.type.kind === 'reference' ? { kind: 'load', type: operand.type.store, operand } : operand;
}

/** Loads and materialises an expression, as WGSL does where a value of `type` is wanted. */
export function coerce(expression: Expression, type: Type): Expression {
  const operand = load(expression);
  if (sameType(operand.type, type)) return operand;
  if (!isAbstract(operand.type)) throw new Error(`${typeName(operand.type)} is not ${typeName(type)}`);
  return { kind: 'materialize', type, operand };
}

function concrete(expression: Expression): Expression {
  return coerce(expression, concretize(load(expression).type));
}

function apply(operationName: string, operands: readonly Expression[], result?: Type): Expression {
  const types = operands.map((operand) => load(operand).type);
  const row = operationNamed(operationName);
  const overload = row && resolveOverload(row, types, result);
  if (!overload)
    throw new Error(`no overload ${operationName}(${types.map((type) => typeName(type)).join(', ')})`);
  const args = operands.map((operand, i) => coerce(operand, overload.parameters[i]!));
  return { kind: 'operation', type: overload.result, name: operationName, args };
}

/** An operator or builtin, by its name in the operation table. */
export function operation(operationName: string, ...operands: readonly Expression[]): Expression {
  return apply(operationName, operands);
}

export function convert(type: Type, operand: Expression): Expression {
  return apply('convert', [operand], type);
}

export function bitcast(type: Type, operand: Expression): Expression {
  return apply('bitcast', [operand], type);
}

export function logical(operator: '&&' | '||', left: Expression, right: Expression): Expression {
  return { kind: 'logical', type: bool, operator, left: coerce(left, bool), right: coerce(right, bool) };
}

/** No parts gives the zero value, and one scalar a splat. */
export function construct(type: Type, ...parts: readonly Expression[]): Expression {
  const args = parts.map(load).map((part, i) => {
    if (type.kind === 'struct') return coerce(part, type.members[i]!.type);
    return coerce(part, type.kind === 'array' ? type.element : withScalar(part.type, scalarOf(type)!));
  });
  return { kind: 'construct', type, args };
}

export function call(
  callee: Pick<FunctionDeclaration, 'name' | 'parameters' | 'result'>,
  ...operands: readonly Expression[]
): Expression {
  const args = operands.map((operand, i) => coerce(operand, callee.parameters[i]!.symbol.type));
  return { kind: 'call', type: callee.result, callee: callee.name, args };
}

/** The type of the value, or of the value behind a reference. */
export function valueType(expression: Expression): Type {
  return expression.type.kind === 'reference' ? expression.type.store : expression.type;
}

/** A part of a reference is a reference. */
function partOf(base: Expression, part: Type | undefined): Type {
  if (!part) throw new Error(`${typeName(base.type)} has no such part`);
  return base.type.kind === 'reference' ? { ...base.type, store: part } : part;
}

export function index(base: Expression, at: Expression | number): Expression {
  const position = typeof at === 'number' ? literal(abstractInt, at) : load(at);
  return { kind: 'index', type: partOf(base, elementOf(valueType(base))), base, index: position };
}

export function member(base: Expression, memberName: string): Expression {
  const type = valueType(base);
  const found = type.kind === 'struct' ? type.members.find((each) => each.name === memberName) : undefined;
  return { kind: 'member', type: partOf(base, found?.type), base, member: memberName };
}

export function swizzle(base: Expression, ...components: readonly number[]): Expression {
  const element = elementOf(valueType(base)) as ScalarType;
  if (components.length === 1) return { kind: 'swizzle', type: partOf(base, element), base, components };
  return { kind: 'swizzle', type: vector(components.length as Width, element), base: load(base), components };
}

export function address(operand: Expression): Expression {
  if (operand.type.kind !== 'reference') throw new Error(`${typeName(operand.type)} has no address`);
  return { kind: 'address', type: { ...operand.type, kind: 'pointer' }, operand };
}

export function deref(operand: Expression, implicit = false): Expression {
  if (operand.type.kind !== 'pointer') throw new Error(`${typeName(operand.type)} is not a pointer`);
  return { kind: 'deref', type: { ...operand.type, kind: 'reference' }, operand, implicit };
}

export function variable(
  symbolName: string,
  store: Type,
  space: AddressSpace = 'function',
  access?: Access,
): Sym {
  return { kind: 'var', name: symbolName, type: reference(space, store, access) };
}

/** Declares any symbol. Spread the result to add `annotated`, `group`, `binding` or `id`. */
export function declare(symbol: Sym, init?: Expression): StatementOf<'declare'> {
  return { kind: 'declare', symbol, init: init && coerce(init, valueType(name(symbol))) };
}

/** `let name = value`; its symbol is in the result. */
export function bind(symbolName: string, value: Expression): StatementOf<'declare'> {
  const init = concrete(value);
  return declare({ kind: 'let', name: symbolName, type: init.type }, init);
}

/** With the name of a binary operator, a compound assignment. */
export function assign(target: Expression, value: Expression, operationName?: string): Statement {
  if (!operationName) return { kind: 'assign', target, value: coerce(value, valueType(target)) };
  const combined = operation(operationName, target, value) as Extract<Expression, { kind: 'operation' }>;
  return { kind: 'assign', target, value: combined.args[1]!, operation: operationName };
}

/** `builtins` maps each parameter to the built-in value that it receives. */
export function entryPoint(
  functionName: string,
  workgroupSize: readonly (number | Expression)[],
  builtins: readonly (readonly [symbol: Sym, builtin: string])[],
  body: Block,
): FunctionDeclaration {
  return {
    kind: 'function',
    name: functionName,
    parameters: builtins.map(([symbol, builtin]) => ({ symbol, builtin })),
    result: nothing,
    body,
    workgroupSize: workgroupSize.map((size) =>
      typeof size === 'number' ? literal(abstractInt, size) : size,
    ),
  };
}

/** A module that enables the extensions that its declarations use. */
export function module(declarations: readonly Declaration[]): Module {
  const enables = new Set<string>();
  const noted = new Set<Type>();
  const note = (type: Type): void => {
    if (noted.has(type)) return;
    noted.add(type);
    if (type.kind === 'scalar' && type.name === 'f16') enables.add('f16');
    for (const inner of innerTypesOf(type)) note(inner);
  };
  for (const declaration of declarations) {
    if ('type' in declaration) note(declaration.type);
    if (declaration.kind === 'function') {
      note(declaration.result);
      for (const { symbol, builtin } of declaration.parameters) {
        note(symbol.type);
        if (builtin?.includes('subgroup')) enables.add('subgroups');
      }
    }
    visitDeclaration(declaration, {
      statement: (statement) => statement.kind === 'declare' && note(statement.symbol.type),
      expression: (expression) => {
        note(expression.type);
        const needed = expression.kind === 'operation' && operationNamed(expression.name)?.enable;
        if (needed) enables.add(needed);
      },
    });
  }
  return { enables: [...enables].sort(), requires: [], diagnostics: [], declarations };
}

/** Pipeline creation: gives overrides their values, and evaluates what depends on them. */
import { f16round } from '@petamoriken/float16';
import type { Block, Declaration, Expression, Statement, StatementOf, Sym } from '../kernel/ir.ts';
import type { ScalarName, ScalarType, Type } from '../kernel/types.ts';
import { I32_MAX, I32_MIN, U32_MAX, type Value } from '../kernel/values.ts';
import { mapOperands, mapStatement } from '../kernel/walk.ts';
import { checkTypeLimits } from './check/traits.ts';
import { positiveCount } from './check/types.ts';
import { checkCompoundOperand, fold, isOverrideExpression, shortCircuits } from './fold.ts';
import { refuse } from './refusal.ts';

type Override = StatementOf<'declare'>;

const wholeBetween = (least: number, most: number) => (value: number) => {
  const whole = Math.trunc(value) + 0;
  return whole >= least && whole <= most ? whole : Number.NaN;
};

/** WebGPU, "to WGSL type". A value that does not fit gives one that is not finite. */
const FROM_HOST: Partial<Record<ScalarName, (value: number) => number | boolean>> = {
  bool: (value) => value !== 0,
  i32: wholeBetween(I32_MIN, I32_MAX),
  u32: wholeBetween(0, U32_MAX),
  f32: Math.fround,
  f16: (value) => f16round(Math.fround(value)),
};

export const isOverride = (declaration: Declaration): declaration is Override =>
  declaration.kind === 'declare' && declaration.symbol.kind === 'override';

const keyOf = ({ id, symbol }: Override): string => (id === undefined ? symbol.name : String(id));

function refuseKey(key: string, overrides: readonly Override[]): never {
  const named = overrides.find(({ symbol }) => symbol.name === key);
  if (named)
    refuse(named.at, `override '${key}' has @id(${named.id}), so its key in the constants is "${named.id}"`);
  const keys = overrides.map(keyOf).join(', ');
  return refuse(
    undefined,
    `the constants name '${key}', which is no override of the kernel (it has ${keys || 'none'})`,
  );
}

/** The host's constants as literals, by the override that each is for. */
export function suppliedValues(
  declarations: readonly Declaration[],
  constants: Readonly<Record<string, number>>,
): Map<Sym, Expression> {
  const overrides = declarations.filter(isOverride);
  const byKey = new Map(overrides.map((override) => [keyOf(override), override]));
  return new Map(
    Object.entries(constants).map(([key, given]) => {
      const { symbol, at } = byKey.get(key) ?? refuseKey(key, overrides);
      const { name } = symbol.type as ScalarType;
      const value = FROM_HOST[name]!(given);
      if (!Number.isFinite(given) || !Number.isFinite(Number(value))) {
        refuse(at, `the value ${given} for override '${symbol.name}' does not fit in ${name}`);
      }
      // An f16 comes as an f32. Its spelling keeps that, since a device may round it either way.
      const spelling = name === 'f16' && value !== Math.fround(given) ? `${Math.fround(given)}h` : undefined;
      return [symbol, { kind: 'literal', value, type: symbol.type, constant: value, spelling, at }];
    }),
  );
}

/** Rewrites declarations that come in dependency order. */
export function fixOverrides(
  ordered: readonly Declaration[],
  supplied: ReadonlyMap<Sym, Expression>,
): Declaration[] {
  const values = new Map<Sym, Value>();
  const resized = new Map<Sym, Sym>();

  /** Only an outermost array can be sized by an override. */
  function fixType(type: Type): Type {
    if ('store' in type) {
      const store = fixType(type.store);
      return store === type.store ? type : { ...type, store };
    }
    if (type.kind !== 'array' || typeof type.count !== 'object') return type;
    const { constant, at } = fixExpression(type.count);
    const sized = { ...type, count: positiveCount(constant as number, at) };
    checkTypeLimits(sized, at!);
    return sized;
  }

  function fixSymbol(symbol: Sym): Sym {
    const type = fixType(symbol.type);
    if (type !== symbol.type) resized.set(symbol, { ...symbol, type });
    return resized.get(symbol) ?? symbol;
  }

  function fixExpression(node: Expression, evaluated = true): Expression {
    if (node.constant !== undefined) return node;
    if (node.kind === 'name') {
      const symbol = resized.get(node.symbol) ?? node.symbol;
      return { ...node, symbol, type: symbol.type, constant: values.get(symbol) };
    }
    if (node.kind === 'logical') {
      const left = fixExpression(node.left, evaluated);
      // An override guards nothing while the pipeline is made, if the operator only runs in the kernel.
      const isDecided = node.left.constant !== undefined || isOverrideExpression(node.right);
      const isSkipped = isDecided && shortCircuits(node.operator, left);
      const right = fixExpression(node.right, evaluated && !isSkipped);
      return fold({ ...node, left, right }, evaluated);
    }
    const rebuilt = mapOperands(node, (operand) => fixExpression(operand, evaluated));
    return fold({ ...rebuilt, type: fixType(node.type) }, evaluated);
  }

  const fixBlock = (block: Block): Block => block.map(fixStatement);

  function fixStatement(node: Statement): Statement {
    const statement = mapStatement(node, { expression: fixExpression, block: fixBlock });
    if (statement.kind === 'assign') checkCompoundOperand(statement);
    return statement.kind === 'declare' ? { ...statement, symbol: fixSymbol(statement.symbol) } : statement;
  }

  function fixOverride(override: Override): Override {
    const { symbol, at } = override;
    const init = supplied.get(symbol) ?? (override.init && fixExpression(override.init));
    if (!init)
      refuse(at, `override '${symbol.name}' has no default, so the constants must give "${keyOf(override)}"`);
    values.set(symbol, init.constant!);
    return { ...override, init };
  }

  return ordered.map((declaration: Declaration): Declaration => {
    if (declaration.kind === 'declare') {
      return declaration.symbol.kind === 'override'
        ? fixOverride(declaration)
        : (fixStatement(declaration) as Declaration);
    }
    if (declaration.kind !== 'function') return declaration;
    const parameters = declaration.parameters.map((parameter) => ({
      ...parameter,
      symbol: fixSymbol(parameter.symbol),
    }));
    const workgroupSize = declaration.workgroupSize?.map((size) => fixExpression(size));
    return { ...declaration, parameters, workgroupSize, body: fixBlock(declaration.body) };
  });
}

/**
 * The values of const- and override-expressions. WGSL refuses a kernel in which one goes wrong (`x / 0u`,
 * `1i << 31u`), however deep inside a run-time expression it lies, so the generator evaluates them all.
 */
import { materializeValue } from '../../harness/kernel/conversion.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Expression, ExpressionOf, Sym } from '../../harness/kernel/ir.ts';
import {
  checkConstantArguments,
  evaluateConstant,
  operationNamed,
} from '../../harness/kernel/operations/index.ts';
import { times } from '../../harness/kernel/times.ts';
import type { StructType, Type } from '../../harness/kernel/types.ts';
import { type Value, zeroValue } from '../../harness/kernel/values.ts';
import { operandsOf } from '../../harness/kernel/walk.ts';

type Values = ReadonlyMap<Sym, Value>;

const overloadOf = ({ args, type }: ExpressionOf<'operation'>) => ({
  parameters: args.map((arg) => arg.type),
  result: type,
});

function constructed(type: Type, parts: readonly Value[]): Value {
  if (parts.length === 0) return zeroValue(type);
  if (type.kind !== 'vector') return parts;
  const components = parts.flat();
  return times(type.width, (i) => components[i] ?? components[0]!);
}

/** Nothing, for an expression that is only known at run time. */
export function constantOf(expression: Expression, values: Values): Value | undefined {
  if (expression.kind === 'literal') return expression.value;
  if (expression.kind === 'name') return values.get(expression.symbol);
  const operands: Value[] = [];
  for (const operand of operandsOf(expression)) {
    const value = constantOf(operand, values);
    if (value === undefined) return undefined;
    operands.push(value);
  }
  const parts = operands[0] as readonly Value[];
  switch (expression.kind) {
    case 'materialize':
      return materializeValue(operands[0]!, expression.operand.type, expression.type);
    case 'operation':
      return evaluateConstant(operationNamed(expression.name)!, overloadOf(expression), operands);
    case 'logical':
      return expression.operator === '&&' ? operands.every(Boolean) : operands.some(Boolean);
    case 'construct':
      return constructed(expression.type, operands);
    case 'index':
      return parts[Number(operands[1])];
    case 'member':
      return parts[
        (expression.base.type as StructType).members.findIndex(({ name }) => name === expression.member)
      ];
    case 'swizzle': {
      const components = expression.components.map((component) => parts[component]!);
      return components.length === 1 ? components[0] : components;
    }
    default:
      return undefined;
  }
}

/** Whether WGSL accepts an operation, given those of its operands that are known before run time. */
export function isAccepted(expression: ExpressionOf<'operation'>, values: Values): boolean {
  try {
    const known = expression.args.map((arg) => constantOf(arg, values));
    checkConstantArguments(operationNamed(expression.name)!, overloadOf(expression), known);
    constantOf(expression, values);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Calls of pure operations, whose meaning comes from the table. */
import type { Language } from '../../kernel/case.ts';
import type { Position } from '../../kernel/ir.ts';
import { type Overload, operationNamed } from '../../kernel/operations/index.ts';
import { scalarCount } from '../../kernel/scalar-count.ts';
import { times } from '../../kernel/times.ts';
import { isFloat, scalarOf, type Type, typeName } from '../../kernel/types.ts';
import type { Datum } from '../datum.ts';
import { operationFunction } from '../float/operate.ts';
import { COSTS } from './costs.ts';
import type { Atom } from './emitter.ts';
import type { Argument } from './expressions.ts';
import { compilePlain } from './plain.ts';
import type { Scope } from './scope.ts';
import { atomCount, columnsOf, isPacked, type Operand, scalarsOf, unpack } from './values.ts';

export function scalarFunction(language: Language, name: string, type: Type, at: Position | undefined) {
  const overload = { parameters: [type, type], result: type };
  return operationFunction(operationNamed(name)!, overload, { language, line: at?.line }) as (
    a: Datum,
    b: Datum,
  ) => Datum;
}

function link({ linker }: Scope, name: string, overload: Overload, at: Position | undefined): Atom {
  const operation = operationNamed(name)!;
  const types = [...overload.parameters, overload.result];
  // Only floats give rise to a cause, which names its line.
  const line = types.some(isFloat) ? at?.line : undefined;
  return linker.linkOnce(`${name} ${line} ${types.map((type) => typeName(type))}`, () =>
    operationFunction(operation, overload, { language: linker.language, line }),
  );
}

/** Whether each component of a scalar or vector result depends on that component of the arguments alone. */
function isComponentwise(name: string, overload: Overload): boolean {
  if (isPacked(overload.result) || overload.parameters.some(isPacked)) return false;
  return operationNamed(name)!.meaning!(overload).kind !== 'whole';
}

export function compilePure(
  scope: Scope,
  name: string,
  args: readonly Argument[],
  result: Type,
  at: Position | undefined,
): Operand {
  const { out, linker } = scope;
  const overload = { parameters: args.map(({ type }) => type), result };
  if (overload.parameters.some(isFloat)) {
    const cost = operationNamed(name)!.symbol ? COSTS.floatOperator : COSTS.floatBuiltin;
    out.charge(cost * Math.max(...overload.parameters.map(scalarCount)));
  }
  if (linker.arithmetic) return compilePlain(scope, operationNamed(name)!, args, result, at);
  if (isComponentwise(name, overload)) {
    const parameters = overload.parameters.map((type) => scalarOf(type)!);
    const apply = link(scope, name, { parameters, result: scalarOf(result)! }, at);
    return times(atomCount(result), (i) =>
      out.value(`${apply}(${args.map(({ value }) => value[i] ?? value[0])})`),
    );
  }
  const nested = args.map(({ value, type }) => {
    if (type.kind === 'matrix') return `${linker.link(columnsOf)}(${value},${type.rows})`;
    return type.kind === 'vector' ? `[${value}]` : value;
  });
  const call = `${link(scope, name, overload, at)}(${nested})`;
  if (result.kind === 'scalar') return [out.value(call)];
  return unpack(out, out.value(isPacked(result) ? `${linker.link(scalarsOf)}(${call})` : call), result);
}

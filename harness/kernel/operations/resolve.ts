/** WGSL, "Overload Resolution". */
import { conversionRank } from '../conversion.ts';
import { isAbstract, sameType, type Type } from '../types.ts';
import type { Operation, Overload } from './operation.ts';

/**
 * The overload for arguments of these types, which are values and not references. `resultType` is the type
 * that a conversion or bitcast names. `constant` says which arguments are const-expressions: by default, all.
 */
export function resolveOverload(
  operation: Operation,
  argumentTypes: readonly Type[],
  resultType?: Type,
  constant: readonly boolean[] = [],
): Overload | undefined {
  if (operation.match) return operation.match(argumentTypes);
  const concreteOnly = constant.includes(false);
  let best: Overload | undefined;
  let bestRank = Infinity;
  for (const candidate of operation.overloads) {
    const { parameters, result } = candidate;
    if (parameters.length !== argumentTypes.length || (resultType && !sameType(result, resultType))) continue;
    // In this table one feasible candidate is always best in every argument, so the sum finds it.
    let rank = 0;
    for (let i = 0; i < parameters.length && rank < bestRank; i++)
      rank += conversionRank(argumentTypes[i]!, parameters[i]!);
    if (rank >= bestRank || (concreteOnly && parameters.some(isAbstract))) continue;
    if (rank === 0) return candidate;
    best = candidate;
    bestRank = rank;
  }
  return best;
}

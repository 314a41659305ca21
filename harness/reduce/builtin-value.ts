/** Gives a rewrite the use of one of an entry point's built-in values. */
import * as b from '../kernel/build.ts';
import type { Block, Expression, FunctionDeclaration, Sym } from '../kernel/ir.ts';
import type { Type } from '../kernel/types.ts';

function declaredValue({ parameters }: FunctionDeclaration, wanted: string): Expression | undefined {
  const isWanted = ({ builtin }: { builtin?: string }): boolean => builtin === wanted;
  return parameters.flatMap((parameter) => {
    const { symbol } = parameter;
    const member = symbol.type.kind === 'struct' && symbol.type.members.find(isWanted);
    return member ? [b.member(b.name(symbol), member.name)] : isWanted(parameter) ? [b.name(symbol)] : [];
  })[0];
}

/** The entry point with statements put first that use a built-in value, which it is given if it lacks it. */
export function withOpening(
  entryPoint: FunctionDeclaration,
  builtin: string,
  type: Type,
  opening: (value: Expression) => Block,
): FunctionDeclaration {
  const symbol: Sym = { kind: 'parameter', name: `added_${builtin}`, type };
  const declared = declaredValue(entryPoint, builtin);
  return {
    ...entryPoint,
    parameters: declared ? entryPoint.parameters : [...entryPoint.parameters, { symbol, builtin }],
    body: [...opening(declared ?? b.name(symbol)), ...entryPoint.body],
  };
}

/** Works out a much used index once. An OpenCL compiler must pick each `min` from a hundred overloads, and call it. */
import * as b from '../../kernel/build.ts';
import type { Expression, FunctionDeclaration, Statement, Sym } from '../../kernel/ir.ts';
import { rewriteFunction } from '../program.ts';

/** A count, or the parameter that holds one. */
type Limit = number | Sym;

const MANY_USES = 4;

function nameFor(index: Sym, limit: Limit): string {
  return typeof limit === 'number'
    ? `${index.name}_below_${limit}`
    : `${index.name}_in_${limit.name.replace(/_length$/, '')}`;
}

/** The clamps of one function. */
export class SharedClamps {
  readonly #uses = new Map<Sym, Map<Limit, Expression[]>>();

  note(index: Sym, limit: Limit, clamp: Expression): void {
    const byLimit = this.#uses.get(index) ?? new Map<Limit, Expression[]>();
    this.#uses.set(index, byLimit);
    if (!byLimit.has(limit)) byLimit.set(limit, []);
    byLimit.get(limit)!.push(clamp);
  }

  /** Shares the clamps of the `let`s in the function's outermost block. */
  share(declaration: FunctionDeclaration): FunctionDeclaration {
    const names = new Map<Expression, Expression>();
    const bindingsAfter = (statement: Statement): Statement[] => {
      if (statement.kind !== 'declare' || statement.symbol.kind !== 'let') return [];
      return [...(this.#uses.get(statement.symbol) ?? [])].flatMap(([limit, clamps]) => {
        if (clamps.length < MANY_USES) return [];
        const binding = b.bind(nameFor(statement.symbol, limit), { ...clamps[0]! });
        for (const clamp of clamps) names.set(clamp, b.name(binding.symbol));
        return [binding];
      });
    };
    const body = declaration.body.flatMap((statement) => [statement, ...bindingsAfter(statement)]);
    if (names.size === 0) return declaration;
    return rewriteFunction({ ...declaration, body }, { expression: (each) => names.get(each) ?? each });
  }
}

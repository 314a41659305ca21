/** Passes that drop what is not used and shrink types. */
import * as b from '../kernel/build.ts';
import type { Declaration, Module, Sym } from '../kernel/ir.ts';
import { type ArrayType, containsType, type StructType, sameType, type Type } from '../kernel/types.ts';
import { contains, rewriteModule, visitDeclaration } from '../kernel/walk.ts';
import {
  type Edit,
  expressionsOf,
  type ModulePass,
  replaceDeclaration,
  replaceStatement,
  statementsOf,
} from './edit.ts';

/** The symbols, and the names of the functions and structs, that something in the module refers to. */
function usedIn(module: Module): Set<Sym | string> {
  const used = new Set<Sym | string>();
  const useType = (type: Type): void => {
    containsType(type, (inner) => {
      if (inner.kind === 'struct') used.add(inner.name);
      if (inner.kind === 'array' && typeof inner.count === 'object') {
        contains(inner.count, (each) => each.kind === 'name' && !used.add(each.symbol));
      }
      return false;
    });
  };
  for (const declaration of module.declarations) {
    if (declaration.kind === 'struct') for (const { type } of declaration.type.members) useType(type);
    if (declaration.kind === 'function') {
      for (const type of [declaration.result, ...declaration.parameters.map(({ symbol }) => symbol.type)])
        useType(type);
    }
    visitDeclaration(declaration, {
      statement: (statement) => statement.kind === 'declare' && useType(statement.symbol.type),
      expression: (expression) => {
        if (expression.kind === 'name') used.add(expression.symbol);
        if (expression.kind === 'call') used.add(expression.callee);
        if (expression.kind === 'construct') useType(expression.type);
      },
    });
  }
  return used;
}

/** One round of dropping what nothing refers to; the same module when there is nothing to drop. */
function sweepOnce(module: Module): Module {
  const used = usedIn(module);
  let changed = false;
  const keep = (wanted: boolean): boolean => {
    changed ||= !wanted;
    return wanted;
  };
  const isWanted = (declaration: Declaration): boolean => {
    if (declaration.kind === 'function')
      return declaration.workgroupSize !== undefined || used.has(declaration.name);
    return declaration.kind !== 'struct' || used.has(declaration.type.name);
  };
  const swept = rewriteModule(
    { ...module, declarations: module.declarations.filter((declaration) => keep(isWanted(declaration))) },
    {
      statement: (statement) =>
        keep(statement.kind !== 'declare' || used.has(statement.symbol)) ? [statement] : [],
    },
  );
  return changed ? sweepOnce(swept) : module;
}

/** All that is unused at once, and failing that, piece by piece. */
export const dropUnused: ModulePass = (module) => {
  const used = usedIn(module);
  const locals = statementsOf(module).filter((each) => each.kind === 'declare' && !used.has(each.symbol));
  const globals = module.declarations.filter(
    (each) =>
      each.kind === 'assert' ||
      (each.kind === 'function' && !used.has(each.name)) ||
      (each.kind === 'struct' && !used.has(each.type.name)),
  );
  return [
    () => sweepOnce(module),
    ...locals.map((statement) => replaceStatement(module, statement, [])),
    ...globals.map((declaration) => () => replaceDeclaration(module, declaration)),
    () => ({ ...module, enables: [], requires: [], diagnostics: [] }),
    ...module.enables.map((name) => () => ({
      ...module,
      enables: module.enables.filter((other) => other !== name),
    })),
  ];
};

function withoutMembers(
  module: Module,
  declaration: Declaration & { type: StructType },
  gone: ReadonlySet<number>,
): Edit {
  const { name, members } = declaration.type;
  const kept = (_: unknown, i: number): boolean => !gone.has(i);
  return () =>
    rewriteModule(
      replaceDeclaration(module, declaration, {
        kind: 'struct',
        type: { ...declaration.type, members: members.filter(kept) },
      }),
      {
        expression: (each) =>
          each.kind === 'construct' && each.type.kind === 'struct' && each.type.name === name
            ? { ...each, args: each.args.filter(kept) }
            : each,
      },
    );
}

export const dropMembers: ModulePass = (module) => {
  const selected = new Set(
    expressionsOf(module).flatMap((each) => {
      const base = each.kind === 'member' ? b.valueType(each.base) : undefined;
      return each.kind === 'member' && base?.kind === 'struct' ? [`${base.name}.${each.member}`] : [];
    }),
  );
  return module.declarations.flatMap((declaration) => {
    if (declaration.kind !== 'struct') return [];
    const { name, members } = declaration.type;
    const idle = members.flatMap((member, i) => (selected.has(`${name}.${member.name}`) ? [] : [i]));
    const sets = idle.length > 1 ? [idle, ...idle.map((i) => [i])] : idle.map((i) => [i]);
    return sets.map((gone) => withoutMembers(module, declaration, new Set(gone)));
  });
};

/** Replaces a type wherever it is written. */
function retype(module: Module, from: Type, to: Type): Module {
  const map = (type: Type): Type => {
    if (sameType(type, from)) return to;
    if (type.kind === 'array') return { ...type, element: map(type.element) };
    return 'store' in type ? { ...type, store: map(type.store) } : type;
  };
  const mapSymbol = (symbol: Sym): Sym => ({ ...symbol, type: map(symbol.type) });
  const declarations = module.declarations.map((each): Declaration => {
    if (each.kind === 'struct') {
      return {
        ...each,
        type: {
          ...each.type,
          members: each.type.members.map((member) => ({ ...member, type: map(member.type) })),
        },
      };
    }
    if (each.kind !== 'function') return each;
    const parameters = each.parameters.map((parameter) => ({
      ...parameter,
      symbol: mapSymbol(parameter.symbol),
    }));
    return { ...each, parameters, result: map(each.result) };
  });
  const count = to.kind === 'array' && typeof to.count === 'number' ? to.count : 1;
  const wasOne = from.kind === 'struct' || to.kind !== 'array';
  return rewriteModule(
    { ...module, declarations },
    {
      statement: (each) => [each.kind === 'declare' ? { ...each, symbol: mapSymbol(each.symbol) } : each],
      expression: (each, original) => {
        if (wasOne && 'base' in each && 'base' in original && sameType(b.valueType(original.base), from))
          return each.base;
        if (each.kind !== 'construct') return each;
        if (!sameType(each.type, from)) return { ...each, type: map(each.type) };
        return (wasOne && each.args[0]) || { ...each, type: to, args: each.args.slice(0, count) };
      },
    },
  );
}

/** An array gets shorter, and an array or struct with one part becomes that part. */
export const shrinkTypes: ModulePass = (module) => {
  const found: (ArrayType | StructType)[] = [];
  for (const statement of statementsOf(module)) {
    if (statement.kind !== 'declare') continue;
    containsType(statement.symbol.type, (type) => {
      if ((type.kind === 'array' || type.kind === 'struct') && !found.some((other) => sameType(other, type)))
        found.push(type);
      return false;
    });
  }
  return found.flatMap((type) => {
    if (type.kind === 'struct')
      return type.members.length === 1 ? [() => retype(module, type, type.members[0]!.type)] : [];
    const counts = typeof type.count === 'number' && type.count > 2 ? [2, Math.ceil(type.count / 2)] : [];
    return [type.element, ...counts.map((count) => ({ ...type, count }))].map(
      (smaller) => () => retype(module, type, smaller),
    );
  });
};

/** A uniform stays one only if the failure needs that, since it would be part of the finding's name. */
export const uniformsToStorage: ModulePass = (module) =>
  module.declarations.flatMap((each) => {
    if (each.kind !== 'declare') return [];
    const { name, type } = each.symbol;
    if (type.kind !== 'reference' || type.space !== 'uniform') return [];
    const symbol = b.variable(name, type.store, 'storage');
    return () =>
      rewriteModule(replaceDeclaration(module, each, { ...each, symbol }), {
        expression: (used) => (used.kind === 'name' && used.symbol === each.symbol ? b.name(symbol) : used),
      });
  });

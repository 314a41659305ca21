/** Syntax tree to IR. */
import type { Declaration, Module, StatementOf } from '../../kernel/ir.ts';
import { sizeOf } from '../../kernel/layout.ts';
import { dependencyOrder } from '../dependency-order.ts';
import { checkLimit } from '../limits.ts';
import { FragmentOnly, refuse, Uncovered } from '../refusal.ts';
import type * as syntax from '../syntax/tree.ts';
import { filtered } from './attributes.ts';
import { type Context, declare, type ModuleFacts } from './context.ts';
import { checkDirectives } from './directives.ts';
import { checkFunction, stageOf } from './functions.ts';
import { type Graph, graphOf } from './graph.ts';
import { checkStruct } from './structs.ts';
import { resolveType } from './types.ts';
import { checkAssertion, checkVariable } from './variables.ts';

export interface CheckedModule extends ModuleFacts {
  readonly module: Module;
  /** The module's declarations, each after those that it uses. */
  readonly ordered: readonly Declaration[];
}

function checkDeclaration(context: Context, node: syntax.Declaration): Declaration | undefined {
  const { at } = node;
  switch (node.kind) {
    case 'variable':
      return checkVariable(context, node);
    case 'assert':
      return checkAssertion(context, node);
    case 'alias':
      declare(context, node.name, { kind: 'type', type: resolveType(context, node.type) }, at);
      return undefined;
    case 'struct': {
      const type = checkStruct(context, node);
      declare(context, node.name, { kind: 'type', type }, at);
      return { kind: 'struct', type, at };
    }
    case 'function': {
      const declaration = checkFunction(context, node);
      declare(context, node.name, { kind: 'function', declaration }, at);
      return declaration;
    }
  }
}

/** What is outside buffer-based compute is set aside with its reason, and so is whatever uses it. */
function checkAll(context: Context, { order, usesOf }: Graph) {
  const checked = new Map<syntax.Declaration, Declaration>();
  const setAside = new Map<syntax.Declaration, Uncovered | FragmentOnly>();
  for (const node of order.filter((candidate) => stageOf(candidate) !== 'render')) {
    const blocker = usesOf(node).find((used) => setAside.has(used));
    try {
      if (blocker) throw setAside.get(blocker);
      const declaration = checkDeclaration(context, node);
      if (declaration) checked.set(node, declaration);
    } catch (error) {
      const harmless = error instanceof Uncovered || (error instanceof FragmentOnly && !stageOf(node));
      if (!harmless) throw error;
      setAside.set(node, error);
    }
  }
  return { checked, setAside };
}

/** Refuses the first declaration whose key, if it has one, an earlier one has too. */
function checkDistinct(
  declarations: readonly StatementOf<'declare'>[],
  keyOf: (declaration: StatementOf<'declare'>) => string | false,
): void {
  const owners = new Map<string, string>();
  for (const declaration of declarations) {
    const key = keyOf(declaration);
    if (!key) continue;
    const { name } = declaration.symbol;
    if (owners.has(key)) refuse(declaration.at, `'${owners.get(key)}' and '${name}' both have ${key}`);
    owners.set(key, name);
  }
}

function checkInterface(entryPoint: syntax.FunctionDeclaration, reached: readonly Declaration[]): void {
  const variables = reached.filter((declaration) => declaration.kind === 'declare');
  checkDistinct(
    variables,
    ({ group, binding }) =>
      group !== undefined && `@group(${group}) @binding(${binding}) in '${entryPoint.name}'`,
  );
  const sizes = variables.map(({ symbol: { type } }) =>
    type.kind === 'reference' && type.space === 'private' ? sizeOf(type.store) : 0,
  );
  checkLimit(
    'privateBytes',
    sizes.reduce((sum, size) => sum + size, 0),
    entryPoint.at,
  );
}

export function checkModule(tree: syntax.Module): CheckedModule {
  const directives = checkDirectives(tree);
  const facts: ModuleFacts = {
    globals: new Map(),
    enables: new Set(directives.enables),
    features: new Set(directives.requires),
    operations: new Set(),
    constants: { bytes: 0 },
    excused: new Set(),
  };
  const context = filtered(
    { ...facts, scopes: [], evaluated: true, excusing: false },
    directives.diagnostics,
  );
  const graph = graphOf(tree.declarations);
  const { checked, setAside } = checkAll(context, graph);
  const inIr = (nodes: readonly syntax.Declaration[]): Declaration[] =>
    nodes.flatMap((node) => checked.get(node) ?? []);

  const declarations = inIr(tree.declarations);
  checkDistinct(
    declarations.filter((node) => node.kind === 'declare'),
    ({ id }) => id !== undefined && `@id(${id})`,
  );
  const unsupported: NonNullable<Module['unsupported']>[number][] = [];
  for (const node of tree.declarations) {
    if (node.kind !== 'function' || stageOf(node) !== 'compute') continue;
    const cause = setAside.get(node);
    if (cause) unsupported.push({ name: node.name, reason: cause.reason, at: cause.at });
    else checkInterface(node, inIr(dependencyOrder<syntax.Declaration>([node], graph.usesOf)));
  }
  const unchecked = tree.declarations.flatMap((node) =>
    'name' in node && (setAside.has(node) || stageOf(node) === 'render') ? [node.name] : [],
  );
  return {
    module: { ...directives, declarations, unchecked, unsupported },
    ordered: [...checked.values()],
    ...facts,
  };
}

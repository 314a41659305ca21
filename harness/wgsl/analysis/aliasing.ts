/** WGSL, "Alias Analysis". */
import type {
  Declaration,
  Expression,
  ExpressionOf,
  FunctionDeclaration,
  Kernel,
  Sym,
} from '../../kernel/ir.ts';
import { visitBlock } from '../../kernel/walk.ts';
import { refuse } from '../refusal.ts';

/** The root identifiers that a function accesses, itself or through calls. */
interface Accesses {
  readonly declaration: FunctionDeclaration;
  readonly reads: Set<Sym>;
  readonly writes: Set<Sym>;
}

interface Origin {
  readonly root: Sym;
  /** The view covers the whole of its root. */
  readonly whole: boolean;
}

function originOf(view: Expression, pointers: ReadonlyMap<Sym, Origin>): Origin {
  if (view.kind === 'name') return pointers.get(view.symbol) ?? { root: view.symbol, whole: true };
  if ('base' in view) return { root: originOf(view.base, pointers).root, whole: false };
  return originOf((view as ExpressionOf<'address' | 'deref'>).operand, pointers);
}

const isModuleScope = ({ kind, type }: Sym): boolean =>
  kind === 'var' && type.kind === 'reference' && type.space !== 'function';

const WAYS = ['reads', 'writes'] as const;

/** How a builtin accesses what its pointer argument points at. The atomics not listed do both. */
const BUILTIN_ACCESS = new Map<string, readonly ('reads' | 'writes')[]>([
  ['arrayLength', []],
  ['atomicLoad', ['reads']],
  ['atomicStore', ['writes']],
  ['workgroupUniformLoad', ['reads']],
]);

function checkCall(call: ExpressionOf<'call'>, roots: readonly (Sym | undefined)[], callee: Accesses): void {
  const { reads, writes, declaration } = callee;
  const written = declaration.parameters.map(({ symbol }) => writes.has(symbol));
  roots.forEach((root, i) => {
    if (!root) return;
    const { at } = call.args[i]!;
    if (roots.some((other, j) => j < i && other === root && (written[i] || written[j]))) {
      refuse(at, `two pointer arguments alias '${root.name}', and '${call.callee}' writes through one`);
    }
    const read = reads.has(declaration.parameters[i]!.symbol);
    if ((written[i] && reads.has(root)) || ((written[i] || read) && writes.has(root))) {
      refuse(
        at,
        `this pointer aliases '${root.name}', which '${call.callee}' also accesses by name, and one access writes`,
      );
    }
  });
}

function accessesOf(
  declaration: FunctionDeclaration,
  known: ReadonlyMap<string, Accesses>,
  features: Set<string>,
): Accesses {
  const accesses: Accesses = { declaration, reads: new Set(), writes: new Set() };
  const pointers = new Map<Sym, Origin>();
  const callees = new Set<Accesses>();
  const rootOf = (view: Expression): Sym => originOf(view, pointers).root;

  function visitCall(call: ExpressionOf<'call'>): void {
    const callee = known.get(call.callee)!;
    callees.add(callee);
    const origins = call.args.map((view) =>
      view.type.kind === 'pointer' ? originOf(view, pointers) : undefined,
    );
    if (origins.some((origin) => origin?.whole === false)) features.add('unrestricted_pointer_parameters');
    checkCall(
      call,
      origins.map((origin) => origin?.root),
      callee,
    );
    for (const way of WAYS) {
      callee.declaration.parameters.forEach(({ symbol }, i) => {
        if (callee[way].has(symbol)) accesses[way].add(origins[i]!.root);
      });
    }
  }

  visitBlock(declaration.body, {
    statement(statement) {
      if (statement.kind === 'declare' && statement.symbol.type.kind === 'pointer') {
        pointers.set(statement.symbol, originOf(statement.init!, pointers));
      }
      if (!('target' in statement)) return;
      accesses.writes.add(rootOf(statement.target));
      if (statement.kind === 'increment' || statement.operation) accesses.reads.add(rootOf(statement.target));
    },
    expression(expression) {
      if (expression.kind === 'load') accesses.reads.add(rootOf(expression.operand));
      else if (expression.kind === 'call') visitCall(expression);
      else if (expression.kind === 'operation' && expression.args[0]?.type.kind === 'pointer') {
        const ways = BUILTIN_ACCESS.get(expression.name) ?? WAYS;
        for (const way of ways) accesses[way].add(rootOf(expression.args[0]));
      }
    },
  });
  for (const callee of callees) {
    for (const way of WAYS) for (const root of callee[way]) if (isModuleScope(root)) accesses[way].add(root);
  }
  return accesses;
}

function analyse(functions: readonly FunctionDeclaration[], features: Set<string>): Map<string, Accesses> {
  const known = new Map<string, Accesses>();
  for (const declaration of functions) known.set(declaration.name, accessesOf(declaration, known, features));
  return known;
}

/** `ordered` has callees before callers. A pointer argument to part of a variable adds to `features`. */
export function checkAliasing(ordered: readonly Declaration[], features: Set<string>): void {
  const functions = ordered.filter((declaration) => declaration.kind === 'function');
  if (!functions.some(({ parameters }) => parameters.some(({ symbol }) => symbol.type.kind === 'pointer')))
    return;
  analyse(functions, features);
}

const ofEntryPoints = new WeakMap<FunctionDeclaration, Accesses>();

/** The variables that a kernel may read, and those that it may write. */
export function accessesIn({ module, entryPoint }: Kernel): Record<'reads' | 'writes', ReadonlySet<Sym>> {
  if (!ofEntryPoints.has(entryPoint)) {
    const functions = module.declarations.filter((declaration) => declaration.kind === 'function');
    ofEntryPoints.set(entryPoint, analyse(functions, new Set()).get(entryPoint.name)!);
  }
  return ofEntryPoints.get(entryPoint)!;
}

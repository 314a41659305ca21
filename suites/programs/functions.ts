/** The functions that a program's entry point calls. Each may call those that were made before it. */
import * as b from '../../harness/kernel/build.ts';
import type { Block, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { i32, type MemoryViewType, nothing, pointer, type Type, u32 } from '../../harness/kernel/types.ts';
import { chance, pick } from '../draws.ts';
import { wander } from './access.ts';
import { assignTo } from './assignments.ts';
import { ifStatement, switchStatement } from './branches.ts';
import { attempt, choose } from './choices.ts';
import {
  type Context,
  type Frame,
  introduce,
  noteWrite,
  type Program,
  type Routine,
  type Scope,
  type Site,
  typeOf,
  type Variable,
  variableOf,
} from './context.ts';
import { pickType } from './declarations.ts';
import { gather, unreadVariables } from './gather.ts';
import { returnStatement } from './jumps.ts';
import { returningLoop } from './loops.ts';
import { localName } from './names.ts';
import { countStatements, fill } from './statements.ts';

/** The context at the top of a function's body. */
export function functionContext(
  program: Program,
  scope: Scope,
  frame: Pick<Frame, 'sink' | 'result' | 'isEntryPoint' | 'aliased'>,
): Context {
  // Whatever a caller left in a module-scope variable may still be needed.
  for (const variable of scope.visible) variable.unread ||= variable.writable;
  return {
    ...program,
    scope,
    frame: { ...frame, used: new Set(), written: new Set(), inlined: 0, trips: 1 },
    stage: 'varying',
    trips: 1,
    effects: program.uses['expression-effects'],
    nesting: 0,
    mayBreak: false,
    mayReturn: program.uses['early-returns'],
  };
}

interface PointerParameter {
  readonly type: MemoryViewType;
  /** The module-scope variable that callers are sure to have for it, and that the function must leave alone. */
  readonly root?: Sym;
}

function drawPointer(site: Site, buffers: readonly Variable[]): PointerParameter {
  const { random, uses, scope } = site;
  const partOf = (whole: Type): Type => {
    const probe = b.name(b.variable('', whole));
    return b.valueType(wander(site, probe, -1, ({ kind }) => uses['pointers-to-parts'] && kind !== 'vector'));
  };
  const into = (variables: readonly Variable[]): PointerParameter | undefined => {
    if (variables.length === 0) return undefined;
    const variable = pick(random, variables);
    const { space, access } = variable.expression.type as MemoryViewType;
    return { type: pointer(space, partOf(typeOf(variable)), access), root: variable.root };
  };
  return attempt(random, [
    [4, () => ({ type: pointer('function', partOf(pickType(site))) })],
    [2, () => into(scope.own.filter(({ writable, gathers }) => writable && !gathers))],
    [uses['storage-pointers'] && 12, () => into(buffers)],
  ])!;
}

/** How a function that gives a value ends: in `return`, or in a statement that returns on every path. */
function ending(context: Context): Block {
  const { random, uses, frame } = context;
  if (frame.result.kind === 'void') return chance(random, 0.2) ? [{ kind: 'return' }] : [];
  return choose(random, [
    [2, () => [returnStatement(context)]],
    [uses['tail-branches'] && 2, () => [ifStatement(context, 3, 'return')]],
    [uses['tail-branches'] && 2, () => [switchStatement(context, 4, 'return')]],
    [uses['tail-loops'] && 6, () => returningLoop(context, 3)],
  ]);
}

/** `buffers` are the parts of storage buffers that the entry point could pass pointers to. */
export function generateFunction(module: Site, buffers: readonly Variable[], size: number): Routine {
  const { random, uses, names } = module;
  const scope: Scope = { visible: module.scope.visible, own: [], locals: new Set() };
  const parameters: Sym[] = [];
  const addParameter = (type: Type, traits: Partial<Variable> = {}): Variable => {
    const name = traits.pinned ? names('p') : localName({ ...module, scope, names: () => names('p') });
    parameters.push({ kind: 'parameter', name, type });
    return introduce(scope, variableOf(parameters.at(-1)!, traits));
  };

  const seed = addParameter(pick(random, [u32, i32]), { pinned: true });
  const aliased = new Set<Sym>();
  const pointers = times(uses['pointer-parameters'] ? random.nextInt(1, 2) : 0, () =>
    drawPointer(module, buffers),
  )
    .filter(({ root }) => !root || (!aliased.has(root) && aliased.add(root)))
    .map(({ type }) =>
      addParameter(type, { writable: type.access === 'read_write' && chance(random, 0.85), pinned: true }),
    );
  times(random.nextInt(0, 2), () => addParameter(pickType(module)));
  scope.visible = scope.visible.filter(({ root }) => !aliased.has(root));

  const gathering = { pinned: true, gathers: true };
  const sink = choose(random, [
    [2, () => introduce(scope, variableOf(b.variable(names('sum'), u32), gathering))],
    [uses['expression-effects'] ? 8 : 2, () => scope.visible.find(({ gathers }) => gathers)],
    [uses['pointer-parameters'] && 1, () => addParameter(pointer('function', u32), gathering)],
  ]);
  const isLocal = sink.root.kind === 'var' && scope.own.includes(sink);
  const isVoid = !isLocal && !uses['tail-loops'] && chance(random, uses['expression-effects'] ? 0.1 : 0.3);
  const result = isVoid
    ? nothing
    : chance(random, uses['expression-effects'] ? 0.75 : 0.4)
      ? pick(random, [u32, u32, i32])
      : pickType(module);
  const context = functionContext(module, scope, { sink, result, isEntryPoint: false, aliased });
  if (!isLocal) noteWrite(context, sink);

  const body = [
    ...(isLocal ? [b.declare(sink.root, b.convert(u32, seed.expression))] : gather(context, [seed])),
    ...pointers.filter(({ writable }) => writable).flatMap((variable) => assignTo(context, variable)),
    ...fill(context, size),
  ];
  // What a pointer parameter was given is the caller's to use.
  const unread = unreadVariables(context).filter(
    (variable) => !(variable.writable && pointers.includes(variable)),
  );
  body.push(...gather(context, unread), ...ending(context));

  const mustUse = !isVoid && chance(random, 0.15);
  return {
    ...context.frame,
    declaration: {
      kind: 'function',
      name: names('fun'),
      parameters: parameters.map((symbol) => ({ symbol })),
      result,
      body,
      mustUse,
    },
    inlined: context.frame.inlined + countStatements(body),
    sink: isLocal ? undefined : sink.root,
    calls: 0,
  };
}

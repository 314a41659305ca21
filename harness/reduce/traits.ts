/**
 * The traits of a kernel that a compiler can get wrong, each with the rewrite that takes it away. Reduction
 * removes every trait that the failure does not need, so those left name the fault whatever kernel it came from.
 */
import * as b from '../kernel/build.ts';
import type { Block, Declaration, Expression, ExpressionOf, Module, Statement } from '../kernel/ir.ts';
import { operationNamed } from '../kernel/operations/index.ts';
import { scalarOf } from '../kernel/types.ts';
import { ABSTRACT_MIN, I32_MIN } from '../kernel/values.ts';
import { contains, rewriteModule, visitBlock } from '../kernel/walk.ts';
import { expressionsOf, functionsOf, isLoop, statementsOf } from './edit.ts';
import { phaseOf } from './phase.ts';
import { constantsOf, descendantsOfType, zeroOf } from './stand-ins.ts';
import { suspicionsOf } from './suspicions.ts';

/**
 * A `mechanism` explains a failure by itself. So does a `suspicion`, but only once its rewrite is seen to cure
 * the failure, since it cannot be told from the text. The others describe a failure that has neither,
 * and `plumbing`, which mostly just carries a value to the output, only one that has nothing else.
 */
export const RANKS = ['mechanism', 'suspicion', 'builtin', 'structure', 'operator', 'plumbing'] as const;
export type Rank = (typeof RANKS)[number];

/** One place where a trait shows. The rewrites get the node with its children already rewritten. */
interface Site {
  readonly name: string;
  readonly rank: Rank;
  readonly node?: Expression | Statement | Declaration;
  readonly expression?: (rebuilt: Expression) => Expression;
  readonly statement?: (rebuilt: Statement) => Block;
  readonly declaration?: (rebuilt: Declaration) => Declaration;
}

const isCall = ({ kind }: Expression): boolean => kind === 'call';

type OperationNode = ExpressionOf<'operation'>;

/** WGSL spells some literals as operations: `-1i`, `i32(-2147483648)`, `-9223372036854775807 - 1`. */
function isComputed(node: Expression): node is OperationNode {
  if (node.kind !== 'operation') return false;
  const { name, constant, args } = node;
  const isSpelling =
    name === 'negate' ||
    (name === 'convert' && constant === I32_MIN) ||
    (name === 'subtract' && constant === ABSTRACT_MIN);
  return !isSpelling || args.some((arg) => contains(arg, (each) => each.kind === 'name' || isComputed(each)));
}

/** Reduction folds every operand that it can, so the culprit is the innermost; those around it only carry it. */
function earlyRank(node: OperationNode): Rank {
  return node.args.some((arg) => contains(arg, isComputed)) ? 'plumbing' : 'mechanism';
}

function operationSite(node: Expression): Site | undefined {
  if (!isComputed(node)) return undefined;
  const { name, constant, type } = node;
  if (constant !== undefined) {
    const expression = (rebuilt: Expression): Expression =>
      type.kind === 'struct' ? rebuilt : b.literal(type, constant);
    return { name: `constant ${name}`, rank: earlyRank(node), node, expression };
  }
  const expression = (rebuilt: Expression): Expression =>
    descendantsOfType(rebuilt, type)[0] ?? constantsOf(type).at(-1) ?? rebuilt;
  if (phaseOf(node) === 'override') {
    return { name: `override ${name}`, rank: earlyRank(node), node, expression };
  }
  const scalar = scalarOf(node.args[0]?.type ?? type)?.name;
  const { syntax } = operationNamed(name)!;
  const rank =
    syntax === 'builtin' ? 'builtin' : syntax === 'unary' || syntax === 'binary' ? 'operator' : 'plumbing';
  return { name: scalar ? `${scalar} ${name}` : name, rank, node, expression };
}

function shortCircuitSite(node: ExpressionOf<'logical'>): Site {
  if (!contains(node.right, isCall)) return { name: 'short circuit', rank: 'structure' };
  const expression = (rebuilt: Expression): Expression =>
    rebuilt.kind === 'logical'
      ? b.operation(node.operator === '&&' ? 'and' : 'or', rebuilt.left, rebuilt.right)
      : rebuilt;
  return { name: 'short circuit with side effects', rank: 'mechanism', node, expression };
}

function expressionSites(node: Expression): (Site | false | undefined)[] {
  const takesPointer = node.kind === 'call' && node.args.some(({ type }) => type.kind === 'pointer');
  return [
    operationSite(node),
    node.kind === 'call' && { name: takesPointer ? 'pointer argument' : 'call', rank: 'structure' },
    node.kind === 'logical' && shortCircuitSite(node),
    node.kind === 'index' && node.index.constant === undefined && { name: 'dynamic index', rank: 'plumbing' },
    node.type.kind === 'matrix' && { name: 'matrix', rank: 'structure' },
  ];
}

function expandAssignment(statement: Statement): Block {
  if (statement.kind !== 'assign' || !statement.operation) return [statement];
  const { target, value, operation } = statement;
  return [
    {
      kind: 'assign',
      target,
      value: { kind: 'operation', name: operation, type: value.type, args: [target, value] },
    },
  ];
}

function statementSites(node: Statement, inLoop: boolean): (Site | false)[] {
  if (node.kind === 'declare') {
    const { type } = node.symbol;
    if (type.kind !== 'reference') return [];
    const initialise = (): Block => [{ ...node, init: zeroOf(type.store) }];
    const name = inLoop ? 'variable in a loop with no initialiser' : 'variable with no initialiser';
    return [
      type.space === 'function' &&
        !node.init && { name, rank: inLoop ? 'mechanism' : 'structure', node, statement: initialise },
      (type.space === 'workgroup' || type.space === 'uniform') && {
        name: `${type.space} variable`,
        rank: 'structure',
      },
    ];
  }
  if (node.kind === 'assign' && node.operation) {
    const hasEffects = contains(node.value, isCall) || contains(node.target, isCall);
    const name = hasEffects ? 'compound assignment with side effects' : 'compound assignment';
    const operator = `${scalarOf(b.valueType(node.target))!.name} ${node.operation}`;
    const statement = (rebuilt: Statement): Block => [
      rebuilt.kind === 'assign'
        ? { ...rebuilt, operation: undefined, value: zeroOf(b.valueType(node.target)) }
        : rebuilt,
    ];
    return [
      { name, rank: hasEffects ? 'mechanism' : 'plumbing', node, statement: expandAssignment },
      { name: operator, rank: 'operator', node, statement },
    ];
  }
  if (isLoop(node))
    return [
      { name: 'loop', rank: 'structure' },
      node.kind === 'loop' && !!node.continuing && { name: 'continuing', rank: 'structure' },
    ];
  return [(node.kind === 'switch' || node.kind === 'continue') && { name: node.kind, rank: 'structure' }];
}

function declarationSites(node: Declaration): (Site | false)[] {
  if (node.kind === 'function') {
    const declaration = (rebuilt: Declaration): Declaration =>
      rebuilt.kind === 'function'
        ? { ...rebuilt, body: [...rebuilt.body, { kind: 'return', value: zeroOf(node.result) }] }
        : rebuilt;
    const open = node.result.kind !== 'void' && node.body.at(-1)?.kind !== 'return';
    return [open && { name: 'function that does not end in return', rank: 'structure', node, declaration }];
  }
  if (node.kind !== 'struct') return [];
  return (['align', 'size'] as const).map((attribute) => {
    const members = node.type.members.map((member) => ({ ...member, [attribute]: undefined }));
    const declaration = (): Declaration => ({ ...node, type: { ...node.type, members } });
    return (
      node.type.members.some((member) => member[attribute] !== undefined) && {
        name: `@${attribute}`,
        rank: 'mechanism',
        node,
        declaration,
      }
    );
  });
}

function sitesOf(module: Module): Site[] {
  const looped = new Set<Statement>();
  for (const { body } of functionsOf(module)) {
    visitBlock(body, {
      statement: (outer) => isLoop(outer) && visitBlock([outer], { statement: (inner) => looped.add(inner) }),
    });
  }
  return [
    ...module.declarations.flatMap(declarationSites),
    ...statementsOf(module).flatMap((statement) => statementSites(statement, looped.has(statement))),
    ...expressionsOf(module).flatMap(expressionSites),
  ].filter((site) => !!site);
}

/** The traits of a compiled module, with their ranks. */
export function traitsOf(module: Module): Map<string, Rank> {
  const bestLast = sitesOf(module).sort(
    (first, second) => RANKS.indexOf(second.rank) - RANKS.indexOf(first.rank),
  );
  return new Map([
    ...[...suspicionsOf(module).keys()].map((name) => [name, 'suspicion'] as const),
    ...bestLast.map(({ name, rank }) => [name, rank] as const),
  ]);
}

/** The module with one trait of any rank taken away, as far as it can be. */
export function withoutTrait(module: Module, name: string): Module {
  return suspicionsOf(module).get(name)?.() ?? withoutTraits(module, [name]);
}

/** The module with the named traits, none of them a suspicion, taken away as far as they can be. */
export function withoutTraits(module: Module, names: readonly string[]): Module {
  const sites = new Map(
    sitesOf(module).flatMap((site) =>
      names.includes(site.name) && site.node ? [[site.node, site] as const] : [],
    ),
  );
  const declarations = module.declarations.map((each) => sites.get(each)?.declaration?.(each) ?? each);
  return rewriteModule(
    { ...module, declarations },
    {
      expression: (rebuilt, original) => sites.get(original)?.expression?.(rebuilt) ?? rebuilt,
      statement: (rebuilt, original) => sites.get(original)?.statement?.(rebuilt) ?? [rebuilt],
    },
  );
}

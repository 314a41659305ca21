import type { Expression, Module, Statement } from './ir.ts';
import { operationNamed } from './operations/index.ts';
import { innerTypesOf, type Type, typeName } from './types.ts';
import { visitModule } from './walk.ts';

function typeTag(type: Type): string | undefined {
  if (type.kind === 'void' || type.kind === 'reference') return undefined;
  if (type.kind === 'array') {
    if (typeof type.count === 'number') return 'type:array';
    return type.count === 'runtime' ? 'type:runtime-array' : 'type:override-array';
  }
  if (type.kind === 'struct' || type.kind === 'pointer') return `type:${type.kind}`;
  return `type:${typeName(type.alias ? { ...type, alias: undefined } : type)}`;
}

/** `operator:add`, `builtin:clamp`; conversions and `bitcast` count as builtins. */
export function operationTag(name: string): string {
  const syntax = operationNamed(name)?.syntax;
  return `${syntax === 'unary' || syntax === 'binary' ? 'operator' : 'builtin'}:${name}`;
}

function expressionTag(expression: Expression): string | undefined {
  switch (expression.kind) {
    case 'operation':
      return operationTag(expression.name);
    case 'logical':
      return expression.operator === '&&' ? 'operator:logical-and' : 'operator:logical-or';
    case 'address':
    case 'deref':
      return `operator:${expression.kind}`;
    case 'construct':
    case 'call':
    case 'index':
    case 'member':
    case 'swizzle':
      return `expression:${expression.kind}`;
    default:
      return undefined;
  }
}

function statementTags(statement: Statement): (string | undefined)[] {
  switch (statement.kind) {
    case 'declare': {
      const { kind, type } = statement.symbol;
      return [`statement:${kind}`, type.kind === 'reference' ? `space:${type.space}` : undefined];
    }
    case 'assign':
      return statement.operation
        ? ['statement:compound-assign', operationTag(statement.operation)]
        : ['statement:assign'];
    case 'increment':
      return [statement.by === 1 ? 'statement:increment' : 'statement:decrement'];
    case 'evaluate':
      return ['statement:call'];
    case 'assert':
      return ['statement:const_assert'];
    case 'loop':
      return [
        'statement:loop',
        statement.continuing && 'statement:continuing',
        statement.breakIf && 'statement:break-if',
      ];
    default:
      return [`statement:${statement.kind}`];
  }
}

/** The features of the language that a module uses, sorted: the vocabulary of `Case.tags`. */
export function tagsOf(module: Module): string[] {
  const tags = new Set<string | undefined>(module.enables.map((name) => `enable:${name}`));
  const seen = new Set<Type>();
  const addType = (type: Type): void => {
    if (seen.has(type)) return;
    seen.add(type);
    tags.add(typeTag(type));
    for (const inner of innerTypesOf(type)) addType(inner);
    for (const { align, size } of type.kind === 'struct' ? type.members : []) {
      if (align !== undefined) tags.add('attribute:align');
      if (size !== undefined) tags.add('attribute:size');
    }
  };
  for (const declaration of module.declarations) {
    if (declaration.kind === 'alias') tags.add('statement:alias');
    if (declaration.kind !== 'function') continue;
    for (const { builtin } of declaration.parameters) tags.add(builtin && `value:${builtin}`);
  }
  visitModule(module, {
    expression: (expression) => {
      tags.add(expressionTag(expression));
      addType(expression.type);
    },
    statement: (statement) => {
      for (const tag of statementTags(statement)) tags.add(tag);
      if (statement.kind === 'declare') addType(statement.symbol.type);
    },
  });
  return [...tags].filter((tag) => tag !== undefined).sort();
}

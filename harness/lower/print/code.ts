/** C expressions as text that knows when it needs parentheses. */
import type { Type } from '../../kernel/types.ts';

/** How loosely an expression binds. Bitwise operators share a level, because readers do not know their order. */
const POSTFIX = 0;
const PREFIX = 1;
const PRODUCT = 2;
const SUM = 3;
const COMPARISON = 4;
const BITWISE = 5;
const CONDITIONAL = 6;

export interface Code {
  readonly text: string;
  readonly level: number;
  readonly operator?: string;
  /** What this is the negation, address or dereference of, so that doing it twice cancels. */
  readonly operand?: Code;
  /** The same bits as an unsigned value, where that takes no cast. */
  readonly unsigned?: Code;
  readonly literal?: number | boolean;
}

/** The code of a WGSL value or reference. */
export interface Typed extends Code {
  readonly type: Type;
}

export function typed({ text, level, operator, operand, unsigned, literal }: Code, type: Type): Typed {
  return { text, level, operator, operand, unsigned, literal, type };
}

export function atom(text: string, literal?: Code['literal']): Code {
  return { text, level: POSTFIX, literal };
}

function within(level: number, code: Code): string {
  return code.level <= level ? code.text : `(${code.text})`;
}

export function list(items: readonly Code[]): string {
  return items.map(({ text }) => text).join(', ');
}

export function call(callee: string, ...args: readonly Code[]): Code {
  return atom(`${callee}(${list(args)})`);
}

export function field(base: Code, name: string): Code {
  if (base.level === PREFIX && base.operator === '*')
    return atom(`${within(POSTFIX, base.operand!)}->${name}`);
  return atom(`${within(POSTFIX, base)}.${name}`);
}

export function subscript(base: Code, index: Code): Code {
  return atom(`${within(POSTFIX, base)}[${index.text}]`);
}

export function prefix(operator: string, operand: Code): Code {
  return { text: operator + within(POSTFIX, operand), level: PREFIX, operator, operand };
}

/** Applies a prefix operator that undoes `inverse`. */
export function cancelling(operator: string, inverse: string, operand: Code): Code {
  return operand.level === PREFIX && operand.operator === inverse
    ? operand.operand!
    : prefix(operator, operand);
}

export const addressOf = (place: Code): Code => cancelling('&', '*', place);
export const dereference = (pointer: Code): Code => cancelling('*', '&', pointer);

export function cast(typeName: string, operand: Code): Code {
  return { text: `(${typeName})${within(PREFIX, operand)}`, level: PREFIX };
}

/** Operators, their level, and the loosest left and right operands that need no parentheses. */
const BINARY = [
  { operators: ['*', '/', '%'], level: PRODUCT, left: PRODUCT, right: PREFIX },
  { operators: ['+', '-'], level: SUM, left: SUM, right: PRODUCT },
  { operators: ['==', '!=', '<', '<=', '>', '>='], level: COMPARISON, left: SUM, right: SUM },
  { operators: ['&', '|', '^', '<<', '>>'], level: BITWISE, left: PREFIX, right: PREFIX },
  { operators: ['&&', '||'], level: BITWISE, left: COMPARISON, right: COMPARISON },
];

export function binary(first: Code, operator: string, second: Code): Code {
  const { level, left, right } = BINARY.find(({ operators }) => operators.includes(operator))!;
  const isChain = level === BITWISE && first.operator === operator;
  return {
    text: `${within(isChain ? level : left, first)} ${operator} ${within(right, second)}`,
    level,
    operator,
  };
}

export function conditional(test: Code, ifTrue: Code, ifFalse: Code): Code {
  const [a, b, c] = [test, ifTrue, ifFalse].map((part) => within(COMPARISON, part));
  return { text: `${a} ? ${b} : ${c}`, level: CONDITIONAL };
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line && !line.startsWith('#') ? `  ${line}` : line));
}

/** Joins a type and a name as C programmers do: `int x`, `int *p`. */
export function declarator(typeName: string, name: string): string {
  return typeName.endsWith('*') ? typeName + name : `${typeName} ${name}`;
}

/** Carries values to the output, so that no statement is free to go wrong unseen. */
import * as b from '../../harness/kernel/build.ts';
import type { Expression, Statement } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { bool, isFloat, sameType, type Type, u32 } from '../../harness/kernel/types.ts';
import { pick } from '../draws.ts';
import { type Context, noteUse, noteWrite, type Site, type Variable } from './context.ts';
import { expression, sideOperand } from './expressions.ts';
import { partTypes } from './palette.ts';
import { floatFromInteger, fold, wordsOf } from './words.ts';

const WORDS_PER_STATEMENT = 6;

/** Folds the variables into the function's sink: `sum = (sum * 31u + x) * 31u + y`. */
export function gather(context: Context, variables: readonly Variable[]): Statement[] {
  const { sink } = context.frame;
  const words = variables.flatMap((variable) => {
    noteUse(context, variable);
    variable.unread = false;
    return wordsOf(variable.expression);
  });
  return times(Math.ceil(words.length / WORDS_PER_STATEMENT), (i) => {
    noteWrite(context, sink);
    const batch = words.slice(i * WORDS_PER_STATEMENT, (i + 1) * WORDS_PER_STATEMENT);
    return b.assign(sink.expression, fold(sink.expression, batch, pick(context.random, [3, 5, 7, 31, 33])));
  });
}

/** The variables of the innermost block whose values would be lost if it ended here. */
export function unreadVariables({ scope, frame }: Context): Variable[] {
  return scope.own.filter((variable) => variable.unread && variable !== frame.sink && !variable.pointee);
}

/** A value of any type that depends on a u32. */
export function dependingOn(site: Site, type: Type, word: Expression): Expression {
  const { random } = site;
  if (type.kind !== 'scalar') {
    const parts = partTypes(type);
    const carrier = random.nextInt(0, parts.length - 1);
    return b.construct(
      type,
      ...parts.map((part, i) => (i === carrier ? dependingOn(site, part, word) : sideOperand(site, part, 0))),
    );
  }
  if (isFloat(type)) return floatFromInteger(type, b.load(word));
  if (sameType(type, bool)) return b.operation('equal', b.operation('remainder', word, b.uint(3)), b.uint(1));
  const typed = sameType(type, u32) ? word : b.convert(type, word);
  return b.operation(pick(random, ['add', 'subtract', 'xor']), typed, expression(site, type, 1));
}

/** `if` and `switch`. `size` is about how many statements one may hold. */
import * as b from '../../harness/kernel/build.ts';
import type { Block, Expression, Statement, SwitchClause } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { bool, i32, sameType, u32 } from '../../harness/kernel/types.ts';
import { chance, pick, shuffled } from '../draws.ts';
import { below } from './access.ts';
import { condition, oneIn } from './conditions.ts';
import { type Context, nested } from './context.ts';
import { canJump, jump, returnStatement } from './jumps.ts';
import { unsuffixed } from './literals.ts';
import { block, blockEndingIn } from './statements.ts';

/** How the arms of a branch end: freely, or each with a `return`, which lets a function end in the branch. */
export type Ending = 'open' | 'return';

function arm(context: Context, size: number, ending: Ending, jumpShare: number): Block {
  const { random, uses } = context;
  if (ending === 'return') return blockEndingIn(context, size - 1, (inner) => [returnStatement(inner)]);
  if (uses['empty-blocks'] && chance(random, 0.25)) return [];
  return chance(random, jumpShare) ? blockEndingIn(context, size, jump) : block(context, size);
}

export function ifStatement(context: Context, size: number, ending: Ending = 'open'): Statement {
  const { random } = context;
  const test = condition(context, random.nextInt(1, 2));
  if (ending === 'open' && chance(random, 0.35))
    return { kind: 'if', condition: test, body: arm(context, size, ending, 0.15) };
  const share = random.nextInt(1, Math.max(1, size - 1));
  const rest = Math.max(1, size - share);
  const body = arm(context, share, ending, 0.2);
  const otherwise = chance(random, 0.3)
    ? [ifStatement(context, rest, ending)]
    : arm(context, rest, ending, 0);
  return { kind: 'if', condition: test, body, otherwise };
}

/** A selector, and values that it takes for a fair share of rows each. */
function selection(context: Context): { readonly selector: Expression; readonly values: number[] } {
  const { random } = context;
  const type = pick(random, [u32, i32]);
  const count = random.nextInt(3, 8);
  const selector = below(context, count, 1, type);
  if (chance(random, 0.6)) return { selector, values: times(count, (i) => i) };
  // Dense cases become jump tables; these are negative, sparse, or wrap around the ends of the type.
  const start = pick(random, [-2, 2 ** 31 - 2, 1000]);
  const stride = pick(random, [1, 1, 7, 2 ** 28]);
  const wrap = (value: number): number => (sameType(type, u32) ? value >>> 0 : value | 0);
  const spread = stride === 1 ? selector : b.operation('multiply', selector, b.literal(type, stride));
  return {
    selector: b.operation('add', spread, b.literal(type, wrap(start))),
    values: times(count, (i) => wrap(start + i * stride)),
  };
}

export function switchStatement(outer: Context, size: number, ending: Ending = 'open'): Statement {
  const { random } = outer;
  const { selector, values } = selection(outer);
  const context = { ...outer, mayBreak: ending === 'open' };
  const count = Math.min(values.length, pick(random, [1, 2, 3, 3, 4, 4]), Math.max(2, size));
  // One value is left over for the default, which may share a clause and stand anywhere.
  const named = shuffled(random, values).slice(1, random.nextInt(count, values.length));
  const labels = shuffled<Expression | 'default'>(random, [
    'default',
    ...named.map((value) => unsuffixed(context, b.literal(selector.type, value))),
  ]);
  const clauses = times(
    count,
    (i): SwitchClause => ({
      selectors: labels.filter((_, j) => j % count === i),
      body: arm(context, Math.max(1, Math.round(size / count)), ending, i === 0 ? 0 : 0.35),
    }),
  );
  return { kind: 'switch', selector, clauses };
}

/** `if rare { ...; break; }` */
export function guardedJump(context: Context): Statement | undefined {
  if (!canJump(context)) return undefined;
  const test = oneIn(context, context.random.nextInt(3, 5), 1);
  return { kind: 'if', condition: test, body: blockEndingIn(context, context.random.nextInt(0, 1), jump) };
}

/** One return from the entry point, which few rows take. Their outputs must stay as they were. */
export function earlyExit(context: Context): Statement | undefined {
  const { frame, mayReturn, trips, made } = context;
  if (!frame.isEntryPoint || !mayReturn || trips > 5 || made.has('exit')) return undefined;
  return { kind: 'if', condition: oneIn(context, 16, 1), body: [{ kind: 'return' }] };
}

/** Code that never runs, behind a condition that the compiler can see through or one that it may not. */
export function deadBranch(context: Context): Statement {
  const { random } = context;
  const quiet = { ...context, discarded: true };
  const never = chance(random, 0.5)
    ? b.literal(bool, false)
    : b.operation('greater', below(quiet, 5, 1), b.uint(4));
  if (chance(random, 0.7)) return { kind: 'if', condition: never, body: block(quiet, 1) };
  return {
    kind: 'while',
    condition: never,
    body: block(nested(quiet, { mayBreak: true, onContinue: undefined }), 1),
  };
}

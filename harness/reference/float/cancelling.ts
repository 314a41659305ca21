/**
 * A compiler may turn `(a + b) - a` into `b`, which undoes a compensated sum, and `(a - b) + c` into `a + (c - b)`,
 * which loses digits of `c` that the written order keeps. No choice of rounding shows either.
 */
import type { Arithmetic } from './nominal.ts';

/** Enough for a matrix's worth of sums between the addition and the subtraction. */
const REMEMBERED = 16;

/** Terms cancel where their sum is at most this share of them. */
const CANCELLED = 1 / 16;

type Add = (x: number, y: number) => number;

interface Sum {
  readonly a: number;
  readonly b: number;
  readonly total: number;
}

/** `x + y`, if `x` is the sum or its negative, and `y` takes one of its terms away again. */
function leftOver({ a, b, total }: Sum, x: number, y: number): number | undefined {
  if (x !== total && x !== -total) return undefined;
  const sign = x / total;
  if (y === -sign * a) return sign * b;
  return y === -sign * b ? sign * a : undefined;
}

/** `x + y` with `y` added to one term first, whichever errs more, if `x` is the sum or its negative. */
function regrouped(add: Add, { a, b, total }: Sum, x: number, y: number): number | undefined {
  if (y === 0 || (x !== total && x !== -total)) return undefined;
  const [p, q] = x === total ? [a, b] : [-a, -b];
  const [one, other] = [add(add(p, y), q), add(p, add(q, y))];
  return Math.abs(one - x - y) > Math.abs(other - x - y) ? one : other;
}

/** A recent sum that was rounded is known again by its value. */
function undoing(add: Add): Add {
  const recent: Sum[] = [];
  let count = 0;
  return (a, b) => {
    for (let age = 1; age <= recent.length; age++) {
      const sum = recent[(count - age) % REMEMBERED]!;
      const term = leftOver(sum, a, b) ?? leftOver(sum, b, a);
      if (term !== undefined) return term;
    }
    const total = add(a, b);
    if (total && Number.isFinite(total) && (total - a !== b || total - b !== a))
      recent[count++ % REMEMBERED] = { a, b, total };
    return total;
  };
}

/** So is one whose terms cancelled, but only once and briefly, since it is often a mere zero. */
function regrouping(add: Add): Add {
  const recent = new Array<Sum | undefined>(REMEMBERED).fill(undefined);
  let count = 0;
  return (a, b) => {
    let total: number | undefined;
    for (let age = Math.min(count, REMEMBERED); age > 0 && total === undefined; age--) {
      const place = (count - age) % REMEMBERED;
      const sum = recent[place];
      total = sum && (regrouped(add, sum, a, b) ?? regrouped(add, sum, b, a));
      if (total !== undefined) recent[place] = undefined;
    }
    total ??= add(a, b);
    recent[count++ % REMEMBERED] = Math.abs(total) < CANCELLED * Math.abs(a) ? { a, b, total } : undefined;
    return total;
  };
}

export function cancelling(arithmetic: Arithmetic): Arithmetic {
  return (format) => {
    const machine = arithmetic(format);
    machine.add = undoing(regrouping(machine.add.bind(machine) as Add)) as typeof machine.add;
    return machine;
  };
}

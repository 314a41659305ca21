/** A compiler may turn `(a + b) - a` into `b`, which undoes a compensated sum. No choice of rounding shows that. */
import type { Arithmetic } from './nominal.ts';

/** Enough for a matrix's worth of sums between the addition and the subtraction. */
const REMEMBERED = 16;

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

/** A recent sum that was rounded is known again by its value. */
export function cancelling(arithmetic: Arithmetic): Arithmetic {
  return (format) => {
    const machine = arithmetic(format);
    const add = machine.add.bind(machine);
    const recent: Sum[] = [];
    let count = 0;
    machine.add = (x, y) => {
      for (let age = 1; age <= recent.length; age++) {
        const sum = recent[(count - age) % REMEMBERED]!;
        const term = leftOver(sum, x as number, y as number) ?? leftOver(sum, y as number, x as number);
        if (term !== undefined) return term;
      }
      const [a, b, total] = [x as number, y as number, add(x, y) as number];
      if (total && Number.isFinite(total) && (total - a !== b || total - b !== a))
        recent[count++ % REMEMBERED] = { a, b, total };
      return total;
    };
    return machine;
  };
}

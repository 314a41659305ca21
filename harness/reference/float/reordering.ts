/**
 * What compilers do to sums whose terms cancel, which no choice of rounding shows. `(a + b) - a` becomes `b`, which undoes
 * a compensated sum. `(a - b) + c` becomes `a + (c - b)` and `(a - 8) * 0.1` becomes `a * 0.1 - 0.8`, which lose digits.
 */
import { type Format, nearest } from '../../kernel/formats.ts';
import type { Arithmetic } from './nominal.ts';

/** Enough for a matrix's worth of sums between the addition and the subtraction. */
const REMEMBERED = 16;

/** Terms cancel where their sum is at most this share of them. */
const CANCELLED = 1 / 16;

type Operator = (x: number, y: number) => number;
type Terms = readonly [number, number];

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
function undoing(add: Operator): Operator {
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

interface Cancellation extends Sum {
  /** How many sums came before it. */
  readonly time: number;
  /** Whether a term is a constant. */
  readonly folds: boolean;
}

/** So is one whose terms cancelled, but only once and briefly, since it is often a mere zero. */
class Cancellations {
  private readonly recent: Cancellation[] = [];
  /** The differences of close constants, such as the edges of a `smoothstep`. */
  private readonly widths = new Set<number>();
  private time = 0;

  constructor(private readonly constants: ReadonlySet<number>) {}

  note(a: number, b: number, total: number): number {
    const { recent, constants } = this;
    if (recent.length > 0 && recent[0]!.time <= this.time - REMEMBERED) recent.shift();
    if (Math.abs(total) < CANCELLED * Math.abs(a)) {
      const [first, second] = [constants.has(Math.abs(a)), constants.has(Math.abs(b))];
      if (first && second) this.widths.add(Math.abs(total));
      recent.push({ a, b, total, time: this.time, folds: first || second });
    }
    this.time++;
    return total;
  }

  /** The terms of the oldest that makes `x` or its negative. With a `factor`, only if two constants would fold. */
  take(x: number, factor?: number): Terms | undefined {
    const { recent } = this;
    for (let i = 0; i < recent.length; i++) {
      const { a, b, total, folds } = recent[i]!;
      if (x !== total && x !== -total) continue;
      if (factor !== undefined && !(folds && this.isConstant(factor))) continue;
      recent.splice(i, 1);
      return x === total ? [a, b] : [-a, -b];
    }
    return undefined;
  }

  private isConstant(x: number): boolean {
    return this.constants.has(Math.abs(x)) || this.widths.has(Math.abs(x));
  }
}

/** Adds `y` to one term of `x` first, whichever errs more. */
function regrouping(add: Operator, sums: Cancellations): Operator {
  const regrouped = (x: number, y: number): number | undefined => {
    const terms = y === 0 ? undefined : sums.take(x);
    if (!terms) return undefined;
    const [a, b] = terms;
    const [one, other] = [add(add(a, y), b), add(a, add(b, y))];
    return Math.abs(one - x - y) > Math.abs(other - x - y) ? one : other;
  };
  // A regrouped sum is not noted, since its terms no longer make it.
  return (x, y) => regrouped(x, y) ?? regrouped(y, x) ?? sums.note(x, y, add(x, y));
}

/** The infinity that the terms of one sign make, if they are added first. */
function overflowOf(format: Format, terms: readonly number[]): number | undefined {
  let [above, below] = [0, 0];
  for (const term of terms) {
    if (term > 0) above += term;
    else below += term;
  }
  const larger = nearest(format, above > -below ? above : below);
  return Number.isFinite(larger) ? undefined : larger;
}

export function reordering(arithmetic: Arithmetic): Arithmetic {
  const constants = new Set<number>();
  const machineFor: Arithmetic = (format) => {
    const machine = arithmetic(format);
    const bound = (name: 'add' | 'multiply' | 'divide'): Operator => machine[name].bind(machine) as Operator;
    const [add, multiply, divide] = [bound('add'), bound('multiply'), bound('divide')];
    const sums = new Cancellations(constants);
    // Only to fold two constants: for any product, the zero between a body and itself would swamp the forces on it.
    const distributed = (scale: Operator, x: number, y: number): number | undefined => {
      const terms = sums.take(x, y);
      return terms && add(scale(terms[0], y), scale(terms[1], y));
    };
    const operators: Record<string, Operator> = {
      add: undoing(regrouping(add, sums)),
      multiply: (x, y) => distributed(multiply, x, y) ?? distributed(multiply, y, x) ?? multiply(x, y),
      divide: (x, y) => distributed(divide, x, y) ?? divide(x, y),
    };
    const inOrder = machine.sum.bind(machine);
    const sum = (terms: readonly number[]) => overflowOf(format, terms) ?? inOrder(terms);
    return Object.assign(machine, operators, { sum });
  };
  return Object.assign(machineFor, { constants });
}

/** The machines on which the reference runs the table's meanings. */
import { type Format, nearest } from '../../kernel/formats.ts';
import { QUOTIENT } from '../../kernel/operations/functions.ts';
import type { Discrete, FloatFunction, Machine } from '../../kernel/operations/meaning.ts';
import type { ScalarName } from '../../kernel/types.ts';
import {
  type Datum,
  dependingOn,
  highOf,
  isUndetermined,
  join,
  lowOf,
  nominalOf,
  range,
  settle,
} from '../datum.ts';
import { approximate } from './approximate.ts';
import { add, divide, multiply, negate, oneOf } from './arithmetic.ts';
import { compare } from './compare.ts';
import { convert, toBits, withBits } from './convert.ts';
import { applyDiscrete } from './discrete.ts';
import { nominalNumber, type Site } from './site.ts';
import { sumInAnyOrder } from './sum.ts';

export function withNominal(datum: Datum, nominal: number, line: number | undefined): Datum {
  if (isUndetermined(datum)) return dependingOn(datum, nominal, line);
  return range(nominal, Math.min(lowOf(datum), nominal), Math.max(highOf(datum), nominal));
}

/** Bounds arithmetic in every order. A class, so that the machines of all sites share their methods. */
export class AnyOrder implements Machine, Site {
  #written: WrittenOrder | undefined;

  constructor(
    readonly format: Format,
    readonly line: number | undefined,
  ) {}

  get written(): WrittenOrder {
    this.#written ??= new WrittenOrder(this.format, this.line);
    return this.#written;
  }

  negate(x: Datum): Datum {
    return negate(this, x);
  }

  add(x: Datum, y: Datum): Datum {
    return add(this, x, y, 1);
  }

  subtract(x: Datum, y: Datum): Datum {
    return add(this, x, y, -1);
  }

  multiply(x: Datum, y: Datum): Datum {
    return multiply(this, x, y);
  }

  divide(x: Datum, y: Datum): Datum {
    return divide(this, x, y);
  }

  sum(terms: readonly Datum[]): Datum {
    return terms.reduce((x, y) => add(this, x, y, 1));
  }

  call(fn: FloatFunction, x: Datum, y: Datum = 0): Datum {
    if (!fn.inherited) return approximate(this, fn, x, y);
    const inherited = fn.inherited(this.written, settle(x), settle(y)) as Datum;
    if (fn.error) return this.either(approximate(this, fn, x, y), inherited);
    return withNominal(
      inherited,
      nearest(this.format, fn.real(nominalNumber(x), nominalNumber(y))),
      this.line,
    );
  }

  compare(test: (x: number, y: number) => boolean, x: Datum, y: Datum): Datum {
    return compare(this, test, x, y);
  }

  select(ifFalse: Datum, ifTrue: Datum, condition: Datum, scalar: ScalarName = this.format.name): Datum {
    if (typeof condition !== 'object') return condition ? ifTrue : ifFalse;
    const [likely, other] = condition.nominal ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
    if (isUndetermined(condition)) return dependingOn(condition, nominalOf(likely), this.line);
    return scalar === this.format.name ? oneOf(this, likely, other) : join(likely, other, scalar, this.line);
  }

  either(usual: Datum, other: Datum): Datum {
    return join(usual, other, this.format.name, this.line);
  }

  discrete(fn: Discrete, a: Datum, b?: Datum, c?: Datum, d?: Datum): Datum {
    return applyDiscrete(fn, this.line, a, b, c, d);
  }

  convert(x: Datum, from: ScalarName, to: ScalarName): Datum {
    return convert(x, from, to, this.line);
  }

  toBits(x: Datum, scalar: ScalarName): Datum {
    return toBits(x, scalar, this.line);
  }

  fromBits(bits: Datum, scalar: ScalarName): Datum {
    return withBits(bits, scalar, this.line);
  }
}

/** Composes intervals along the expression as the spec writes it, for an accuracy that is inherited. */
class WrittenOrder extends AnyOrder {
  override get written(): WrittenOrder {
    return this;
  }

  override add(x: Datum, y: Datum): Datum {
    return settle(super.add(x, y));
  }

  override subtract(x: Datum, y: Datum): Datum {
    return settle(super.subtract(x, y));
  }

  override multiply(x: Datum, y: Datum): Datum {
    return settle(super.multiply(x, y));
  }

  override divide(x: Datum, y: Datum): Datum {
    return approximate(this, QUOTIENT, x, y);
  }

  override sum(terms: readonly Datum[]): Datum {
    return terms.length > 2 ? sumInAnyOrder(this, terms) : settle(super.sum(terms));
  }
}

/** Operands that cover a domain at every scale and crowd at its landmarks. */
import type { Random } from 'fast-check';
import {
  type Format,
  roundDown,
  roundUp,
  scalarFromBits,
  scalarToBits,
} from '../../harness/kernel/formats.ts';
import { times } from '../../harness/kernel/times.ts';
import { buildValue, U32_MAX, type Value } from '../../harness/kernel/values.ts';
import { chance, fraction, pick } from '../draws.ts';
import { type Landmarks, landmarksOf, seamsOf } from './domains.ts';
import type { Subject } from './subjects.ts';

/** Numbers the floats in order, with zero at zero. */
const ordinalOf = (format: Format, x: number): number =>
  Math.sign(x) * scalarToBits(Math.abs(x), format.name);
const floatAt = (format: Format, n: number): number =>
  Math.sign(n) * scalarFromBits(Math.abs(n), format.name);

/** Draws from a domain. `earlier` is the same component of the operand before, for results that cancel. */
function floatSampler(random: Random, format: Format, landmarks: Landmarks): (earlier?: number) => number {
  const [low, high] = [roundUp(format, landmarks[0]!), roundDown(format, landmarks.at(-1)!)];
  const [first, last] = [ordinalOf(format, low), ordinalOf(format, high)];
  const signed = (x: number) => (random.nextBoolean() ? x : -x);
  const between = (a: number, b: number) => a + (b - a) * fraction(random);
  const near = (x: number, offset: number) => ordinalOf(format, x) + signed(Math.floor(offset));
  const atAnyScale = () => 2 ** between(-1, format.precision);

  const draws: ((earlier: number | undefined) => number)[] = [
    () => near(pick(random, landmarks), atAnyScale()),
    // An approximation is usually at its worst over the last few percent of its range.
    () => near(pick(random, landmarks), between(0, 2 ** (format.precision - 4))),
    () => near(random.nextInt(0, 2 ** random.nextInt(1, format.precision)) * signed(0.5), between(0, 3)),
    () => random.nextInt(first, last),
    () => ordinalOf(format, between(low, high)),
    () => ordinalOf(format, between(Math.max(low, -4), Math.min(high, 4))),
    (earlier) => (earlier === undefined ? random.nextInt(first, last) : near(signed(earlier), atAnyScale())),
  ];
  return (earlier) => {
    for (;;) {
      const ordinal = pick(random, draws)(earlier);
      if (ordinal >= first && ordinal <= last) return floatAt(format, ordinal);
    }
  };
}

/** The values of each operand. */
export function sampleOperands(random: Random, subject: Subject, rows: number): Value[][] {
  const { format, overload } = subject;
  const exponent = () =>
    random.nextInt(-format.bias - format.precision, format.bias + 1) >> (chance(random, 0.5) ? 0 : 3);
  let earlier: number[] = [];
  return overload.parameters.map((type, operand) => {
    const float = floatSampler(random, format, landmarksOf(subject, operand));
    const drawn: number[] = [];
    const column = times(rows, () =>
      buildValue(type, (scalar) => {
        if (scalar === 'i32') return exponent();
        if (scalar === 'u32') return random.nextInt(0, U32_MAX);
        drawn.push(float(earlier[drawn.length]));
        return drawn.at(-1)!;
      }),
    );
    earlier = drawn;
    return column;
  });
}

/** Up to `count` operands, evenly spread, from the eighth of a binade on the tight side of each seam. */
export function sampleSeams(random: Random, subject: Subject, count: number): number[] {
  const { format } = subject;
  const stretch = 2 ** (format.precision - 4);
  const stride = Math.max(stretch / count, 1);
  return seamsOf(subject).flatMap(([at, side]) =>
    times(stretch / stride, (i) =>
      floatAt(format, ordinalOf(format, at) + side * (i * stride + random.nextInt(1, stride))),
    ),
  );
}

/** The floats whose bits count up from `start`. */
export function consecutiveFloats(format: Format, start: number, count: number): number[] {
  return times(count, (i) => scalarFromBits(start + i, format.name));
}

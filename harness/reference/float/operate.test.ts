import { describe, expect, test } from 'vitest';
import { OPERATIONS } from '../../kernel/operations/index.ts';
import { abstractFloat, f16, f32, i32, matrix, scalarOf, u32, vector } from '../../kernel/types.ts';
import { buildValue } from '../../kernel/values.ts';
import {
  allows,
  causeOf,
  type Datum,
  describeDatum,
  fromBits,
  isUndetermined,
  nominalOf,
  possibleValues,
  settle,
} from '../datum.ts';
import { scalarsOf } from './nested.ts';
import { materializeData, operationFunction } from './operate.ts';
import { on, single, typed } from './testing/apply.ts';

const { fround } = Math;
const text = (datum: Datum) => describeDatum(datum, 'f32');
const SUBNORMAL = 2 ** -130;

describe('one operation on loaded operands', () => {
  test('rounds either way, even where a double would lose the smaller term', () => {
    expect(text(single('add', 1, 2 ** -100))).toBe('1 to 1.0000001');
    expect(text(single('subtract', 1, 2 ** -100))).toBe('0.99999994 to 1');
    expect(settle(single('subtract', 1 + 2 ** -23, 1))).toBe(2 ** -23);
    expect(describeDatum(on(f16)('add', 2048, 1), 'f16')).toBe('2048 to 2050');
  });

  test('divides within 2.5 ULP', () => {
    const allowed = [-3, -2, 2, 3].map((ulps) => allows(single('divide', 9, 3), 3 + ulps * 2 ** -22));
    expect(allowed).toEqual([false, true, true, false]);
  });

  test("refuses lavapipe's log just below 0.5, and allows it at 0.5", () => {
    const off = (x: number, ulps: number) => allows(single('log', x), Math.log(x) + ulps * 2 ** -24);
    const x = fround(0.49723849);
    expect([off(x, 2.99), off(x, 3.2), off(x, -3.2), off(0.5, 7.9), off(0.5, 8.1)]).toEqual([
      true,
      false,
      false,
      true,
      false,
    ]);
  });

  test('inherits the bound of sqrt from a division and inverseSqrt', () => {
    const allowed = [4, 7].map((ulps) => allows(single('sqrt', 9), 3 + ulps * 2 ** -22));
    expect(allowed).toEqual([true, false]);
  });

  test('adds the terms of a dot product in any order', () => {
    expect(text(single('dot', [2 ** 23, -(2 ** 22), 0.5], [2, 4, 1]))).toBe('0 to 2');
  });

  test('may factor out an operand that it has twice, as lavapipe does', () => {
    const [a, b] = [fround(6.3499), fround(-0.817183)];
    expect(allows(single('dot', [b, b, 1], [a, 1, b]), fround(-6.8233957))).toBe(true);
  });

  test('may fuse fma or not', () => {
    const x = 1 + 2 ** -12;
    const result = single('fma', x, 2 * x, -2);
    expect([2 ** -11, 2 ** -11 + 2 ** -24, 2 ** -11 - 2 ** -24].map((y) => allows(result, 2 * y))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('may flush operands and results, but a select keeps a subnormal', () => {
    expect(text(single('multiply', SUBNORMAL, 2 ** 127))).toBe('0 to 0.125');
    expect(allows(single('multiply', 2 ** -100, 2 ** -30), 0)).toBe(true);
    expect(possibleValues(single('greater', SUBNORMAL, 0))).toEqual([false, true]);
    expect(allows(single('min', SUBNORMAL, 2 * SUBNORMAL), 2 * SUBNORMAL)).toBe(true);
    expect(typed('select', [f32, f32, { kind: 'scalar', name: 'bool' }])(1, SUBNORMAL, true)).toBe(SUBNORMAL);
  });

  test('may take a subnormal for a zero in min and max, but not for a normal number', () => {
    expect(allows(single('min', 0, SUBNORMAL), SUBNORMAL)).toBe(true);
    expect(allows(single('max', -SUBNORMAL, 0), -SUBNORMAL)).toBe(true);
    expect(allows(single('min', SUBNORMAL, 2 ** -126), 2 ** -126)).toBe(false);
    expect(text(typed('max', [f16, f16])(-(2 ** -20), 0))).toBe('0');
  });

  test('clamps to the median too where the bounds cross', () => {
    expect(text(single('clamp', 5, 2, 1))).toBe('1 to 2');
  });

  test.each<[string, ...number[]]>([
    ['multiply', 2 ** 127, 2],
    ['add', Infinity, 1],
    ['divide', 1, 2 ** 127],
    ['divide', 1, 0],
    ['sin', fround(Math.PI)],
    ['sqrt', 0],
    ['log', -1],
    ['atan2', 0, 1],
    ['pow', -2, 2],
    ['smoothstep', 1, 1, 0],
  ])('leaves %s of %d undetermined, with its line', (name, ...args) => {
    const result = single(name, ...args);
    expect([isUndetermined(result), causeOf(result).line]).toEqual([true, 7]);
  });

  test('gives a determinant a nominal value and no bound', () => {
    const result = typed('determinant', [matrix(2, 2, f32)])([
      [1, 2],
      [3, 4],
    ]);
    expect([isUndetermined(result), nominalOf(result)]).toEqual([true, -2]);
  });

  test('may flush a subnormal result, in every overload but those of select and f32(f32)', () => {
    const keeping = new Set();
    for (const operation of OPERATIONS.filter(({ meaning }) => meaning))
      for (const overload of operation.overloads.filter(({ result }) => scalarOf(result) === f32))
        for (const place of overload.parameters.keys())
          for (const other of [-1, 0, 1]) {
            const operands = overload.parameters.map((type, i) =>
              buildValue(type, (scalar) =>
                scalar !== 'f32' ? 0 : i === place ? SUBNORMAL : i === 2 ? other : 1,
              ),
            );
            const results = scalarsOf<Datum>(operationFunction(operation, overload)(...operands));
            if (results.some((datum) => nominalOf(datum) === SUBNORMAL && !allows(datum, 0)))
              keeping.add(operation.name);
          }
    expect([...keeping]).toEqual(['select', 'convert']);
  });

  test('allows its own nominal value, in every overload', () => {
    const samples = [0.3, -0.7, 1.25, 2, 0.05, -3, 0];
    let next = 0;
    const operand = (scalar: string) => {
      const x = samples[next++ % samples.length]!;
      const values = {
        bool: x > 1,
        i32: x | 0,
        u32: next % 9,
        'abstract-int': BigInt(next % 9),
        f16: Math.round(x * 64) / 64,
      };
      return values[scalar as 'bool'] ?? fround(x);
    };
    const failures = OPERATIONS.filter(({ meaning }) => meaning).flatMap((operation) =>
      operation.overloads.flatMap((overload) =>
        scalarsOf<Datum>(
          operationFunction(
            operation,
            overload,
          )(...overload.parameters.map((type) => buildValue(type, operand))),
        )
          .filter((datum) => !allows(datum, nominalOf(datum) as number))
          .map(() => operation.name),
      ),
    );
    expect(failures).toEqual([]);
  });
});

describe('what follows from an uncertain float', () => {
  test('includes a comparison of an exact sum that rounds once its terms are moved', () => {
    const zero = single('subtract', 1000, 1000);
    expect(possibleValues(single('less', zero, fround(1e-5)))).toEqual([false, true]);
    expect([0.25, 0.001, 3.4e38].map((y) => single('less', zero, fround(y)))).toEqual([true, true, true]);
  });

  test('includes the arithmetic of an arm that a select may take', () => {
    const maybe = single('less', single('divide', 6, 3), 2);
    const picked = typed('select', [f32, f32, { kind: 'scalar', name: 'bool' }])(
      0.5,
      single('subtract', 1e8, 1e8),
      maybe,
    );
    expect([text(picked), allows(single('add', picked, 1), 0)]).toEqual(['0 to 0.5', true]);
  });

  const aboutTwo = single('divide', 6, 3);

  test('is a small set of integers or booleans', () => {
    const truncated = typed('convert', [f32], i32)(aboutTwo);
    expect(describeDatum(typed('multiply', [i32, i32])(truncated, 10), 'i32')).toBe('10 or 20');
    expect(single('less', aboutTwo, 2.5)).toBe(true);
    expect(possibleValues(single('equal', aboutTwo, 2))).toEqual([false, true]);
  });

  test('takes in the turning points of a function', () => {
    const aroundZero = single('subtract', aboutTwo, 2);
    expect(allows(single('abs', aroundZero), 0)).toBe(true);
    expect(isUndetermined(single('divide', 1, aroundZero))).toBe(true);
  });

  test('has several bit patterns', () => {
    const bits = typed('bitcast', [f32], u32);
    expect(possibleValues(bits(0))).toEqual([0, 0x8000_0000]);
    expect(possibleValues(bits(2 ** -149))).toEqual([1, 0, 0x8000_0000]);
    expect(describeDatum(typed('pack2x16float', [vector(2, f32)])([1, 2049]), 'u32')).toBe(
      `${0x68003c00} or ${0x68013c00}`,
    );
  });

  test('keeps the payload of a NaN as its nominal bits', () => {
    const result = typed('bitcast', [f32], u32)(fromBits(0x7fc0_1234, 'f32'));
    expect([isUndetermined(result), nominalOf(result)]).toEqual([true, 0x7fc0_1234]);
  });
});

describe('abstract floats', () => {
  const abstract = on(abstractFloat);
  const narrowed = (datum: Datum) => text(materializeData(datum, abstractFloat, f32) as Datum);

  test('round either way to f32', () => {
    expect([narrowed(0.1), narrowed(0.25)]).toEqual(['0.099999994 to 0.1', '0.25']);
  });

  test('subtract as doubles, and divide no worse than f32', () => {
    expect(narrowed(abstract('subtract', 2 ** 24 + 1, 2 ** 24))).toBe('1');
    expect(narrowed(abstract('divide', 9, 3))).toBe('2.9999993 to 3.0000007');
    expect(nominalOf(abstract('divide', 1, 3))).toBe(1 / 3);
  });
});

describe("a lowered backend's own bound", () => {
  const x = 1 + 2 ** -4;
  const off = (ulps: number) => x ** 2 + ulps * 2 ** -23;

  test('is allowed where it is wider', () => {
    expect([15, 17].map((ulps) => allows(on(f32, 'opencl')('pow', x, 2), off(ulps)))).toEqual([true, false]);
    expect(allows(single('pow', x, 2), off(15))).toBe(false);
  });

  test('is carried into later arithmetic', () => {
    const opencl = on(f32, 'opencl');
    expect(allows(opencl('add', opencl('mix', 1, 2, fround(0.3)), 1), 2.3009)).toBe(true);
  });

  test("takes nothing from WGSL's", () => {
    expect(allows(on(f32, 'cuda')('sin', 1), Math.sin(1) + 2 ** -12)).toBe(true);
  });
});

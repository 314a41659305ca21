import { expect, it } from 'vitest';
import { defaultTolerance } from './default-tolerance.ts';
import { kindOf } from './machine/scalars.ts';

const [F32, F16] = [kindOf('f32'), kindOf('f16')];
const SCORES = [0, 0.5, -3, 2, 4.5];

const defaultFor = (singles, halves = []) =>
  defaultTolerance((visit) => {
    for (const value of singles) visit(F32, value);
    for (const value of halves) visit(F16, value);
  });

it.each([-1e4, -1e9, -3.4e38])('a mask of %d excuses no error in the scores beside it', (mask) => {
  const { tolerance, allowance } = defaultFor([...SCORES, ...Array(500).fill(mask)]);
  expect(tolerance).toEqual(defaultFor(SCORES).tolerance);
  expect([allowance(F32, 0), allowance(F32, mask)]).toEqual([2e-5 * 2, 2e-5 * -mask]);
});

it.each([
  ['values that leave no gap', [0.5, 0.5, 0.5, 0.5, 30, 900, 3e4]],
  ['a few small values among large ones', [0, 0.1, 0.2, 5e4, 6e4]],
  ['the flat parts and the edges of a picture', [0, 0, 0.5, 0.5, 571, 571]],
  ['tiny values among small ones', [1e-30, 1e-20, 1e-12, 1e-9, 0.5]],
])('%s share the mean of their buffer', (_name, values) => {
  const mean = values.reduce((a, b) => a + b) / values.length;
  expect(defaultFor(values).allowance(F32, values[0]) / mean).toBeCloseTo(2e-5, 12);
});

it('a mask excuses no error in zeros either, unless a bound holds them', () => {
  const { allowance } = defaultFor([0, 0, 0, 0, -1e9]);
  expect([allowance(F32, 0, false), allowance(F32, 0, true)]).toEqual([2e-5, 2e-5 * 2e8]);
});

it('a half does not loosen the singles beside it', () => {
  const { tolerance, allowance } = defaultFor([1], [1]);
  expect([tolerance.rel, allowance(F32, 1), allowance(F16, 1)]).toEqual([2e-5, 2e-5, 4e-3]);
});

it('a subnormal may be flushed, and the least normal may not', () => {
  const { allowance } = defaultFor([1e-44, 2e-38]);
  expect(allowance(F32, 1e-44)).toBeGreaterThanOrEqual(1e-44);
  expect(allowance(F32, 2e-38)).toBeLessThan(1e-42);
});

import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { expect, test } from 'vitest';
import {
  FORMATS,
  halfFromBits,
  halfToBits,
  lowestBitOf,
  roundDown,
  roundUp,
  scalarFromBits,
  spacing,
  ulp,
} from './formats.ts';

const { f32, f16 } = FORMATS;

test('the ULP of a power of two is the spacing below it', () => {
  expect([ulp(f32, 1), ulp(f32, 1.5), ulp(f32, -2)]).toEqual([2 ** -24, 2 ** -23, 2 ** -23]);
  expect([ulp(f32, 0), ulp(f16, 1e9)]).toEqual([2 ** -149, 32]);
});

test('every pair of neighbouring f16 values encloses its midpoint', () => {
  const wrong = [];
  for (let bits = 0; bits < 0x7bff; bits++) {
    const [low, high] = [scalarFromBits(bits, 'f16'), scalarFromBits(bits + 1, 'f16')];
    const middle = (low + high) / 2;
    if (roundDown(f16, middle) !== low || roundUp(f16, middle) !== high || roundUp(f16, low) !== low)
      wrong.push(bits);
  }
  expect(wrong).toEqual([]);
});

test('the lowest set bit', () => {
  expect([1, 12, -0.375, 1 + 2 ** -52, 1 + 2 ** -21].map(lowestBitOf)).toEqual([0, 2, -3, -52, -21]);
});

test('f16 bits agree with an independent implementation, at every value and between any two', () => {
  const view = new DataView(new ArrayBuffer(2));
  const wrong = [];
  for (let bits = 0; bits < 0x10000; bits++) {
    view.setUint16(0, bits);
    const value = getFloat16(view, 0);
    if (!Object.is(halfFromBits(bits), value)) wrong.push(bits);
    for (const near of [value, value + spacing(FORMATS.f16, value) / 2, value * 1.0003]) {
      setFloat16(view, 0, near);
      if (halfToBits(near) !== (Number.isNaN(near) ? 0x7e00 : view.getUint16(0))) wrong.push(near);
    }
  }
  expect(wrong).toEqual([]);
});

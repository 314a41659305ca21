import { expect, test } from 'vitest';
import { formatOf } from '../../kernel/formats.ts';
import { fusing } from './fusing.ts';

// A * A and B * C both round to 1 + 2^-11.
const [A, B, C] = [1 + 2 ** -12, 1 + 3 * 2 ** -13, 1 + 2 ** -13];

test.each([
  ['left', 2 ** -24],
  ['right', -3 * 2 ** -26],
])('of two products that round alike, the %s one is fused', (side, residue) => {
  const m = fusing(side)(formatOf('f32'));
  expect(m.subtract(m.multiply(A, A), m.multiply(B, C))).toBe(residue);
});

test('a factor of 1 does not hide the other product', () => {
  const m = fusing('left')(formatOf('f32'));
  expect(m.subtract(m.multiply(A, A), m.multiply(m.multiply(B, C), 1))).toBe(2 ** -24);
});

test.each(['left', 'right'])('a lone product is fused on either side, with its sign (%s)', (side) => {
  const m = fusing(side)(formatOf('f32'));
  expect(m.add(m.multiply(A, A), -1)).toBe(2 ** -11 + 2 ** -24);
  expect(m.subtract(1, m.multiply(A, A))).toBe(-(2 ** -11 + 2 ** -24));
  expect(m.add(1, m.multiply(-A, A))).toBe(-(2 ** -11 + 2 ** -24));
  expect(m.add(3, 2 ** -30)).toBe(3);
});

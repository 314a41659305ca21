import { expect, test } from 'vitest';
import { verdictOf } from '../testing/kernels.ts';
import { tokenize } from './lexer.ts';

const placeOf = (text, word) => Object.values(tokenize(text).find((token) => token.text === word).at);

/** The text with the brackets of template lists made visible. */
const marked = (text) =>
  tokenize(text)
    .map(({ kind, text: spelling }) => ({ 'template<': '«', 'template>': '»' })[kind] ?? spelling)
    .join('');

test.each([
  ['array<vec3<f32>>=a', 'array«vec3«f32»»=a'],
  ['a(b<c,d>(e))', 'a(b«c,d»(e))'],
  ['a<b||c>d', 'a<b||c>d'],
  ['a<(b||c)>d', 'a«(b||c)»d'],
  ['a[b<d]>()', 'a[b<d]>()'],
  ['a<b<<c>', 'a«b<<c»'],
  ['a<b<=c>', 'a«b<=c»'],
  ['a<(b>=c)>', 'a«(b>=c)»'],
  ['a<b;c>d', 'a<b;c>d'],
  ['a<b+=c>d', 'a<b+=c>d'],
  ['1<b>c', '1<b>c'],
  ['a/*x*/<b>', 'a«b»'],
])('finds the template lists of %s', (text, expected) => {
  expect(marked(text)).toBe(expected);
});

test.each(['\n', '\r', '\r\n', '\v', '\f', '\u0085', '\u2028', '\u2029'])(
  '%j ends a line and its comment',
  (end) => {
    expect(placeOf(`a // b${end} c`, 'c')).toEqual([2, 2]);
  },
);

test('columns count code points, and a byte-order mark is not one', () => {
  expect(placeOf('\uFEFF𐰓𐰏 /* 😀 */ Δέλτα', 'Δέλτα')).toEqual([1, 12]);
});

test('block comments nest', () => {
  expect(marked('a /* b /* c */ // d */ e')).toBe('ae');
});

test.each([
  ['const a = 1; // \0', '1:17: WGSL text must not contain a null character'],
  ['const a =\u00a01;', '1:10: unexpected character "\u00a0" (U+00A0)'],
  ['\n /* /* */', '2:2: this block comment is never closed'],
])('refuses %j', (text, message) => {
  expect(verdictOf(text)).toBe(`InputError ${message}`);
});

test('a token knows its index in the text, whatever comes before it', () => {
  const text = '\uFEFF/* \u{1F600} */ a\r\n+\u2028 1';
  expect(tokenize(text).map(({ offset }) => text.slice(offset, offset + 1))).toEqual(['a', '+', '1', '']);
});

import { expect, it } from 'vitest';
import { bodyOf } from '../testing/text.ts';

const FUNCTIONS = `
  fn next(p: ptr<function, u32>) -> u32 { *p += 1; return *p; }
  fn twice(x: u32) -> u32 { var y = x; y *= 2; return y; }`;
const lowered = (body) => bodyOf(`var x = 1u; ${body}`, FUNCTIONS).replace('uint x = 1u;\n', '');

it('reads the operands that come before an effect, and no others', () => {
  expect(lowered('let y = x + next(&x) + x;')).toBe(`const uint t1 = x;
const uint t2 = fn_next(&x);
const uint y = t1 + t2 + x;`);
});

it('leaves calls without effects in place', () => {
  expect(lowered('let y = twice(x) + twice(x);')).toBe('const uint y = fn_twice(x) + fn_twice(x);');
});

it('locates and loads the target of a compound assignment before its value', () => {
  expect(lowered('var a: array<u32, 2>; a[x] -= next(&x);')).toBe(`array2_u32 a = (array2_u32){0};
const uint t1 = x;
const uint t2 = a.e[min(t1, 1u)];
const uint t3 = fn_next(&x);
a.e[min(t1, 1u)] = t2 - t3;`);
});

it('turns a short circuit with an effect into a branch', () => {
  expect(lowered('let y = x == 0 || next(&x) == 2;')).toBe(`bool t1 = x == 0u;
if (!t1) {
  const uint t2 = fn_next(&x);
  t1 = t2 == 2u;
}
const bool y = t1;`);
});

it('repeats the effects of a loop condition', () => {
  expect(lowered('while next(&x) < 9 {}')).toBe(`for (;;) {
  const uint t1 = fn_next(&x);
  if (!(t1 < 9u)) {
    break;
  }
}`);
});

it.each([
  ['a chain', `x${' / x'.repeat(500)}`],
  ['indices', `${'a['.repeat(120)}x${']'.repeat(120)}`],
  ['what a short circuit skips', `x == 0 || 1 < x${' % x'.repeat(500)}`],
])('cuts %s to a depth that compilers take', (_, expression) => {
  const text = lowered(`var a: array<u32, 2>; let y = ${expression};`);
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  expect(deepest).toBeGreaterThan(10);
  expect(deepest).toBeLessThan(64);
});

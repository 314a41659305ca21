import fc from 'fast-check';
import { expect, test } from 'vitest';
import { times } from '../kernel/times.ts';
import { packIds } from '../results/id-set.ts';
import { idlePartsOf, selector } from './patterns.ts';

const numbers = (...patterns) => {
  const isSelected = selector(patterns);
  return times(1200, (n) => n).filter((n) => isSelected(`p/${n}/x`));
};

test.each([
  [['p/{8..12}'], [8, 9, 10, 11, 12]],
  [['p/{12..10}'], [10, 11, 12]],
  [['p/{7..7}'], [7]],
  [['p/{0..1,5,99..100,7}/x'], [0, 1, 5, 7, 99, 100]],
  [['p/{1,{3..4}}'], [1, 3, 4]],
  [['p/11{9..10}'], [119, 1110]],
  [['{o..q}/{1198..999999}'], [1198, 1199]],
  [['{p/1/,p/{2/,3}}'], [1, 2, 3]],
  [['{p/,q/}4'], [4]],
  [['p/[!0-6]'], [7, 8, 9]],
  [['p/1|p/{2..3}/|p/(4|(5))'], [1, 2, 3, 4, 5]],
  [
    ['p/[1-4]', '!p/1|p/2'],
    [3, 4],
  ],
  [['!p/{2..1198}'], [0, 1, 1199]],
])('%j selects %j', (patterns, expected) => {
  expect(numbers(...patterns)).toEqual(expected);
});

test.each(['p/{0..10..2}', 'p/{1..}', 'p/{3,..5}', 'p/{add..sub}', 'p/{-1..5}', 'p/{1...5}', '!p/{1..x}'])(
  '%s is refused',
  (pattern) => {
    expect(() => selector([pattern])).toThrow('has a range that is not like');
  },
);

test('the lines of a baseline select the cases that they list', () => {
  const runs = fc.array(fc.tuple(fc.nat(1100), fc.integer({ min: 1, max: 100 })), { minLength: 1 });
  const property = fc.property(runs, (spans) => {
    const listed = [...new Set(spans.flatMap(([first, length]) => times(length, (i) => first + i)))];
    expect(numbers(...packIds(listed.map((n) => `p/${n}/x`)))).toEqual(listed.sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each([
  ['ops/{add,and}/{i32,f32}', []],
  ['{ops,}', []],
  ['ops/{add,adn}', ['ops/adn']],
  ['p/{1, 2}', ['p/ 2']],
  ['p/{1..30}', ['p/30']],
  ['p/{01..02}', []],
  ['p/{00..02,01}', ['p/0', 'p/01']],
  ['{p/{1..2},opz}', ['opz']],
  ['ops/{add,{and,adn}}/*', ['ops/adn/*']],
  ['{ops,p/{1,3}}', ['p/3']],
  ['p/1|2|ops/{add,adn}', ['2', 'ops/adn']],
  ['!opz', ['opz']],
  ['!p/{2,3}', ['p/3']],
])('of %s, %j matches nothing', (pattern, parts) => {
  expect(idlePartsOf(pattern, ['ops/add/f32', 'ops/and/i32', 'p/1', 'p/2'])).toEqual(parts);
});

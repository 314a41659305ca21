import { expect, test } from 'vitest';
import { rebuiltPart } from './libraries.ts';

const build = (driver, ...libraries) => ({
  driver,
  libraries: libraries.map((library) => {
    const [name, sha256] = library.split('=');
    return { name, sha256 };
  }),
});

test.each([
  ['the same in another order', build('1', 'b=2', 'a=1', 'a=3', 'translator log=4'), undefined],
  ["a translator's file", build('1', 'a=1', 'b=2', 'translator log=5'), undefined],
  ['a version that is told only once', build('1 7.0', 'b=2'), undefined],
  ['a driver', build('2', 'a=1', 'b=2'), 'the driver'],
  ['a library', build('1', 'a=1', 'b=9'), 'b'],
])('what counts as rebuilt: %s', (_, after, part) => {
  expect(rebuiltPart(build('1', 'a=1', 'a=3', 'b=2', 'translator log=4'), after)).toBe(part);
});

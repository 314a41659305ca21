import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identifyLibrary, rebuiltPart } from './libraries.ts';
import { folderWith } from './testing/fixtures.ts';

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

test('a library from conda has one hash in every prefix, until it is replaced', () => {
  const hash = (text) => createHash('sha256').update(text).digest('hex');
  const identify = (installed, present = installed) => {
    const paths = [
      { sha256_in_prefix: hash(installed) },
      { sha256: 'published', sha256_in_prefix: hash(installed) },
    ];
    const record = JSON.stringify({ paths_data: { paths } });
    const prefix = folderWith({
      'lib/a.so': present,
      'conda-meta/a.json': record,
      'conda-meta/damaged.json': '',
    });
    return identifyLibrary('a', join(prefix, 'lib/a.so')).sha256;
  };
  expect([identify('/one'), identify('/two')]).toEqual(['published', 'published']);
  expect(identify('/one', 'rebuilt')).toBe(hash('rebuilt'));
});

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './testing/command.ts';
import { expanded } from './wildcards.ts';

const FILES = [
  'b.json',
  'a.json',
  'a.wgsl',
  '.hidden.json',
  'x (1)/[c].json',
  'x (1)/y/d.json',
  's*.txt',
  's1.txt',
];

test.each([
  ['*.json', ['a.json', 'b.json', 'link.json']],
  ['x (1)/*.json', ['x (1)/[c].json']],
  ['*/[c].json', ['x (1)/[c].json', 'x2/[c].json']],
  ['x (1)/**/*.json', ['x (1)/[c].json', 'x (1)/y/d.json']],
  ['x*', ['x (1)', 'x2']],
  ['s*.txt', ['s*.txt']],
  ['*.cu', ['*.cu']],
  ['absent/*', ['absent/*']],
])('%s stands for %j', (pattern, names) => {
  const { folder } = workspace(Object.fromEntries(FILES.map((name) => [name, ''])));
  symlinkSync('absent', join(folder, 'link.json'));
  symlinkSync('x (1)', join(folder, 'x2'));
  expect(expanded([join(folder, pattern)])).toEqual(names.map((name) => join(folder, name)));
});

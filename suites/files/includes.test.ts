import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../harness/kernel/errors.ts';
import { withHeaders } from './includes.ts';

function joined(text, headers) {
  const read = (path) => {
    if (!(path in headers)) throw new InputError('cannot read it: no such file', path);
    return Buffer.from(headers[path]);
  };
  return withHeaders({ read, resolve: (from, name) => posix.join(from, '..', name) }, 'src/k.cu', text);
}

function preprocessed(text, headers) {
  const { stdout, stderr } = spawnSync('g++', ['-E', '-P', '-x', 'c++', '-'], {
    input: joined(text, headers),
  });
  return `${stdout}${stderr}`.trim().replace(/\s+/g, ' ');
}

const HERE = '__FILE__:__LINE__';

test.each([
  ['beside the file', `#include "a.h"\n${HERE}`, { 'src/a.h': `\n${HERE}` }, '"a.h":2 "k.cu":2'],
  [
    'beside the header that names it',
    '#include "../lib/a.h"',
    { 'lib/a.h': ` # include"b.h" // b\n${HERE}`, 'lib/b.h': 'b', 'src/b.h': 'wrong' },
    'b "../lib/a.h":2',
  ],
  ['each time, with no guard', '#include "a.h"\n#include "a.h"', { 'src/a.h': 'a' }, 'a a'],
  [
    'once, from the first branch that is taken',
    `#if 0\n#include "a.h"\n#else\n${HERE}\n#endif\n#include "a.h"\n#include "a.h"\n${HERE}`,
    { 'src/a.h': '#pragma once\n\na\n' },
    '"k.cu":4 a "k.cu":8',
  ],
  [
    'once, when two name each other',
    '#include "a.h"\n#include "b.h"',
    {
      'src/a.h': '#ifndef A\n#define A 1\n#include "b.h"\na\n#endif',
      'src/b.h': '#pragma once\n#include "a.h"\nb',
    },
    'b a',
  ],
  [
    'from files with a byte order mark and CRLF',
    `#include "a.h" /* a\r\n */\r\n${HERE}`,
    { 'src/a.h': '\ufeff#pragma once\r\na\r\n' },
    'a "k.cu":3',
  ],
  [
    'after a literal that looks like a comment',
    `'"' "/*"\n#include "a.h"\n/*\n#include "a.h"\n*/`,
    { 'src/a.h': '/* */ a' },
    `'"' "/*" a`,
  ],
  [
    'if a header beside it asks whether it is there',
    '#include "lib/a.h"',
    {
      'src/lib/a.h': '#if __has_include("b.h") && !__has_include("c.h")\n#include "b.h"\n#endif',
      'src/lib/b.h': 'b',
    },
    'b',
  ],
  [
    'after a raw string',
    'R"x(\n#include "a.h"\n/*)x"\n#include "a.h"\n/**/',
    { 'src/a.h': 'a' },
    'R"x( #include "a.h" /*)x" a',
  ],
])('a header is taken %s', (_, text, headers, wanted) => {
  expect(preprocessed(text, headers)).toBe(wanted);
});

test("a file that names only the compiler's headers stays as it is", () => {
  const text = '#pragma once\n#if A\n#include "cuda_fp16.h"\n#include <a.h>\n#endif\n';
  expect(joined(text, { 'src/a.h': 'a' })).toBe(text);
});

test('a header that is not UTF-8 is named', () => {
  expect(() => joined('#include "a.h"', { 'src/a.h': [0xff, 0xfe] })).toThrow(/^src\/a.h: .*not UTF-8/);
});

test.each(['k.cu', 'a.h'])('a file that includes itself, by way of %s, is refused', (name) => {
  const headers = { 'src/k.cu': `#include "${name}"`, 'src/a.h': '#include "k.cu"' };
  expect(() => joined(headers['src/k.cu'], headers)).toThrow(/^src\/k.cu: it includes itself; .* -I/);
});

test('headers that double at each level are refused', () => {
  const twice = (i) => `#include "${i}.h"\n`.repeat(2);
  const headers = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`src/${i}.h`, twice(i + 1)]));
  expect(() => joined(twice(0), headers)).toThrow('past the limit of 1000 includes');
});

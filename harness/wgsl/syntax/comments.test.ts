import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namedBy, withoutComments } from './comments.ts';
import { tokenize } from './lexer.ts';

test('removes just what the lexer skips', () => {
  const wordsOf = (text) => tokenize(text).map((token) => token.text);
  const texts = fc.array(fc.constantFrom('/', '*', '/*', '*/', '//', '\n', 'a'), { maxLength: 12 });
  fc.assert(
    fc.property(texts, (parts) => {
      const text = `${parts.join('')}${' */'.repeat(12)}`;
      const code = withoutComments(text);
      expect([wordsOf(code), /\/[/*]/.test(code)]).toEqual([wordsOf(text), false]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('keeps a comment that is never closed', () => {
  expect(withoutComments('a /* b /* c */')).toBe('a  /* b /* c */');
});

test.each([
  ['/* (c) */enable f16;', ['f16']],
  ['diagnostic(off, a); enable f16;enable /* and */ subgroups, b,;', ['f16', 'subgroups', 'b']],
  ['/* /* */\nenable f16;\n*/ // enable f16;', []],
])('%j enables %j', (text, names) => {
  expect(namedBy('enable', text)).toEqual(names);
});

/** For WGSL that need not parse: an opaque kernel, or an invalid one. */
import { InputError } from '../../kernel/errors.ts';
import { Scanner } from './lexer.ts';

/** A comment that is never closed may be just what makes the kernel invalid, so it stays. */
export function withoutComments(text: string): string {
  // The scanner would stop at a null character.
  const scanner = new Scanner(text.replaceAll('\0', ' '));
  const pieces: string[] = [];
  let from = 0;
  try {
    while (!scanner.done) {
      const { offset } = scanner;
      if (!scanner.atComment) {
        scanner.advance(1);
        continue;
      }
      pieces.push(text.slice(from, offset));
      from = offset;
      scanner.skipComment();
      from = scanner.offset;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return [...pieces, text.slice(from)].join(' ');
}

/** The extensions that the `enable` or `requires` directives name. */
export function namedBy(directive: 'enable' | 'requires', text: string): string[] {
  const lists = withoutComments(text).matchAll(
    new RegExp(`(?:^|;)\\s*${directive}\\s([\\w\\s,]+)(?=;)`, 'g'),
  );
  return [...lists].flatMap(([, names]) => names!.match(/\w+/g) ?? []);
}

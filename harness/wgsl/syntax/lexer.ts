/** Text to tokens (WGSL, "Textual Structure"). */
import type { Position } from '../../kernel/ir.ts';
import { checkLimit } from '../limits.ts';
import { refuse } from '../refusal.ts';
import { KEYWORDS, RESERVED_WORDS } from './words.ts';

export interface Token {
  /** `name`, `number`, `end`, `template<`, `template>`, or the text of a keyword or of punctuation. */
  kind: string;
  readonly text: string;
  readonly at: Position;
  /** Its index in the text. */
  readonly offset: number;
}

const WORD = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const HEX_NUMBER =
  /0[xX](?:(?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.?)[pP][+-]?\d+[fh]?|[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+[.iu]?)/;
const DECIMAL_NUMBER = /(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?[fh]?|\d+[eE][+-]?\d+[fh]?|\d+[iufh]?/;
const NUMBER = new RegExp(`${HEX_NUMBER.source}|${DECIMAL_NUMBER.source}`, 'y');
const PUNCTUATION = /<<=?|>>=?|&&|\|\||\+\+|--|->|[-+*/%&|^<>=!]=?|[()[\]{},.:;@~]/y;
const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)?=$/;

const isLineBreak = (code: number): boolean =>
  (code >= 0x0a && code <= 0x0d) || code === 0x85 || code === 0x2028 || code === 0x2029;
const isBlank = (code: number): boolean =>
  code === 0x20 || code === 0x09 || isLineBreak(code) || code === 0x200e || code === 0x200f;

export class Scanner {
  offset = 0;
  private line = 1;
  /** Where column 1 would lie if each code point of this line so far took one UTF-16 unit. */
  private margin = 0;

  constructor(readonly text: string) {
    if (text.startsWith('\uFEFF')) this.offset = this.margin = 1;
  }

  get at(): Position {
    return { line: this.line, column: this.offset - this.margin + 1 };
  }

  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.test(this.text) ? this.text.slice(this.offset, pattern.lastIndex) : undefined;
  }

  advance(units: number): void {
    for (const end = this.offset + units; this.offset < end; this.offset++) {
      const code = this.text.charCodeAt(this.offset);
      if (code === 0) refuse(this.at, 'WGSL text must not contain a null character');
      if (code >= 0xdc00 && code <= 0xdfff) this.margin++;
      if (isLineBreak(code) && !this.text.startsWith('\r\n', this.offset)) {
        this.line++;
        this.margin = this.offset + 1;
      }
    }
  }

  skipBlanksAndComments(): void {
    for (;;) {
      if (isBlank(this.text.charCodeAt(this.offset))) this.advance(1);
      else if (this.atComment) this.skipComment();
      else return;
    }
  }

  get atComment(): boolean {
    return this.sees('//') || this.sees('/*');
  }

  skipComment(): void {
    if (this.sees('//')) this.skipLine();
    else this.skipBlockComment();
  }

  sees(text: string): boolean {
    return this.text.startsWith(text, this.offset);
  }

  get done(): boolean {
    return this.offset >= this.text.length;
  }

  private skipLine(): void {
    while (!this.done && !isLineBreak(this.text.charCodeAt(this.offset))) this.advance(1);
  }

  private skipBlockComment(): void {
    const start = this.at;
    let depth = 0;
    do {
      if (this.done) refuse(start, 'this block comment is never closed');
      const step = this.sees('/*') ? 1 : this.sees('*/') ? -1 : 0;
      depth += step;
      this.advance(step === 0 ? 1 : 2);
    } while (depth > 0);
  }
}

/** Tells the `<` and `>` of template lists from comparisons (WGSL, "Template Lists"). */
class TemplateDiscovery {
  private pending: { readonly token: Token; readonly depth: number }[] = [];
  private depth = 0;

  /** Whether a `>` here would end a template list. */
  get open(): boolean {
    return this.pending.length > 0 && this.pending.at(-1)!.depth === this.depth;
  }

  see(token: Token, previous: Token | undefined): void {
    switch (token.kind) {
      case '<':
        if (previous?.kind === 'name' || previous?.kind === 'var')
          this.pending.push({ token, depth: this.depth });
        break;
      case 'template>':
        this.pending.pop()!.token.kind = 'template<';
        break;
      case '(':
      case '[':
        this.depth++;
        break;
      case ')':
      case ']':
        this.abandonLevel();
        this.depth = Math.max(0, this.depth - 1);
        break;
      case '&&':
      case '||':
        this.abandonLevel();
        break;
      case ';':
      case '{':
      case ':':
        this.reset();
        break;
      default:
        if (this.pending.length > 0 && isAssignment(token.kind)) this.reset();
    }
  }

  private abandonLevel(): void {
    while (this.open) this.pending.pop();
  }

  private reset(): void {
    this.pending = [];
    this.depth = 0;
  }
}

export function isAssignment(kind: string): boolean {
  return ASSIGNMENT.test(kind);
}

function wordToken(text: string, at: Position, offset: number): Token {
  if (RESERVED_WORDS.has(text)) refuse(at, `'${text}' is a reserved word`);
  if (text.startsWith('__')) refuse(at, `'${text}': a name must not start with two underscores`);
  return { kind: text === '_' || KEYWORDS.has(text) ? text : 'name', text, at, offset };
}

function nextToken(scanner: Scanner, inTemplate: boolean): Token {
  const { at, offset } = scanner;
  if (inTemplate && scanner.sees('>')) return { kind: 'template>', text: '>', at, offset };
  const word = scanner.match(WORD);
  if (word) return wordToken(word, at, offset);
  const number = scanner.match(NUMBER);
  if (number) return { kind: 'number', text: number, at, offset };
  const punctuation = scanner.match(PUNCTUATION);
  if (punctuation) return { kind: punctuation, text: punctuation, at, offset };
  const code = scanner.text.codePointAt(scanner.offset)!;
  const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
  return refuse(at, `unexpected character ${JSON.stringify(String.fromCodePoint(code))} (${name})`);
}

export function tokenize(text: string): Token[] {
  checkLimit('sourceLength', text.length, { line: 1, column: 1 });
  const scanner = new Scanner(text);
  const templates = new TemplateDiscovery();
  const tokens: Token[] = [];
  for (scanner.skipBlanksAndComments(); !scanner.done; scanner.skipBlanksAndComments()) {
    const token = nextToken(scanner, templates.open);
    scanner.advance(token.text.length);
    templates.see(token, tokens.at(-1));
    tokens.push(token);
  }
  tokens.push({ kind: 'end', text: '', at: scanner.at, offset: scanner.offset });
  return tokens;
}

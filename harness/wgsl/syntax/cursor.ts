import { checkLimit } from '../limits.ts';
import { refuse } from '../refusal.ts';
import type { Token } from './lexer.ts';

type Nesting = 'expressionDepth' | 'braceDepth' | 'statementDepth';

/** The parser's place among the tokens, and how deep it has descended. */
export class Cursor {
  private index = 0;
  private readonly depths: Record<Nesting, number> = { expressionDepth: 0, braceDepth: 0, statementDepth: 0 };

  constructor(private readonly tokens: Token[]) {}

  get token(): Token {
    return this.tokens[this.index]!;
  }

  sees(kind: string, ahead = 0): boolean {
    return this.tokens[this.index + ahead]?.kind === kind;
  }

  next(): Token {
    return this.tokens[this.index++]!;
  }

  take(kind: string): boolean {
    if (!this.sees(kind)) return false;
    this.index++;
    return true;
  }

  /** Takes a `-`. Where no decrement can stand, `--` is two of them (WGSL, "Parsing"). */
  takeMinus(): boolean {
    if (!this.sees('--')) return this.take('-');
    const { at, offset } = this.token;
    this.tokens[this.index] = {
      kind: '-',
      text: '-',
      at: { ...at, column: at.column + 1 },
      offset: offset + 1,
    };
    return true;
  }

  expect(kind: string): Token {
    if (!this.sees(kind)) this.expected(kind === 'name' ? 'a name' : `'${kind.replace('template', '')}'`);
    return this.next();
  }

  expected(what: string): never {
    const found = this.sees('end') ? 'the end of the file' : `'${this.token.text}'`;
    return refuse(this.token.at, `expected ${what}, found ${found}`);
  }

  /** One or more items, separated and perhaps followed by a comma, and then `close`. */
  list<Item>(close: string, item: (cursor: Cursor) => Item): Item[] {
    const items = [item(this)];
    while (this.take(',') && !this.sees(close)) items.push(item(this));
    this.expect(close);
    return items;
  }

  descend(nesting: Nesting): void {
    checkLimit(nesting, ++this.depths[nesting], this.token.at);
  }

  ascend(nesting: Nesting): void {
    this.depths[nesting]--;
  }
}

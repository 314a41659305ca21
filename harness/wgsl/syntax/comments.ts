/** For WGSL that need not parse: an opaque kernel, or an invalid one. */

const MARK = /\/\*|\*\/|\/\/|[\n-\r\x85\u2028\u2029]|$/g;

/** A comment that is never closed may be just what makes the kernel invalid, so it stays. */
export function withoutComments(text: string): string {
  let code = '';
  let [from, depth, isInLine] = [0, 0, false];
  const marks = new RegExp(MARK);
  for (let mark = marks.exec(text)!; ; mark = marks.exec(text)!) {
    const [found] = mark;
    const wasCode = depth === 0 && !isInLine;
    if (isInLine) isInLine = found.length === 2;
    else if (found === '/*') depth++;
    else if (found === '*/' && depth > 0) depth--;
    else if (found === '//' && depth === 0) isInLine = true;
    // Its second character may begin the next mark, as in `*//` or `//*`.
    else if (found.length === 2) marks.lastIndex--;
    const isCode = depth === 0 && !isInLine;
    if (wasCode && !isCode) [code, from] = [`${code}${text.slice(from, mark.index)} `, mark.index];
    if (!wasCode && isCode) from = marks.lastIndex;
    if (found === '') return code + text.slice(from);
  }
}

/** The extensions that the `enable` or `requires` directives name. */
export function namedBy(directive: 'enable' | 'requires', text: string): string[] {
  const lists = withoutComments(text).matchAll(
    new RegExp(`(?:^|;)\\s*${directive}\\s([\\w\\s,]+)(?=;)`, 'g'),
  );
  return [...lists].flatMap(([, names]) => names!.match(/\w+/g) ?? []);
}

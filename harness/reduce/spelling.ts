/** For a failure that rests on what the IR does not keep, such as an alias or a pair of brackets. */
import { withText } from './draft.ts';
import type { Pass } from './launch.ts';

/** How many lines it takes, from `start`, for the braces to balance. */
function extentAt(lines: readonly string[], start: number): number {
  let depth = 0;
  const last = lines.slice(start).findIndex((line) => {
    depth += line.split('{').length - line.split('}').length;
    return depth <= 0;
  });
  return Math.max(1, last + 1);
}

/** Deletes a line with the block that it opens, the last first. */
export const deleteLines: Pass = (draft) =>
  [...draft.modules.keys()].flatMap((text) => {
    const lines = text.split('\n');
    return lines
      .map((_, i) => () => withText(draft, text, lines.toSpliced(i, extentAt(lines, i)).join('\n')))
      .reverse();
  });

/** The text with each alias written out. The printer keeps only some aliases, so this cannot be done on the IR. */
export function withoutAliases(text: string): string {
  const found = /\balias\s+(\w+)\s*=\s*([^;]+);/.exec(text);
  if (!found) return text;
  const [declaration, name, type] = found;
  return withoutAliases(text.replace(declaration, '').replace(new RegExp(`\\b${name}\\b`, 'g'), () => type!));
}

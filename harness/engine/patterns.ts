/** Globs over case ids. */
import picomatch from 'picomatch/posix.js';
import toRegexRange from 'to-regex-range';
import { InputError } from '../kernel/errors.ts';

/** Picomatch would read `{0..30}` as one character of `[0-30]`. */
function rangeIn(pattern: string, ends: readonly string[]): string {
  const allAre = (form: RegExp): boolean => ends.length === 2 && ends.every((end) => form.test(end));
  if (allAre(/^\d{1,9}$/)) return toRegexRange(Number(ends[0]), Number(ends[1]), { capture: true });
  if (allAre(/^[a-z]$/i)) return `[${ends.toSorted().join('-')}]`;
  throw new InputError(`"${pattern}" has a range that is not like {0..30} or {a..f}`);
}

/** In a list, as in `{0..6,8}`, picomatch needs braces around each range. */
function withRangesApart(glob: string): string {
  return glob.replace(/(?<=,)[^{},]*\.\.[^{},]*(?=[,}])|(?<=\{)[^{},]*\.\.[^{},]*(?=,)/g, '{$&}');
}

interface List {
  readonly before: string;
  readonly items: readonly string[];
  readonly after: string;
}

/** The outermost pairs of braces. */
function listsIn(glob: string): List[] {
  const lists: List[] = [];
  let cuts: number[] = [];
  let depth = 0;
  for (const { 0: mark, index } of glob.matchAll(/[{,}]/g)) {
    if (mark === '{' && ++depth === 1) cuts = [index];
    else if (mark === ',' && depth === 1) cuts.push(index);
    else if (mark === '}' && depth > 0 && --depth === 0) {
      const items = cuts.map((cut, i) => glob.slice(cut + 1, cuts[i + 1] ?? index));
      lists.push({ before: glob.slice(0, cuts[0]), items, after: glob.slice(index + 1) });
    }
  }
  return lists;
}

/** The globs that a `|` outside all brackets sets apart. Picomatch would let only the last select what is below it. */
function sidesOf(pattern: string): string[] {
  const sides = [''];
  let depth = 0;
  for (const mark of pattern) {
    if ('([{'.includes(mark)) depth++;
    if (')]}'.includes(mark)) depth--;
    if (mark === '|' && depth === 0) sides.push('');
    else sides[sides.length - 1] += mark;
  }
  return sides;
}

/** A last slash may also be that of an item, as in `{programs/,layout/}`. */
function withoutLastSlash(pattern: string): string {
  const glob = pattern.replace(/\/+$/, '');
  const last = listsIn(glob).find(({ after }) => after === '');
  return last ? `${last.before}{${last.items.map(withoutLastSlash).join()}}` : glob;
}

/** A test of case ids against one glob, which also selects everything below what it matches. */
export function idMatcher(pattern: string): (id: string) => boolean {
  const globs = sidesOf(pattern)
    .map((side) => withRangesApart(withoutLastSlash(side)))
    .filter(Boolean);
  if (globs.length === 0) throw new InputError('a pattern is empty');
  // The last argument is the options.
  const expandRange = (...args: unknown[]): string => rangeIn(pattern, args.slice(0, -1).map(String));
  const withBelow = globs.flatMap((glob) => [glob, `${glob}/**`]);
  // Without `posix`, `[!0]` would match 0.
  const matches = picomatch(withBelow, { nonegate: true, posix: true, expandRange });
  return (id) => matches(id);
}

/** A test of case ids against a command's patterns. */
export function selector(patterns: readonly string[]): (id: string) => boolean {
  const includes = patterns.filter((pattern) => !pattern.startsWith('!')).map(idMatcher);
  const excludes = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => idMatcher(pattern.slice(1)));
  return (id) =>
    (includes.length === 0 || includes.some((matches) => matches(id))) &&
    !excludes.some((matches) => matches(id));
}

/** Whether some pattern selects from a suite by its very name, alone or in a list, and not by a wildcard. */
export function isNamedIn(patterns: readonly string[], suite: string): boolean {
  return patterns
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap(sidesOf)
    .flatMap((side) => side.split(/[{,}]/))
    .some((piece) => piece.split('/')[0] === suite);
}

/** A range of numbers ignores leading zeros. An item that is no range is its own end. */
function endsOf(item: string): string[] {
  return item.replace(/^0*(\d+)\.\.0*(\d+)$/, '$1..$2').split('..');
}

/** The glob once for each item of a list and each end of a range, with just that in the place of the braces around it. */
function narrowingsOf(glob: string): string[] {
  return listsIn(glob).flatMap(({ before, items, after }) =>
    items
      .flatMap((item) => (item.includes('{') ? narrowingsOf(item) : endsOf(item)))
      .map((item) => before + item + after),
  );
}

/** What in a pattern matches none of `ids`: all of it, or else some of its items. */
export function idlePartsOf(pattern: string, ids: readonly string[]): string[] {
  const isIdle = (part: string): boolean => /[^/]/.test(part) && !ids.some(idMatcher(part));
  return sidesOf(pattern.replace(/^!/, '')).flatMap((glob) =>
    isIdle(glob) ? [glob] : narrowingsOf(glob).filter(isIdle),
  );
}

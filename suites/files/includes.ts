/** A hand-written kernel with its own headers written out, since a runner gets text and may be on another machine. */
import { InputError } from '../../harness/kernel/errors.ts';
import { textOf } from '../../harness/kernel/text.ts';
import { baseNameOf, type Files } from './files.ts';

const MOST_INCLUDES = 1000;
const REMEDY = 'give the compiler -I in "options", and it will find the headers itself';

/** Comments and literals are matched too, so that what they hold is not taken for a directive. */
const TOKEN = new RegExp(
  [
    /\/\*[\s\S]*?\*\/|\/\/(?:\\\r?\n|.)*/,
    /R"(?<fence>\w*)\([\s\S]*?\)\k<fence>"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/,
    /^[ \t]*#[ \t]*(?:include[ \t]*"(?<header>[^"\n]+)"|(?<once>pragma[ \t]+once\b)|(?<branch>el\w+|endif)\b)(?<rest>(?:\/\*[\s\S]*?\*\/|\/\/.*|\\\r?\n|.)*)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const GUARD =
  /^[ \t]*#[ \t]*(pragma[ \t]+once\b|ifndef[ \t]+(\w+)\s+#[ \t]*define[ \t]+\2[ \t]*1?[ \t]*($|\/[/*]))/m;
const HAS_INCLUDE = /__has_include\s*\(\s*"([^"\n]+)"\s*\)/g;

function readIfThere(files: Files, path: string): Uint8Array | undefined {
  try {
    return files.read(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function hasIncludePath(options: readonly string[]): boolean {
  return options.some((option) => /(^|\s)(-I|--include-path)/.test(option));
}

/**
 * Replaces each `#include "name"` whose file is there, and keeps each line's file and number for the compiler's
 * messages. Any other is left to the compiler, which may have that header or skip that line.
 */
export function withHeaders(files: Files, path: string, text: string): string {
  let includes = 0;
  const guards = new Map<string, string>();
  const expand = (file: string, given: string, name: string, outer: readonly string[]): string => {
    const before = includes;
    const source = given.replace(HAS_INCLUDE, (test, header) =>
      readIfThere(files, files.resolve(file, header)) ? '1' : test,
    );
    const expanded = source.replace(TOKEN, (token, _fence, header, once, branch, rest, at) => {
      const resume = (): string =>
        `\n#line ${source.slice(0, at + token.length).split('\n').length + 1} ${JSON.stringify(name)}`;
      if (once && outer.length > 0) {
        guards.set(file, guards.get(file) ?? `GPUCONFORM_ONCE_${guards.size}`);
        return rest;
      }
      // A branch that is skipped takes its `#line` with it.
      if (branch && includes > before) return token + resume();
      const found = header && files.resolve(file, header);
      const bytes = found && readIfThere(files, found);
      if (!bytes) return token;
      const inner = textOf(bytes, found);
      if (outer.includes(found) && GUARD.test(inner)) return rest;
      if (found === file || outer.includes(found))
        throw new InputError(`it includes itself; ${REMEDY}`, found);
      if (++includes > MOST_INCLUDES)
        throw new InputError(`it is past the limit of ${MOST_INCLUDES} includes; ${REMEDY}`, path);
      return `${expand(found, inner, header, [...outer, file])}\n${rest}${resume()}`;
    });
    if (includes === 0) return source;
    const numbered = `#line 1 ${JSON.stringify(name)}\n${expanded}`;
    const guard = guards.get(file);
    return guard ? `#ifndef ${guard}\n#define ${guard}\n${numbered}\n#endif` : numbered;
  };
  return expand(path, text, baseNameOf(path), []);
}

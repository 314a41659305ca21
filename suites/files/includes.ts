/** A hand-written kernel with its own headers written out, since a runner gets text and may be on another machine. */
import { InputError } from '../../harness/kernel/errors.ts';
import { type Files, textOf } from './files.ts';

const MOST_INCLUDES = 1000;

/** Comments and literals are matched too, so that what they hold is not taken for a directive. */
const TOKEN =
  /\/\*[\s\S]*?\*\/|\/\/(?:\\\r?\n|.)*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*#[ \t]*(?:include[ \t]*"(?<header>[^"\n]+)"|(?<once>pragma[ \t]+once\b)|(?<branch>el\w+|endif)\b)(?<rest>(?:\/\*[\s\S]*?\*\/|\/\/.*|\\\r?\n|.)*)/gm;

function readIfThere(files: Files, path: string): Uint8Array | undefined {
  try {
    return files.read(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Replaces each `#include "name"` whose file is there, and keeps each line's file and number for the compiler's
 * messages. Any other is left to the compiler, which may have that header or skip that line.
 */
export function withHeaders(files: Files, path: string, text: string): string {
  let includes = 0;
  const guards = new Map<string, string>();
  const expand = (file: string, source: string, name: string, outer: readonly string[]): string => {
    const before = includes;
    const expanded = source.replace(TOKEN, (token, header, once, branch, rest, at) => {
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
      if (found === file || outer.includes(found)) return rest;
      if (++includes > MOST_INCLUDES)
        throw new InputError(`it is past the limit of ${MOST_INCLUDES} includes`, path);
      return `${expand(found, textOf(bytes, found), header, [...outer, file])}\n${rest}${resume()}`;
    });
    if (includes === 0) return source;
    const numbered = `#line 1 ${JSON.stringify(name)}\n${expanded}`;
    const guard = guards.get(file);
    return guard ? `#ifndef ${guard}\n#define ${guard}\n${numbered}\n#endif` : numbered;
  };
  return expand(path, text, path.replace(/^.*[/\\]/, ''), []);
}

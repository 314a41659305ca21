/** Reads the declarations of a `webgpu.h`. The header is generated, so a few patterns cover it. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BackendUnavailable } from '../runner.ts';

/** A member, parameter or result. */
export interface Declaration {
  readonly name: string;
  readonly type: string;
  /** Whether it points to a `type`. */
  readonly pointer: boolean;
}

export interface Signature {
  readonly result: Declaration;
  readonly parameters: readonly Declaration[];
}

export interface Header {
  readonly file: string;
  readonly structs: ReadonlyMap<string, readonly Declaration[]>;
  /** The values of each enum and each set of flags, by their names without the type's prefix. */
  readonly constants: ReadonlyMap<string, ReadonlyMap<string, number>>;
  /** What each other type name stands for. An enum is an `int32_t` and a handle is a pointer. */
  readonly aliases: ReadonlyMap<string, Declaration>;
  readonly callbacks: ReadonlyMap<string, Signature>;
  readonly functions: ReadonlyMap<string, Signature>;
}

export function headerMisfit(file: string, cause: string): BackendUnavailable {
  return new BackendUnavailable(
    `the header ${file} does not fit: ${cause}`,
    'Set "header" to the webgpu.h that the library was built with, of wgpu-native 24 or later or of Dawn from March 2025 on.',
  );
}

/** Reads `file`, the headers that it includes, and wgpu-native's extensions if they lie beside it. */
export function readHeader(file: string): Header {
  const seen = new Set<string>();
  const read = (path: string): string => {
    if (seen.has(path)) return '';
    seen.add(path);
    const text = readFileSync(path, 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, ' ');
    const included = [...text.matchAll(/^\s*#\s*include\s*"(.+)"/gm)].map(([, name]) =>
      [join(dirname(path), name!), join(dirname(path), '..', name!)].find(existsSync),
    );
    return [...included.map((found) => (found ? read(found) : '')), text].join('\n');
  };
  const extensions = join(dirname(file), 'wgpu.h');
  let text: string;
  try {
    text = [file, ...(existsSync(extensions) ? [extensions] : [])].map(read).join('\n');
  } catch (error) {
    throw headerMisfit(file, (error as Error).message);
  }
  return parseHeader(text, file);
}

function parseHeader(text: string, file: string): Header {
  const code = text
    .replace(/\\\r?\n/g, ' ')
    .replace(/^[ \t]*#.*/gm, '')
    .replace(/\bWGPU_(EXPORT|NULLABLE|\w+_ATTRIBUTE)\b/g, ' ');
  const each = <Value>(pattern: RegExp, entry: (...groups: string[]) => [string, Value]) =>
    new Map([...code.matchAll(pattern)].map(([, ...groups]) => entry(...groups)));

  const enums = each(/typedef\s+enum\s+(\w+)\s*\{([^}]*)\}/g, (name, body) => [name, enumValues(name, body)]);
  const constants = new Map(enums);
  const flags = code.matchAll(/static\s+const\s+(\w+)\s+\1_(\w+)\s*=\s*(\w+)\s*(?:<<\s*(\d+)\s*)?;/g);
  for (const [, type, name, value, shift = 0] of flags) {
    constants.set(type!, (constants.get(type!) ?? new Map()).set(name, Number(value) * 2 ** Number(shift)));
  }
  const aliases = each(/typedef\s+([\w\s*]+);/g, (body) => [declarationOf(body).name, declarationOf(body)]);
  for (const name of enums.keys()) aliases.set(name, { name, type: 'int32_t', pointer: false });

  return {
    file,
    constants,
    aliases,
    structs: each(/\bstruct\s+(\w+)\s*\{([^}]*)\}/g, (name, body) => [name, declarationsOf(body, ';')]),
    callbacks: each(
      /typedef\s+([\w\s*]+)\(\s*\*\s*(\w+Callback)\s*\)\s*\(([^)]*)\)/g,
      (result, name, list) => [
        name,
        { result: declarationOf(`${result} result`), parameters: declarationsOf(list, ',') },
      ],
    ),
    functions: each(/[;{}]([\w\s*]+?)\b(wgpu\w+)\s*\(([^)]*)\)/g, (result, name, list) => [
      name,
      { result: declarationOf(`${result} result`), parameters: declarationsOf(list, ',') },
    ]),
  };
}

function enumValues(type: string, body: string): Map<string, number> {
  const values = [...body.matchAll(/(\w+)\s*=\s*(\w+)/g)];
  return new Map(values.map(([, name, value]) => [name!.replace(`${type}_`, ''), Number(value)]));
}

function declarationsOf(list: string, separator: string): Declaration[] {
  return list
    .split(separator)
    .filter((text) => !/^\s*(void)?\s*$/.test(text))
    .map(declarationOf);
}

/** What is not `type name`, such as an array or a bit field, gets a type that nothing resolves. */
function declarationOf(text: string): Declaration {
  const words = text.split(/[\s*]+/).filter((word) => word && word !== 'const' && word !== 'struct');
  const name = words.at(-1) ?? '';
  const plain = /^\w+$/.test(name) && words.length === 2;
  return { name, type: plain ? words[0]! : text.trim(), pointer: text.includes('*') };
}

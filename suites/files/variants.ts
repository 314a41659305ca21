/** A case file with `variants` stands for one case for each combination of their values. */
import { z } from 'zod';
import { InputError } from '../../harness/kernel/errors.ts';
import { type Axis, MAX_VARIANTS, variantsSchema } from '../../harness/results/case-file.ts';
import { parseJson, positionInJson } from '../../harness/results/json.ts';
import { type Files, readText, stemOf } from './files.ts';

/** The text of a case file with one variant's values filled in. It keeps the lines of the file. */
export interface Variant {
  readonly id: string;
  readonly path: string;
  readonly text: string;
}

type Values = ReadonlyMap<string, string | number | boolean>;

interface Choice {
  readonly labels: readonly string[];
  readonly values: Values;
}

function choicesOn(name: string, axis: Axis): Choice[] {
  if (Array.isArray(axis))
    return axis.map((value) => ({ labels: [`${name}=${value}`], values: new Map([[name, value]]) }));
  return Object.entries(axis).map(([label, row]) => ({
    labels: [`${name}=${label}`],
    values: new Map(Object.entries(row)),
  }));
}

/** `"{N}"` as a whole value takes the type of N. Elsewhere in a string, or in a key, `{N}` becomes its text. */
export function fillIn(text: string, values: Values): string {
  return text.replace(/"\{(\w+)\}"(?!\s*:)|\{(\w+)\}/g, (match, whole?: string, part?: string) => {
    const value = values.get(whole ?? part!);
    if (value === undefined) return match;
    return whole ? JSON.stringify(value) : JSON.stringify(String(value)).slice(1, -1);
  });
}

/** A name that changes nothing, or that another axis overrides, would label cases with values that never ran. */
function faultIn(axes: readonly (readonly Choice[])[], text: string): string | undefined {
  const count = axes.reduce((product, { length }) => product * length, 1);
  if (count > MAX_VARIANTS) return `${count} variants is past the limit of ${MAX_VARIANTS}`;
  const names = axes.flatMap((axis) => [...new Set(axis.flatMap(({ values }) => [...values.keys()]))]);
  const used = new Set(text.match(/\{\w+\}/g));
  const unused = names.find((name) => !used.has(`{${name}}`));
  if (unused !== undefined)
    return `"{${unused}}" stands nowhere in the file, so its values would change nothing`;
  const ids = axes.flat().map(({ labels }) => labels[0]);
  const twice = ids.find((id, place) => ids.indexOf(id) < place);
  if (twice) return `${twice} is listed twice`;
  const repeated = names.find((name, place) => names.indexOf(name) < place);
  return repeated && `two axes set "${repeated}"`;
}

/** A `{NAME}` that a row does not set stays as text, which a compiler would take for the value of a macro. */
function unsetIn(axis: readonly Choice[], text: string): string[] {
  const names = [...new Set(axis.flatMap(({ values }) => [...values.keys()]))];
  return names
    .filter((name) => text.includes(`{${name}}`))
    .flatMap((name) =>
      axis.flatMap(({ labels, values }) => (values.has(name) ? [] : [`${labels[0]} does not set "${name}"`])),
    );
}

/** Ids name each axis and its value, in alphabetical order, so they stay put when a value is added. */
export function variantsOf(files: Files, path: string): Variant[] {
  const text = readText(files, path);
  const { variants, ...rest } = parseJson(text, z.looseObject({ variants: variantsSchema.optional() }), path);
  // A command may well ignore an argument.
  const withoutCommands = () => JSON.stringify({ ...rest, prepare: undefined, twin: undefined });
  const axes = Object.entries(variants ?? {})
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, axis]) => choicesOn(name, axis));
  const fault = faultIn(axes, text) ?? axes.flatMap((axis) => unsetIn(axis, withoutCommands()))[0];
  if (fault) throw new InputError(`variants: ${fault}`, path, positionInJson(text, ['variants']));
  const combine = (sofar: Choice[], axis: Choice[]): Choice[] =>
    sofar.flatMap((a) =>
      axis.map((b) => ({ labels: [...a.labels, ...b.labels], values: new Map([...a.values, ...b.values]) })),
    );
  return axes.reduce(combine, [{ labels: [], values: new Map() }]).map(({ labels, values }) => ({
    id: labels.length > 0 ? `${stemOf(path)}/${labels.join(',')}` : stemOf(path),
    path,
    text: fillIn(text, values),
  }));
}

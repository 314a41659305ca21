/** Buffer contents drawn at random, by the declared type. */
import type { Random } from 'fast-check';
import { InputError } from '../../harness/kernel/errors.ts';
import { childrenOf, strideOf } from '../../harness/kernel/layout.ts';
import { countOf, isFloatName, type ScalarName, scalarOf, type Type } from '../../harness/kernel/types.ts';
import { viewOf, writeScalar } from '../../harness/kernel/values.ts';
import type { RandomContents } from '../../harness/results/case-file.ts';
import { fraction } from '../draws.ts';
import { edgyScalar } from '../inputs.ts';
import { EntryError } from './files.ts';
import { allocate, integerRange } from './value.ts';

/** A scalar of a variable, less its array indices. */
export interface Field {
  /** Such as `vel.x`; empty for the scalars of a plain array. */
  readonly path: string;
  readonly scalar: ScalarName;
  readonly inArray: boolean;
}

export type Draw = (random: Random) => number;

type Fill = (view: DataView, offset: number, random: Random) => void;

function filler(
  type: Type,
  path: string,
  inArray: boolean,
  bytes: number,
  choose: (field: Field) => Draw,
): Fill {
  if (type.kind === 'scalar' || type.kind === 'atomic') {
    const scalar = scalarOf(type)!.name;
    const draw = choose({ path, scalar, inArray });
    return (view, offset, random) => writeScalar(view, offset, scalar, draw(random));
  }
  if (type.kind === 'array') {
    const stride = strideOf(type);
    const count = countOf(type) ?? Math.floor(bytes / stride);
    const fill = filler(type.element, path, true, stride, choose);
    return (view, offset, random) => {
      for (let i = 0; i < count; i++) fill(view, offset + i * stride, random);
    };
  }
  const parts = childrenOf(type, bytes).map(({ step, type: part, offset }) => {
    const inner = type.kind === 'matrix' ? path : `${path}${step}`.replace(/^\./, '');
    return { offset, fill: filler(part, inner, inArray, bytes - offset, choose) };
  });
  return (view, offset, random) => {
    for (const part of parts) part.fill(view, offset + part.offset, random);
  };
}

/** A variable with `count` runtime elements, each field drawn as `choose` says. */
export function drawVariable(
  type: Type,
  count: number,
  random: Random,
  choose: (field: Field) => Draw,
): Uint8Array {
  const bytes = allocate(type, count);
  filler(type, '', false, bytes.length, choose)(viewOf(bytes), 0, random);
  return bytes;
}

export function edgeHeavy(scalar: ScalarName): Draw {
  return (random) => Number(edgyScalar(random, scalar));
}

export function uniformIn(scalar: ScalarName, min: number, max: number): Draw {
  if (isFloatName(scalar)) return (random) => min + (max - min) * fraction(random);
  const [least, greatest] = integerRange(scalar);
  const [from, to] = [Math.max(Math.ceil(min), least), Math.min(Math.floor(max), greatest)];
  if (from > to) throw new InputError(`no ${scalar} lies between ${min} and ${max}`);
  return (random) => random.nextInt(from, to);
}

const leadsTo = (prefix: string, path: string): boolean => `${path}.`.startsWith(`${prefix}.`);

/** The longest path in `fields` that leads to a scalar decides its range. */
function rangeAt(spec: RandomContents, path: string): readonly [number, number] | undefined {
  const ranges = Object.entries(spec.fields ?? {}).sort(([a], [b]) => b.length - a.length);
  return ranges.find(([prefix]) => leadsTo(prefix, path))?.[1] ?? spec.range;
}

export function fieldsOf(type: Type): Field[] {
  const fields: Field[] = [];
  filler(type, '', false, 0, (field) => {
    fields.push(field);
    return () => 0;
  });
  return fields;
}

/** The `random` contents of a case file, or with `plain`, the value of each range that is nearest to zero. */
export function randomContents(
  type: Type,
  count: number,
  random: Random,
  spec: RandomContents,
  plain = false,
): Uint8Array {
  const paths = [...new Set(fieldsOf(type).map(({ path }) => path))];
  const unknown = Object.keys(spec.fields ?? {}).find(
    (prefix) => !paths.some((path) => leadsTo(prefix, path)),
  );
  if (unknown !== undefined)
    throw new EntryError(
      ['fields', unknown],
      `there is no such field; the buffer has${paths[0] ? `: ${paths.join(', ')}` : ' none'}`,
    );
  return drawVariable(type, spec.count ?? count, random, ({ path, scalar }) => {
    const range = rangeAt(spec, path);
    if (!plain) return range ? uniformIn(scalar, ...range) : edgeHeavy(scalar);
    const [min, max] = range ?? [0, 0];
    const nearest = Math.min(Math.max(0, min), max);
    const value = isFloatName(scalar) ? nearest : Math.sign(nearest) * Math.ceil(Math.abs(nearest));
    return () => value;
  });
}

export function hasEdgeHeavyFloats(type: Type, spec: RandomContents): boolean {
  return fieldsOf(type).some(({ path, scalar }) => isFloatName(scalar) && !rangeAt(spec, path));
}

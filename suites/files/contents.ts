/** The bytes that each kind of buffer contents in a case file stands for. */
import { randomFor } from '../../harness/engine/suite.ts';
import type { CaseBuffer } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Type } from '../../harness/kernel/types.ts';
import { viewOf } from '../../harness/kernel/values.ts';
import { CONTENT_KINDS, type Contents, type RandomContents } from '../../harness/results/case-file.ts';
import { dataIn } from './data-file.ts';
import { within } from './files.ts';
import { isNpy, parseNpy } from './npy.ts';
import { randomContents } from './random.ts';
import { encodeValue, writeJsonScalar } from './value.ts';

export interface ContentsContext {
  /** The buffer's name, which seeds `random`. */
  readonly name: string;
  /** The type that a WGSL kernel declares for it. */
  readonly type?: Type;
  /** For `random` with no seed of its own. By default 0. */
  readonly seed?: number;
  /** The default length of a random runtime-sized array. */
  readonly invocations: number;
  /** The bytes under a `value`, whose padding it keeps. */
  readonly background?: Uint8Array;
  /** Which set of random inputs to draw, from 0; or the plainest that they could be. */
  readonly inputSet?: number | 'plainest';
  readonly readFile: (name: string) => Uint8Array;
}

function floatBytes(scalar: 'f32' | 'f16', elements: readonly (number | string)[]): Uint8Array {
  const size = scalar === 'f32' ? 4 : 2;
  const bytes = new Uint8Array(size * elements.length);
  const view = viewOf(bytes);
  elements.forEach((element, i) => {
    within([i], () => writeJsonScalar(view, size * i, scalar, element));
  });
  return bytes;
}

export function randomSpec(random: NonNullable<Contents['random']>): RandomContents {
  return random === true ? {} : typeof random === 'number' ? { count: random } : random;
}

function bytesOf(contents: Contents, context: ContentsContext): Uint8Array {
  const { u32, i32, f32, f16, u16, u8, bytes, file, random, value } = contents;
  if (u32 ?? i32) return new Uint8Array(Uint32Array.from((u32 ?? i32)!).buffer);
  if (u16) return new Uint8Array(Uint16Array.from(u16).buffer);
  if (u8) return Uint8Array.from(u8);
  if (f32 ?? f16) return floatBytes(f32 ? 'f32' : 'f16', (f32 ?? f16)!);
  if (bytes !== undefined) return new Uint8Array(bytes);
  if (file !== undefined) return Uint8Array.from(dataIn(file, context.readFile(file), context));
  if (!context.type)
    throw new InputError('no WGSL kernel declares the type of this buffer; give raw elements or a file');
  if (random === undefined) return encodeValue(context.type, value, context.background);
  const spec = randomSpec(random);
  const stream = randomFor(
    context.inputSet ? `${context.name} ${context.inputSet}` : context.name,
    spec.seed ?? context.seed ?? 0,
  );
  return randomContents(context.type, context.invocations, stream, spec, context.inputSet === 'plainest');
}

export function contentsBytes(contents: Contents, context: ContentsContext): Uint8Array {
  return within([CONTENT_KINDS.find((kind) => kind in contents)!], () => bytesOf(contents, context));
}

/** Whether the contents describe just the bound variable; raw contents describe the whole allocation. */
export function isTyped(contents: Contents): boolean {
  return 'value' in contents || 'random' in contents;
}

/** The type that the contents themselves give to their elements. */
export function elementOf(contents: Contents, { readFile }: ContentsContext): CaseBuffer['element'] {
  const { file } = contents;
  if (file !== undefined && isNpy(file)) return parseNpy(readFile(file), file).element;
  return (['u32', 'i32', 'f32', 'f16'] as const).find((kind) => kind in contents);
}

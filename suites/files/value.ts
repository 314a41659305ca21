/** Buffer contents given as JSON in the shape of the declared type. */
import { MAX_CASE_BYTES } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { childrenOf, roundUp, runtimeArrayOf, sizeOf } from '../../harness/kernel/layout.ts';
import { isFloatName, type ScalarName, scalarOf, type Type, typeName } from '../../harness/kernel/types.ts';
import { I32_MAX, I32_MIN, readScalar, U32_MAX, viewOf, writeScalar } from '../../harness/kernel/values.ts';
import { plural } from '../../harness/results/exit-code.ts';
import { within } from './files.ts';

/** Zeroed room for a variable whose runtime-sized array, if it has one, has `count` elements. */
export function allocate(type: Type, count: number): Uint8Array {
  const tail = runtimeArrayOf(type);
  const size = tail ? Math.max(tail.offset + count * tail.stride, sizeOf(type)) : roundUp(4, sizeOf(type));
  if (size > MAX_CASE_BYTES)
    throw new InputError(`${size} bytes is past the limit of ${MAX_CASE_BYTES} for a case's buffers`);
  return new Uint8Array(size);
}

export function integerRange(scalar: ScalarName): readonly [number, number] {
  return scalar === 'i32' ? [I32_MIN, I32_MAX] : [0, U32_MAX];
}

/** Writes a number, or a `"0x..."` string of bits. */
export function writeJsonScalar(view: DataView, offset: number, scalar: ScalarName, json: unknown): void {
  if (typeof json === 'string' && (scalar === 'f16' ? /^0x[\da-f]{1,4}$/i : /^0x[\da-f]{1,8}$/i).test(json)) {
    if (scalar === 'f16') view.setUint16(offset, Number(json), true);
    else view.setUint32(offset, Number(json), true);
    return;
  }
  if (typeof json !== 'number')
    throw new InputError(`expected a number or a "0x..." bit string for ${scalar}`);
  writeScalar(view, offset, scalar, json);
  const stored = readScalar(view, offset, scalar);
  if (isFloatName(scalar) ? !Number.isFinite(stored) : stored !== json) {
    throw new InputError(`${json} is not a value of ${scalar}`);
  }
}

function write(view: DataView, offset: number, type: Type, json: unknown): void {
  if (type.kind === 'scalar' || type.kind === 'atomic') {
    writeJsonScalar(view, offset, scalarOf(type)!.name, json);
    return;
  }
  const children = childrenOf(type, view.byteLength - offset);
  const keys = type.kind === 'struct' ? type.members.map(({ name }) => name) : children.map((_, i) => i);
  if (type.kind === 'struct') {
    const given = typeof json === 'object' && json && !Array.isArray(json) ? Object.keys(json) : [];
    const wrong = given.find((key) => !keys.includes(key as never));
    const missing = keys.find((key) => !given.includes(key as string));
    if (wrong !== undefined || missing !== undefined) {
      const cause = wrong === undefined ? `"${missing}" is missing` : `there is no "${wrong}"`;
      throw new InputError(`expected an object with ${keys.join(', ')} for ${type.name}, but ${cause}`);
    }
  } else if (!Array.isArray(json) || json.length !== children.length) {
    const isOpen = type.kind === 'array' && type.count === 'runtime' && children.length === 1;
    const parts = isOpen
      ? 'at least 1 element'
      : plural(children.length, type.kind === 'matrix' ? 'column' : 'element');
    throw new InputError(`expected an array of ${parts} for ${typeName(type)}`);
  }
  children.forEach((child, i) => {
    const key = keys[i]!;
    within([key], () =>
      write(view, offset + child.offset, child.type, (json as Record<PropertyKey, unknown>)[key]),
    );
  });
}

function tailLength(type: Type, json: unknown): number {
  const tail =
    type.kind === 'struct' ? (json as Record<string, unknown> | null)?.[type.members.at(-1)!.name] : json;
  return Array.isArray(tail) ? tail.length : 0;
}

/** The bytes of a value. Its padding is that of `background`, where given, and otherwise zero. */
export function encodeValue(type: Type, json: unknown, background?: Uint8Array): Uint8Array {
  const bytes = background?.slice() ?? allocate(type, tailLength(type, json));
  write(viewOf(bytes), 0, type, json);
  return bytes;
}

/** The buffers of a case file, with what they are expected to hold. */
import {
  boundRange,
  type CaseBuffer,
  IMAGE_FORMATS,
  type Image,
  MAX_CASE_BYTES,
  type Tolerance,
} from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import { containsType, isFloat, isFloatName, isMixed, type Type } from '../../harness/kernel/types.ts';
import type { BufferEntry, CaseFile, Contents } from '../../harness/results/case-file.ts';
import { type ContentsContext, contentsBytes, elementOf, isTyped, randomSpec } from './contents.ts';
import { EntryError, within } from './files.ts';
import { hasEdgeHeavyFloats } from './random.ts';

function allocationBytes(entry: BufferEntry, context: ContentsContext): Uint8Array {
  const given = contentsBytes(entry, context);
  if (!isTyped(entry) || !entry.offset) return given;
  const bytes = new Uint8Array(entry.offset + given.length);
  bytes.set(given, entry.offset);
  return bytes;
}

function checkImage({ width, height, format }: Image, size: number): void {
  const needed = width * height * IMAGE_FORMATS[format].channels * IMAGE_FORMATS[format].size;
  if (needed > size)
    throw new EntryError(
      ['image'],
      `${width}x${height} ${format} needs ${needed} bytes, but the buffer has ${size}`,
    );
}

function loadBuffer(entry: BufferEntry, context: ContentsContext): CaseBuffer {
  const bytes = allocationBytes(entry, context);
  const buffer = {
    name: context.name,
    bytes,
    offset: entry.offset,
    size: entry.size,
    image: entry.image,
    plainest: entry.random ? allocationBytes(entry, { ...context, inputSet: 'plainest' }) : undefined,
  };
  const { offset, size } = boundRange(buffer);
  if (bytes.length === 0) throw new InputError('a buffer cannot be empty');
  if (bytes.length % 4 !== 0) throw new InputError(`it has ${bytes.length} bytes; pad it to a multiple of 4`);
  if (size <= 0 || offset + size > bytes.length) {
    throw new InputError(`"offset" and "size" do not select a part of its ${bytes.length} bytes`);
  }
  if (entry.image) checkImage(entry.image, size);
  return buffer;
}

/** `expect` gives the whole allocation, or just the bound part of it. */
function loadExpected(buffer: CaseBuffer, contents: Contents, context: ContentsContext): Uint8Array {
  const { offset, size } = boundRange(buffer);
  const given = contentsBytes(contents, {
    ...context,
    background: buffer.bytes.subarray(offset, offset + size),
  });
  if (given.length === buffer.bytes.length) return given;
  if (given.length !== size) throw new InputError(`it has ${given.length} bytes, but the buffer has ${size}`);
  const whole = buffer.bytes.slice();
  whole.set(given, offset);
  return whole;
}

/** What a buffer starts with does not tell what a kernel of a declared type writes to it. */
function elementFor(
  entry: BufferEntry,
  expected: Contents | undefined,
  context: ContentsContext,
): CaseBuffer['element'] {
  const channel = entry.image && IMAGE_FORMATS[entry.image.format].scalar;
  if (entry.element || channel === 'u8' || (context.type && containsType(context.type, isFloat)))
    return entry.element;
  return (
    channel ??
    (expected && elementOf(expected, context)) ??
    (context.type ? undefined : elementOf(entry, context))
  );
}

/** The bits of floats, taken for integers, would meet a tolerance or miss it by chance. */
function checkTolerance(
  { abs = 0, rel, nmse }: Tolerance,
  { name, element, image }: CaseBuffer,
  type?: Type,
): void {
  if (!(type || element || image) && (rel || nmse || !Number.isInteger(abs)))
    throw new InputError(
      `nothing says what "${name}" holds; give the buffer an "element", such as "f32" or "u32"`,
    );
  if (type && isMixed(type) && isFloatName(element))
    throw new InputError(
      `"${name}" has both floats and integers, so "element" cannot say which integers stand for floats; give those a buffer of their own`,
    );
}

/** Edge values, such as 1e38 beside 1, leave no result near the nominal one, if a kernel reads them. */
export function hasMeaningfulInputs(
  file: CaseFile,
  types: ReadonlyMap<string, Type>,
  read: readonly string[],
): boolean {
  return Object.entries(file.buffers ?? {}).every(
    ([name, { random }]) =>
      !random || !read.includes(name) || !hasEdgeHeavyFloats(types.get(name)!, randomSpec(random)),
  );
}

/** `hasItsType` tells whether the type that a WGSL kernel declares for a buffer is that of what is written to it. */
export function loadBuffers(
  file: CaseFile,
  contextOf: (name: string) => ContentsContext,
  hasItsType: (name: string) => boolean,
): CaseBuffer[] {
  const entries = new Map(Object.entries(file.buffers ?? {}));
  const expected = new Map(Object.entries(file.expect ?? {}));
  const tolerances = new Map(Object.entries(file.tolerance ?? {}));
  for (const [key, names] of [
    ['expect', [...expected.keys()]],
    ['tolerance', [...tolerances.keys()]],
    ['rows', file.rows ?? []],
  ] as const) {
    const unknown = names.find((name) => !entries.has(name));
    if (unknown !== undefined) throw new EntryError([key, unknown], `there is no buffer "${unknown}"`);
  }
  let total = 0;
  return [...entries].map(([name, entry]) => {
    const context = contextOf(name);
    const buffer = within(['buffers', name], () => loadBuffer(entry, context));
    total += buffer.bytes.length;
    if (total > MAX_CASE_BYTES) {
      throw new EntryError(
        ['buffers', name],
        `past the limit of ${MAX_CASE_BYTES} bytes for a case's buffers`,
      );
    }
    const contents = expected.get(name);
    const expect = contents && within(['expect', name], () => loadExpected(buffer, contents, context));
    const tolerance = tolerances.get(name);
    const type = hasItsType(name) ? context.type : undefined;
    const loaded = {
      ...buffer,
      element: elementFor(entry, contents, { ...context, type }),
      expect,
      tolerance,
    };
    if (tolerance) within(['tolerance', name], () => checkTolerance(tolerance, loaded, type));
    return loaded;
  });
}

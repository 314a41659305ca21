/** The data in a file that a case names, unless the kernel would plainly misread it. */
import { InputError } from '../../harness/kernel/errors.ts';
import { sizeOf, strideOf } from '../../harness/kernel/layout.ts';
import { scalarCount } from '../../harness/kernel/scalar-count.ts';
import {
  type ArrayType,
  containsType,
  countOf,
  elementOf,
  type ScalarName,
  type Type,
} from '../../harness/kernel/types.ts';
import { isNpy, type Npy, parseNpy, startsAsNpy } from './npy.ts';

interface Destination {
  readonly name: string;
  readonly type?: Type;
}

function isAllOf(type: Type, scalar: ScalarName): boolean {
  return !containsType(type, (inner) => inner.kind === 'scalar' && inner.name !== scalar);
}

/** Read as floats, the bits of small integers are all but zero, on which most kernels pass. */
function wrongFloats({ code, element }: Npy, name: string, type: Type): string | undefined {
  const float = (['f32', 'f16'] as const).find((scalar) => isAllOf(type, scalar));
  if (!float || float === element) return undefined;
  return `its elements are ${element ?? code}, but "${name}" holds ${float}; convert them to float${float.slice(1)}, or give their bits as raw contents`;
}

/** The array that is all of a buffer, bare or in a struct. */
function soleArrayOf(type: Type): ArrayType | undefined {
  if (type.kind === 'struct' && type.members.length === 1) return soleArrayOf(type.members[0]!.type);
  return type.kind === 'array' ? type : undefined;
}

/** The bytes that a type of fixed size would take with no padding. */
function packedSizeOf(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + packedSizeOf(member.type), 0);
  const element = elementOf(type);
  return element ? countOf(type)! * packedSizeOf(element) : sizeOf(type);
}

/** A row is what the last axes of the shape span, short of all. */
function missingPadding({ shape, size }: Npy, name: string, type: Type): string | undefined {
  const array = soleArrayOf(type);
  if (!array || packedSizeOf(array.element) === strideOf(array)) return undefined;
  const rows = shape.slice(1).map((_, axis) => shape.slice(axis + 1).reduce((product, n) => product * n));
  const [scalars, room] = [scalarCount(array.element), strideOf(array) / size];
  // A padded element may also be given as several rows of 16 bytes, or of a multiple of that.
  const isPadded = rows.some((row) => row === room || ((row * size) % 16 === 0 && room % row === 0));
  if (isPadded || !rows.includes(scalars)) return undefined;
  return `its rows have ${scalars} elements, but each element of "${name}" takes the room of ${room}; pad them as WGSL lays it out`;
}

/** Only a kernel that takes words can be meant to read the characters of a text. */
function notRaw(file: string, bytes: Uint8Array, type?: Type): string | undefined {
  if (startsAsNpy(bytes)) return "it is in NumPy's format; end its name with .npy";
  if (/\.npz$/i.test(file)) return 'it is an archive of arrays; save one of them with numpy.save';
  const isText = /\.(csv|tsv|txt|json)$/i.test(file) && type && !isAllOf(type, 'u32');
  return isText
    ? 'numbers are not read from text; save them with numpy.save, or name raw bytes .bin'
    : undefined;
}

export function dataIn(file: string, bytes: Uint8Array, { name, type }: Destination): Uint8Array {
  const npy = isNpy(file) ? parseNpy(bytes, file) : undefined;
  const fault = npy
    ? type && (wrongFloats(npy, name, type) ?? missingPadding(npy, name, type))
    : notRaw(file, bytes, type);
  if (fault) throw new InputError(fault, file);
  return npy?.data ?? bytes;
}

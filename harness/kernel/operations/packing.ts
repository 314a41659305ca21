/** WGSL, "Data Packing Built-in Functions" and their inverses, and the packed dot products. */
import { times } from '../times.ts';
import { f32, i32, type ScalarType, u32, vector } from '../types.ts';
import { FLOOR, ulps } from './functions.ts';
import { type FloatFunction, type Machine, type Operand, type Vector, whole } from './meaning.ts';
import { clamp } from './numeric.ts';
import { family, type Operation } from './operation.ts';
import { overload } from './overloads.ts';

const packing = family('packing');
const packedInteger = family('packing', { requires: 'packed_4x8_integer_dot_product' });

type Lanes = 2 | 4;
type Channel = (m: Machine, x: Operand) => Operand;

function lane(word: number, lanes: Lanes, i: number, signed: boolean): number {
  const width = 32 / lanes;
  const top = word << (32 - width * (i + 1));
  return signed ? top >> (32 - width) : top >>> (32 - width);
}

/** The low bits of each field, the first field lowest. */
export function joinLanes(m: Machine, fields: Vector): Operand {
  const width = 32 / fields.length;
  const join = (...values: number[]) =>
    values.reduce((word, value, i) => word | ((value & (2 ** width - 1)) << (width * i)), 0) >>> 0;
  return m.discrete(join, fields[0]!, ...fields.slice(1));
}

export function splitLanes(m: Machine, word: Operand, lanes: Lanes, signed: boolean): Vector {
  return times(lanes, (i) => m.discrete((x: number) => lane(x, lanes, i, signed), word));
}

function pack(lanes: Lanes, scalar: ScalarType, encode: Channel) {
  const meaning = whole((m, x: Vector) =>
    joinLanes(
      m,
      x.map((component) => encode(m, component)),
    ),
  );
  return { overloads: [overload([vector(lanes, scalar)], u32)], meaning: () => meaning };
}

function unpack(lanes: Lanes, scalar: ScalarType, signed: boolean, decode: Channel) {
  const meaning = whole((m, word: Operand) =>
    splitLanes(m, word, lanes, signed).map((field) => decode(m, field)),
  );
  return { overloads: [overload([u32], vector(lanes, scalar))], meaning: () => meaning };
}

function normalized(format: string, lanes: Lanes, signed: boolean): Operation[] {
  const scale = 2 ** (32 / lanes - (signed ? 1 : 0)) - 1;
  const fraction: FloatFunction = { real: (field) => Math.max(field / scale, -1), error: ulps(3) };
  const encode: Channel = (m, x) =>
    m.convert(m.call(FLOOR, m.add(0.5, m.multiply(scale, clamp(m, x, signed ? -1 : 0, 1)))), 'f32', 'i32');
  return [
    packing(`pack${format}`, pack(lanes, f32, encode)),
    packing(`unpack${format}`, {
      ...unpack(lanes, f32, signed, (m, field) => m.call(fraction, field)),
      accuracy: 'bounded',
    }),
  ];
}

function bytes(letter: string, scalar: ScalarType, low: number, high: number): Operation[] {
  const signed = low < 0;
  const same: Channel = (_m, x) => x;
  const saturate = (x: number) => Math.min(Math.max(x, low), high);
  const dot = (x: number, y: number) =>
    [0, 1, 2, 3].reduce((sum, i) => sum + lane(x, 4, i, signed) * lane(y, 4, i, signed), 0);
  return [
    packedInteger(`pack4x${letter}8`, pack(4, scalar, same)),
    packedInteger(
      `pack4x${letter}8Clamp`,
      pack(4, scalar, (m, x) => m.discrete(saturate, x)),
    ),
    packedInteger(`unpack4x${letter}8`, unpack(4, scalar, signed, same)),
    packedInteger(`dot4${letter}8Packed`, {
      overloads: [overload([u32, u32], scalar)],
      meaning: () => ({ kind: 'discrete', apply: dot }),
    }),
  ];
}

export const PACKING: readonly Operation[] = [
  ...normalized('4x8snorm', 4, true),
  ...normalized('4x8unorm', 4, false),
  ...normalized('2x16snorm', 2, true),
  ...normalized('2x16unorm', 2, false),
  packing(
    'pack2x16float',
    pack(2, f32, (m, x) => m.toBits(m.convert(x, 'f32', 'f16'), 'f16')),
  ),
  packing(
    'unpack2x16float',
    unpack(2, f32, false, (m, bits) => m.convert(m.fromBits(bits, 'f16'), 'f16', 'f32')),
  ),
  ...bytes('I', i32, -128, 127),
  ...bytes('U', u32, 0, 255),
];

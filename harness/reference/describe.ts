/** Values in buffers, by name and type, for people to read. */
import { boundRange, bufferName, type PreparedCase } from '../kernel/case.ts';
import { formatOf } from '../kernel/formats.ts';
import { runtimeLength, strideOf, structLayout } from '../kernel/layout.ts';
import { countOf, elementOf, scalarOf, type Type } from '../kernel/types.ts';
import { viewOf } from '../kernel/values.ts';
import type { Difference } from '../results/schema.ts';
import { accessesIn } from '../wgsl/analysis/aliasing.ts';
import { describeFloat } from './datum.ts';
import { isFloatKind, type Kind, kindOf, nameOfKind, readKind, sizeOfKind } from './machine/scalars.ts';
import { isBound, nameOfBytes, nameOfValue, scalarAt, stepsTo } from './place.ts';
import type { Prediction } from './predict.ts';

type Input = Difference['inputs'][number];

const MOST_INPUTS = 12;
/** An input is cut short after this many scalars. */
const MOST_SCALARS = 24;

export function formatStored(view: DataView, offset: number, kind: Kind): string {
  const value = readKind(view, offset, kind) as number;
  const format = formatOf(nameOfKind(kind));
  return format && Number.isFinite(value) ? describeFloat(format, value) : String(value);
}

function hexAt(view: DataView, offset: number, size: number): string {
  const bytes = Array.from({ length: size }, (_, i) => view.getUint8(offset + size - 1 - i));
  return `0x${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** All of a difference but what was allowed, for the scalar at `offset` in buffer `index`. */
export function describeValue(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  offset: number,
  kind: Kind,
  actual: DataView,
): Omit<Difference, 'allowed'> {
  const buffer = subject.buffers[index]!;
  const { type } = prediction.allocations[index]!;
  const member = stepsTo(buffer, type, offset)?.[1]?.step.slice(1);
  const row =
    type?.kind === 'array' && subject.rows?.includes(buffer.name)
      ? Math.floor((offset - boundRange(buffer).offset) / strideOf(type))
      : undefined;
  const bits = isFloatKind(kind) ? ` (${hexAt(actual, offset, sizeOfKind(kind))})` : '';
  return {
    name: nameOfValue(buffer, type, offset, kind),
    type: nameOfKind(kind),
    actual: formatStored(actual, offset, kind) + bits,
    inputs: inputsOf(subject, prediction, row, member),
  };
}

export const PADDING_CHANGED = 'padding changed';

/** A change to `size` bytes that the kernel does not write. */
export function describeDamage(
  subject: PreparedCase,
  prediction: Prediction,
  index: number,
  offset: number,
  size: number,
  wanted: DataView,
  actual: DataView,
): Difference {
  const buffer = subject.buffers[index]!;
  const { type } = prediction.allocations[index]!;
  const scalar = scalarAt(buffer, type, offset);
  const changed = hexAt(actual, offset, size) !== hexAt(viewOf(buffer.bytes), offset, size);
  const isPadding = !scalar && type && isBound(buffer, offset);
  const conflict = `"expect" conflicts with the reference, in which nothing writes it${isPadding ? ": it is padding, or past the end of the kernel's type" : ''}`;
  const remark = (text: string): string => (changed ? text : conflict);
  if (scalar) {
    const { offset: start, kind } = scalar;
    return {
      ...describeValue(subject, prediction, index, start, kind, actual),
      allowed: formatStored(wanted, start, kind),
      remark: remark('changed, though the kernel does not write it'),
    };
  }
  const where = type ? PADDING_CHANGED : 'changed, though no kernel uses this buffer';
  return {
    name: nameOfBytes(buffer, type, offset, size),
    type: 'bytes',
    allowed: hexAt(wanted, offset, size),
    actual: hexAt(actual, offset, size),
    inputs: [],
    remark: remark(isBound(buffer, offset) ? where : 'changed outside the bound range'),
  };
}

export function isRead(subject: PreparedCase, name: string): boolean {
  return subject.dispatches.some((dispatch) => {
    const { compiled } = dispatch;
    const bound = compiled?.resources.find(({ symbol }) => bufferName(dispatch, symbol.name) === name);
    return bound && accessesIn(compiled!).reads.has(bound.symbol);
  });
}

/** The buffers that the kernel only reads, or, if it works in place, the first contents of those that it writes. */
function inputsOf(subject: PreparedCase, prediction: Prediction, row?: number, member?: string): Input[] {
  const used = subject.buffers
    .map((buffer, i) => ({ buffer, allocation: prediction.allocations[i]! }))
    .filter(({ allocation }) => allocation.type);
  const read = used.filter(({ allocation }) => !allocation.written.some(Boolean));
  const own = subject.parts?.find(({ members }) => members.includes(member!))?.members;
  const isInput = (each: (typeof used)[number]): boolean =>
    read.includes(each) || (subject.rows ? isRead(subject, each.buffer.name) : read.length === 0);
  const inputs = used.filter(isInput).flatMap(({ buffer, allocation }) => {
    const { offset, size } = boundRange(buffer);
    const view = viewOf(buffer.bytes.subarray(offset, offset + size));
    const type = allocation.type!;
    if (row === undefined || type.kind !== 'array' || !subject.rows?.includes(buffer.name)) {
      return membersOf(buffer.name, view, 0, type, own);
    }
    const start = row * strideOf(type);
    return start + strideOf(type) > size
      ? []
      : membersOf(`${buffer.name}[${row}]`, view, start, type.element, own);
  });
  return inputs.slice(0, MOST_INPUTS);
}

/** A struct member by member, keeping to the members of one part where it has any. */
function membersOf(
  name: string,
  view: DataView,
  offset: number,
  type: Type,
  own?: readonly string[],
): Input[] {
  if (type.kind !== 'struct') return [{ name, value: formatValue(view, offset, type) }];
  const members = type.members.map((member, i) => ({
    ...member,
    offset: offset + structLayout(type).offsets[i]!,
  }));
  const mine = members.filter((member) => own?.includes(member.name));
  return (mine.length > 0 ? mine : members).slice(0, MOST_INPUTS).map((member) => ({
    name: `${name}.${member.name}`,
    value: formatValue(view, member.offset, member.type),
  }));
}

function formatValue(view: DataView, offset: number, type: Type, room = { scalars: MOST_SCALARS }): string {
  if (type.kind === 'scalar' || type.kind === 'atomic') {
    room.scalars--;
    return formatStored(view, offset, kindOf(scalarOf(type)!.name));
  }
  const count =
    type.kind === 'struct'
      ? type.members.length
      : (countOf(type) ?? runtimeLength(type, view.byteLength - offset)!);
  const parts: string[] = [];
  for (let i = 0; i < count && room.scalars > 0; i++) {
    if (type.kind === 'struct') {
      const member = type.members[i]!;
      parts.push(
        `${member.name}: ${formatValue(view, offset + structLayout(type).offsets[i]!, member.type, room)}`,
      );
    } else parts.push(formatValue(view, offset + i * strideOf(type), elementOf(type)!, room));
  }
  const text = (parts.length < count ? [...parts, `... ${count - parts.length} more`] : parts).join(', ');
  return type.kind === 'struct' ? `{${text}}` : type.kind === 'vector' ? `(${text})` : `[${text}]`;
}

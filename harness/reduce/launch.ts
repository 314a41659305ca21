/** Passes that shrink what surrounds the kernel: its dispatches, its launch size and its inputs. */
import * as b from '../kernel/build.ts';
import { boundRange, type CaseBuffer } from '../kernel/case.ts';
import type { Module, Triple } from '../kernel/ir.ts';
import { roundUp, runtimeArrayOf, sizeOf, strideOf } from '../kernel/layout.ts';
import { abstractInt } from '../kernel/types.ts';
import { bufferTypes, type Candidate, type Draft, withBytes, withDispatches, withModule } from './draft.ts';
import { functionsOf, type ModulePass, replaceDeclaration } from './edit.ts';

/** `row` is the row of a `rows` case in which a value is wrong, where that is known. */
export type Pass = (draft: Draft, row?: number) => Candidate[];

const ONE: Triple = [1, 1, 1];

function withBuffer(draft: Draft, old: CaseBuffer, next: CaseBuffer): Draft {
  const buffers = draft.subject.buffers.map((buffer) => (buffer === old ? next : buffer));
  return { ...draft, subject: { ...draft.subject, buffers } };
}

export const dropDispatches: Pass = (draft) => {
  const { dispatches } = draft.subject;
  return dispatches.length === 1
    ? []
    : dispatches.map((_, i) => () => withDispatches(draft, dispatches.toSpliced(i, 1))).reverse();
};

function withWorkgroupSize(module: Module, size: number): Module {
  const workgroupSize = [b.literal(abstractInt, size)];
  const declarations = module.declarations.map((each) =>
    each.kind === 'function' && each.workgroupSize ? { ...each, workgroupSize } : each,
  );
  return { ...module, declarations };
}

/** Straight to one invocation, on the row that fails. */
export const oneInvocation: Pass = (draft, row = 0) => {
  const [only, ...others] = draft.subject.dispatches;
  const types = bufferTypes(draft);
  const buffers = draft.subject.buffers.map((buffer) => {
    const type = types.get(buffer.name);
    if (type?.kind !== 'array' || !draft.subject.rows?.includes(buffer.name)) return buffer;
    const { offset, size } = boundRange(buffer);
    const bytes = buffer.bytes.slice(offset, offset + size);
    bytes.copyWithin(0, row * strideOf(type), (row + 1) * strideOf(type));
    return withBytes(buffer, bytes.slice(0, roundUp(4, sizeOf(type))));
  });
  const small = {
    ...draft,
    subject: { ...draft.subject, buffers, dispatches: [{ ...only!, workgroups: ONE }] },
  };
  const { text } = only!.kernel!;
  return others.length > 0
    ? []
    : [() => withModule(small, text, withWorkgroupSize(draft.modules.get(text)!, 1))];
};

export const fewerWorkgroups: Pass = (draft) =>
  draft.subject.dispatches.flatMap((dispatch, i, dispatches) => {
    const halved = dispatch.workgroups.map((count) => Math.ceil(count / 2)) as unknown as Triple;
    return [ONE, halved].map(
      (workgroups) => () => withDispatches(draft, dispatches.with(i, { ...dispatch, workgroups })),
    );
  });

export const smallerWorkgroups: ModulePass = (module) =>
  functionsOf(module).flatMap((entry) =>
    (entry.workgroupSize ?? []).flatMap((extent, i, extents) => {
      const size = Number(extent.constant ?? 2);
      return (size > 1 ? [1, size >> 1] : []).map(
        (smaller) => () =>
          replaceDeclaration(module, entry, {
            ...entry,
            workgroupSize: extents.with(i, b.literal(extent.type, smaller)),
          }),
      );
    }),
  );

/** Guards go, and a runtime-sized array keeps its first element or half. */
export const shorterBuffers: Pass = (draft) => {
  const types = bufferTypes(draft);
  return draft.subject.buffers.flatMap((buffer) => {
    const type = types.get(buffer.name);
    if (!type) return [];
    const { offset, size } = boundRange(buffer);
    const step = 4 * (runtimeArrayOf(type)?.stride ?? size);
    const sizes = [Math.ceil(sizeOf(type) / 4) * 4, Math.ceil(size / 2 / step) * step, size];
    return sizes
      .filter((length) => length <= size && length < buffer.bytes.length)
      .map(
        (length) => () =>
          withBuffer(draft, buffer, withBytes(buffer, buffer.bytes.slice(offset, offset + length))),
      );
  });
};

/** Beyond this, zeroing word by word would eat the budget. */
const FEW_WORDS = 16;

export const zeroInputs: Pass = (draft) =>
  draft.subject.buffers.flatMap((buffer) => {
    const { length } = buffer.bytes;
    const step = length <= 4 * FEW_WORDS ? 4 : 4 * Math.ceil(length / 16);
    const ranges = [
      [0, length],
      ...Array.from({ length: Math.ceil(length / step) }, (_, i) => [i * step, (i + 1) * step]),
    ];
    return ranges.map(
      ([start, end]) =>
        () =>
          withBuffer(draft, buffer, { ...buffer, bytes: buffer.bytes.slice().fill(0, start, end) }),
    );
  });

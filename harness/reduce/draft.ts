/** A case under reduction: the case, and the compiled module of each of its kernels. */
import { boundRange, type Case, type CaseBuffer, type Dispatch } from '../kernel/case.ts';
import { InputError } from '../kernel/errors.ts';
import type { Module } from '../kernel/ir.ts';
import { childrenOf, roundUp, runtimeArrayOf, runtimeLength, sizeOf } from '../kernel/layout.ts';
import { sameType, type Type } from '../kernel/types.ts';
import { compile } from '../wgsl/compile.ts';
import { validate } from '../wgsl/validate.ts';

export interface Draft {
  readonly subject: Case;
  /** By kernel text. */
  readonly modules: ReadonlyMap<string, Module>;
}

/** A smaller draft, built when it is tried; nothing if it turns out not to be valid. */
export type Candidate = () => Draft | undefined;

export function draftOf(subject: Case): Draft {
  const texts = new Set(subject.dispatches.flatMap(({ kernel }) => kernel?.text ?? []));
  return { subject, modules: new Map([...texts].map((text) => [text, compile(text)])) };
}

/** The type of each buffer that a kernel declares, by the buffer's name in the case. */
export function bufferTypes({ subject, modules }: Draft): Map<string, Type> {
  const types = new Map<string, Type>();
  for (const { kernel, bind } of subject.dispatches) {
    for (const each of modules.get(kernel!.text)!.declarations) {
      if (each.kind !== 'declare' || each.binding === undefined || each.symbol.type.kind !== 'reference')
        continue;
      types.set(bind?.get(each.symbol.name) ?? each.symbol.name, each.symbol.type.store);
    }
  }
  return types;
}

/** Copies the parts that two versions of a type have in common. A wrapper that went gives up its first part. */
function copyParts(from: Uint8Array, old: Type, to: Uint8Array, next: Type): void {
  const sources = childrenOf(old, from.length);
  const isSameKind = old.kind === next.kind && (old.kind !== 'struct' || sameType(old, next));
  if (!isSameKind && sources[0]) copyParts(from, sources[0].type, to, next);
  else if (old.kind === 'scalar' || old.kind === 'atomic')
    to.set(from.subarray(0, Math.min(sizeOf(old), to.length)));
  else {
    const bySteps = new Map(sources.map((source) => [source.step, source]));
    for (const { step, type, offset } of childrenOf(next, to.length)) {
      const source = bySteps.get(step);
      if (source) copyParts(from.subarray(source.offset), source.type, to.subarray(offset), type);
    }
  }
}

/** A buffer with other contents, bound whole. It keeps what gives its tolerance a meaning. */
export function withBytes({ name, tolerance, element, image }: CaseBuffer, bytes: Uint8Array): CaseBuffer {
  if (!tolerance) return { name, bytes };
  const pixel = image?.format === 'rgba8unorm' ? { ...image, width: 1, height: 1 } : undefined;
  return { name, bytes, tolerance, element, image: pixel };
}

/** The same values in the layout of a type that has changed. */
function relayout(buffer: CaseBuffer, old: Type, next: Type): CaseBuffer {
  if (JSON.stringify(old) === JSON.stringify(next)) return buffer;
  const { offset, size } = boundRange(buffer);
  const tail = runtimeArrayOf(next);
  const length = Math.max(
    sizeOf(next),
    tail ? tail.offset + (runtimeLength(old, size) ?? 1) * tail.stride : 0,
  );
  const bytes = new Uint8Array(roundUp(4, length)).map((_, i) => buffer.bytes[offset + i] ?? 0);
  copyParts(buffer.bytes.subarray(offset, offset + size), old, bytes, next);
  return withBytes(buffer, bytes);
}

function withKernel(dispatch: Dispatch, text: string, module: Module): Dispatch {
  const declared = module.declarations.filter((each) => each.kind === 'declare');
  const isDeclared = ([key]: readonly [string, unknown]): boolean =>
    declared.some(({ id, symbol }) => key === String(id ?? symbol.name));
  return {
    ...dispatch,
    kernel: { language: 'wgsl', text },
    constants:
      dispatch.constants && Object.fromEntries(Object.entries(dispatch.constants).filter(isDeclared)),
    bind: dispatch.bind && new Map([...dispatch.bind].filter(isDeclared)),
  };
}

/** The draft with other dispatches, less the kernels and buffers that they no longer have. */
export function withDispatches(draft: Draft, dispatches: readonly Dispatch[], known = draft.modules): Draft {
  const modules = new Map(dispatches.map(({ kernel }) => [kernel!.text, known.get(kernel!.text)!]));
  const before = bufferTypes(draft);
  const after = bufferTypes({ subject: { ...draft.subject, dispatches }, modules });
  const buffers = draft.subject.buffers
    .filter(({ name }) => after.has(name))
    .map((buffer) => relayout(buffer, before.get(buffer.name)!, after.get(buffer.name)!));
  const rows = draft.subject.rows?.filter((name) => after.get(name)?.kind === 'array');
  return { subject: { ...draft.subject, dispatches, buffers, rows }, modules };
}

/** The draft with one kernel replaced, if the new one passes the validator. */
export function withModule(draft: Draft, oldText: string, edited: Module): Draft | undefined {
  return withValid(draft, oldText, () => validate(edited));
}

export function withText(draft: Draft, oldText: string, text: string): Draft | undefined {
  return withValid(draft, oldText, () => ({ text, module: compile(text) }));
}

function withValid(
  draft: Draft,
  oldText: string,
  make: () => ReturnType<typeof validate>,
): Draft | undefined {
  try {
    const { text, module } = make();
    const dispatches = draft.subject.dispatches.map((each) =>
      each.kernel!.text === oldText ? withKernel(each, text, module) : each,
    );
    return withDispatches(draft, dispatches, new Map(draft.modules).set(text, module));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The draft with every kernel edited and printed again. */
export function mapModules(draft: Draft, edit: (module: Module) => Module): Draft | undefined {
  let mapped: Draft | undefined = draft;
  for (const [text, module] of draft.modules) mapped &&= withModule(mapped, text, edit(module));
  return mapped;
}

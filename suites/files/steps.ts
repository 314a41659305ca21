/** The dispatches of a case file, each with the defaults of the top level and its kernel. */
import { type Dispatch, EXTENSIONS, LANGUAGES, type Source } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Kernel, Module } from '../../harness/kernel/ir.ts';
import type { Type } from '../../harness/kernel/types.ts';
import type { CaseFile, DispatchEntry } from '../../harness/results/case-file.ts';
import type { JsonPath } from '../../harness/results/json.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { inFile } from '../../harness/wgsl/refusal.ts';
import { chooseEntryPoint, specialize } from '../../harness/wgsl/specialize.ts';
import { withoutComments } from '../../harness/wgsl/syntax/comments.ts';
import { EntryError, within } from './files.ts';
import { type NativeContext, passedByValue } from './native.ts';

export type Reader = Pick<NativeContext, 'readSource' | 'readFile'>;

/** A dispatch with the defaults of the top level filled in and its kernel read. */
export interface Step {
  readonly entry: DispatchEntry;
  /** Where a key of `entry` stands in the file. */
  readonly pathOf: (key: keyof DispatchEntry) => JsonPath;
  readonly source: Source;
  readonly constants?: Dispatch['constants'];
  readonly bind?: ReadonlyMap<string, string>;
  readonly module?: Module;
  readonly compiled?: Kernel;
}

/** These belong to a kernel, so a dispatch with another kernel does not inherit them. */
const KEYS_OF_KERNEL = ['native', 'opaque', 'bindings'] as const;

/** The kernel that the top level speaks of: its own, or the one that all dispatches name. */
function sharedKernel({ kernel, dispatches = [] }: CaseFile): string | undefined {
  const named = new Set(dispatches.map((own) => own.kernel));
  return kernel ?? (named.size === 1 ? [...named][0] : undefined);
}

const inherits = (file: CaseFile, { kernel }: DispatchEntry): boolean => !kernel || kernel === file.kernel;

function wordsOutsideComments(text: string): Set<string> {
  return new Set(withoutComments(text).split(/\P{XID_Continue}+/u));
}

/** A name that the kernel lacks would have any kernel refused. An invalid one need not parse, so its words are searched. */
function refuseMisspelt({ source, entry, pathOf }: Step): void {
  if (source.language === 'spirv') return;
  const words = wordsOutsideComments(source.text);
  const names = {
    entryPoint: entry.entryPoint ? [entry.entryPoint] : [],
    constants: Object.keys(entry.constants ?? {}).filter((key) => !/^\d+$/.test(key)),
  };
  for (const key of ['entryPoint', 'constants'] as const) {
    const name = names[key].find((each) => !words.has(each));
    if (name)
      throw new EntryError(pathOf(key), `the kernel has no "${name}", so it would be refused for that alone`);
  }
}

/** What `constants` and `bind` can name. Of a kernel that is not compiled, only the words are known. */
function namesIn(source: Source, module: Module | undefined): Set<string> {
  if (!module) return wordsOutsideComments(source.text);
  return new Set(
    module.declarations.flatMap((each) =>
      each.kind === 'declare' && (each.symbol.kind === 'override' || each.binding !== undefined)
        ? [each.symbol.name, String(each.id ?? each.symbol.name)]
        : [],
    ),
  );
}

/** A dispatch adds to the `constants` or `bind` of the top level, unless its own are empty. */
function merged<T>(
  top: Record<string, T> | undefined,
  own: Record<string, T> | undefined,
  names: ReadonlySet<string> | undefined,
): Record<string, T> | undefined {
  if (!top || !own || Object.keys(own).length === 0) return own ?? top;
  return { ...Object.fromEntries(Object.entries(top).filter(([name]) => names?.has(name) ?? true)), ...own };
}

function readStep(file: CaseFile, own: DispatchEntry, at: JsonPath, reader: Reader): Step {
  const withheld = inherits(file, own) ? [] : KEYS_OF_KERNEL;
  const entry = { ...file, ...Object.fromEntries(withheld.map((key) => [key, undefined])), ...own };
  const pathOf = (key: keyof DispatchEntry): JsonPath =>
    key in own || file[key] === undefined ? [...at, key] : [key];
  const { kernel, entryPoint } = entry;
  if (kernel === undefined) throw new EntryError(pathOf('kernel'), 'this key is required');
  if (!entry.workgroups && !file.invalid) throw new EntryError(pathOf('workgroups'), 'this key is required');
  const language = LANGUAGES.find((each) => kernel.toLowerCase().endsWith(EXTENSIONS[each])) ?? 'wgsl';
  const source = within(pathOf('kernel'), () => reader.readSource(kernel, language));
  const isRead = language === 'wgsl' && !file.invalid && !entry.opaque;
  const module = isRead ? within(pathOf('kernel'), () => compile(source.text, source.file)) : undefined;
  const names = inherits(file, own) ? undefined : namesIn(source, module);
  entry.constants = merged(file.constants, own.constants, names);
  entry.bind = merged(file.bind, own.bind, names);
  const constants =
    entry.constants &&
    Object.fromEntries(Object.entries(entry.constants).map(([key, value]) => [key, Number(value)]));
  const step = { entry, pathOf, source, constants, bind: entry.bind && new Map(Object.entries(entry.bind)) };
  if (file.invalid && !file.control) refuseMisspelt(step);
  if (file.invalid) return step;
  if (entry.opaque) {
    if (language !== 'wgsl') throw new EntryError(pathOf('opaque'), 'only a WGSL kernel can be opaque');
    if (!entryPoint) throw new EntryError(pathOf('entryPoint'), 'this key is required for an opaque kernel');
    return step;
  }
  if (entry.bindings) throw new EntryError(pathOf('bindings'), 'this key is only for an opaque kernel');
  if ((language === 'wgsl') === (entry.workgroupSize !== undefined)) {
    const reason =
      language === 'wgsl'
        ? 'a WGSL kernel states its own workgroup size'
        : `this key is required for a kernel in ${language}`;
    throw new EntryError(pathOf('workgroupSize'), reason);
  }
  if (!module) return step;
  within(pathOf('entryPoint'), () => inFile(source.file, () => chooseEntryPoint(module, entryPoint)));
  try {
    return { ...step, module, compiled: specialize(module, { entryPoint, constants }, source.file) };
  } catch (error) {
    // Many cases may share the kernel, so a place in it does not tell which of them has the bad value.
    if (!constants || !(error instanceof InputError)) throw error;
    throw new EntryError(pathOf('constants'), error.message);
  }
}

/** A key that no dispatch heeds would leave the user believing in a test that never ran. */
function refuseUnheeded(file: CaseFile, steps: readonly Step[]): void {
  const orphan = KEYS_OF_KERNEL.find(
    (key) => file[key] && file.dispatches?.every((own) => key in own || !inherits(file, own)),
  );
  if (orphan)
    throw new EntryError(
      [orphan],
      `no dispatch takes this key: each has another kernel, or its own "${orphan}"`,
    );
  if (file.invalid && steps.length > 1)
    throw new EntryError(['dispatches'], 'an "invalid" case has one kernel');
  for (const step of steps) {
    const path = step.pathOf('constants');
    const users = path[0] === 'constants' ? steps : [step];
    if (
      Object.keys(step.constants ?? {}).length > 0 &&
      users.every(({ source }) => source.language !== 'wgsl')
    )
      throw new EntryError(path, 'only a WGSL kernel has overrides');
  }
}

/** The buffers that the WGSL kernel of a step binds as `read_write`. */
function writableIn({ compiled, entry, bind }: Step): string[] {
  const slots = compiled?.resources.map(({ symbol, usage }) => [symbol.name, { usage }] as const);
  return (slots ?? Object.entries(entry.bindings ?? {})).flatMap(([name, { usage }]) =>
    usage === 'read_write' ? [bind?.get(name) ?? name] : [],
  );
}

/** An argument by value is fixed before the first dispatch. */
function refuseStaleValues(steps: readonly Step[]): void {
  const writable = new Set<string>();
  for (const step of steps) {
    const stale = passedByValue(step.entry).find((name) => writable.has(name));
    if (stale !== undefined)
      throw new EntryError(
        step.pathOf('native'),
        `"byValue" passes what "${stale}" starts with, but an earlier dispatch can write to it; pass it as a buffer`,
      );
    for (const name of writableIn(step)) writable.add(name);
  }
}

export function readSteps(given: CaseFile, reader: Reader): Step[] {
  const file = { ...given, kernel: sharedKernel(given) };
  const steps = file.dispatches?.map((own, i) => readStep(file, own, ['dispatches', i], reader)) ?? [
    readStep(file, {}, [], reader),
  ];
  refuseUnheeded(file, steps);
  refuseStaleValues(steps);
  return steps;
}

/** The type of each buffer that a WGSL kernel declares, by the buffer's name in the case. */
export function declaredTypes(steps: readonly Step[]): Map<string, Type> {
  const types = new Map<string, Type>();
  for (const { module, bind, pathOf } of steps.toReversed()) {
    const unknown = new Set(module && bind?.keys());
    for (const declaration of module?.declarations ?? []) {
      if (declaration.kind !== 'declare' || declaration.binding === undefined) continue;
      const { name, type } = declaration.symbol;
      if (type.kind === 'reference') types.set(bind?.get(name) ?? name, type.store);
      unknown.delete(name);
    }
    for (const name of unknown)
      throw new EntryError([...pathOf('bind'), name], `the kernel declares no buffer "${name}"`);
  }
  return types;
}

/** Reads a case file into a valid case. Every fault is an `InputError` with a file, a line and a column. */
import { uint8ArrayToBase64 } from 'uint8array-extras';
import { z } from 'zod';
import { BufferError, prepare } from '../../harness/engine/prepare.ts';
import {
  bufferName,
  type Case,
  type CaseBuffer,
  type Dispatch,
  type Language,
  type Source,
} from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Kernel, Sym } from '../../harness/kernel/ir.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { type CaseFile, caseFileSchema } from '../../harness/results/case-file.ts';
import { formatJsonPath, parseJson, positionInJson } from '../../harness/results/json.ts';
import { accessesIn } from '../../harness/wgsl/analysis/aliasing.ts';
import { hasMeaningfulInputs, loadBuffers } from './buffers.ts';
import { EntryError, type Files, readText, stemOf, within } from './files.ts';
import { hasIncludePath, withHeaders } from './includes.ts';
import { loadNative, opaqueArguments, passedByValue, triple } from './native.ts';
import { checkPackedImages } from './packed-images.ts';
import { declaredTypes, type Reader, readSteps, type Step } from './steps.ts';
import type { Variant } from './variants.ts';

function readerFor(files: Files, path: string): Reader {
  const readFile = (name: string): Uint8Array => files.read(files.resolve(path, name));
  const readSource = (name: string, language: Language, options: readonly string[] = []): Source => {
    const file = files.resolve(path, name);
    if (language === 'spirv') return { language, file, text: uint8ArrayToBase64(readFile(name)) };
    const text = readText(files, file);
    const isWhole = language === 'wgsl' || hasIncludePath(options);
    return { language, file, text: isWhole ? text : withHeaders(files, file, text) };
  };
  return { readFile, readSource };
}

function loadDispatch(step: Step, buffers: readonly CaseBuffer[], reader: Reader): Dispatch {
  const { entry, source, constants, bind, compiled } = step;
  const listed = buffers.map(({ name }) => name);
  const variables = compiled?.resources.map(({ symbol }) => symbol.name) ?? [];
  const entryPointIn = (file: string | undefined) => (file === source.file ? entry.entryPoint : undefined);
  const stated = Object.entries(entry.native ?? {}).map(([language, version]) => {
    const defaultArguments = language === 'spirv' && compiled ? variables : listed;
    const context = { ...reader, buffers, bind, defaultArguments, entryPointIn };
    return within([...step.pathOf('native'), language], () =>
      loadNative(language as Language, version, context),
    );
  });
  const workgroups = triple(entry.workgroups ?? []);
  if (source.language === 'wgsl' && !entry.opaque) {
    return { kernel: source, entryPoint: entry.entryPoint, constants, workgroups, bind, native: stated };
  }
  const own = {
    source,
    entryPoint: entry.entryPoint ?? 'entry',
    arguments: entry.opaque
      ? within(step.pathOf('bindings'), () =>
          opaqueArguments(entry, { ...reader, buffers, bind, defaultArguments: [] }),
        )
      : listed.map((buffer) => ({ buffer })),
  };
  const workgroupSize = triple(entry.workgroupSize ?? []);
  const isRestated = stated.some((version) => version.source.language === source.language);
  const native = (isRestated ? stated : [...stated, own]).map((version) => ({
    ...version,
    workgroupSize: ('workgroupSize' in version && version.workgroupSize) || workgroupSize,
  }));
  return { entryPoint: entry.entryPoint, constants, workgroups, bind, native };
}

function buildCase(id: string, file: CaseFile, reader: Reader, inputSet: number): Case {
  if (file.probe) {
    if (file.kernel || file.dispatches)
      throw new EntryError(['probe'], 'a case has a probe or kernels, not both');
    return { id, tags: [`probe:${file.probe.name}`], buffers: [], dispatches: [], probe: file.probe };
  }
  if (file.control !== undefined && !file.invalid)
    throw new EntryError(['control'], 'this key is only for an "invalid" kernel');
  const steps = readSteps(file, reader);
  const types = declaredTypes(steps);
  const [first] = steps as [Step];
  const launch = [
    ...(first.entry.workgroups ?? []),
    ...(first.compiled?.workgroupSize ?? first.entry.workgroupSize ?? []),
  ];
  const invocations = launch.reduce((product, extent) => product * extent, 1);
  if (steps.every(({ module, entry }) => module && !entry.native)) {
    const stray = Object.keys(file.buffers ?? {}).find((name) => !types.has(name));
    if (stray !== undefined) {
      throw new EntryError(
        ['buffers', stray],
        `the kernel declares no such buffer; it has: ${[...types.keys()].join(', ')}`,
      );
    }
  }
  const contextOf = (name: string) => ({
    name,
    type: types.get(name),
    invocations,
    inputSet,
    readFile: reader.readFile,
  });
  const buffersBehind = (variablesOf: (kernel: Kernel) => Sym[]): string[] =>
    steps.flatMap((step) =>
      (step.compiled ? variablesOf(step.compiled) : []).map(({ name }) => bufferName(step, name)),
    );
  const used = buffersBehind(({ resources }) => resources.map(({ symbol }) => symbol));
  const read = buffersBehind((kernel) => [...accessesIn(kernel).reads]);
  const hasItsType = (name: string): boolean =>
    used.includes(name) || steps.every(({ compiled }) => compiled);
  const fixed = steps.flatMap(({ entry }) => passedByValue(entry));
  const buffers = (file.invalid ? [] : loadBuffers(file, contextOf, hasItsType)).map((buffer) =>
    fixed.includes(buffer.name) ? { ...buffer, plainest: undefined } : buffer,
  );
  const { control, invalid, rows, outOfBounds, report } = file;
  return {
    id,
    tags: [...new Set(steps.flatMap(({ compiled }) => (compiled ? tagsOf(compiled.module) : [])))].sort(),
    buffers,
    dispatches: steps.map((step) => loadDispatch(step, buffers, reader)),
    control:
      control === undefined ? undefined : within(['control'], () => reader.readSource(control, 'wgsl')),
    invalid,
    rows,
    outOfBounds,
    defaultTolerance: !invalid && (file.defaultTolerance ?? hasMeaningfulInputs(file, types, read)),
    report,
  };
}

function checkInputSets({ inputSets, buffers = {}, expect }: CaseFile): void {
  if (inputSets === undefined) return;
  if (expect) throw new EntryError(['inputSets'], '"expect" holds for one set of inputs only');
  if (!Object.values(buffers).some(({ random }) => random))
    throw new EntryError(['inputSets'], 'no buffer is "random", so all sets would be the same');
}

/** Gives each fault of `action` its place in the file. */
function placed<T>({ path, text }: Variant, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof BufferError)
      throw new InputError(error.reason, path, positionInJson(text, ['buffers', error.buffer]));
    if (!(error instanceof EntryError)) throw error;
    throw new InputError(
      `${formatJsonPath(error.path)}: ${error.reason}`,
      path,
      positionInJson(text, error.path),
    );
  }
}

export interface OpenCaseFile {
  readonly file: CaseFile;
  /** Reads the files that it names, and gives the case with this set of random inputs, from 0. */
  inputSet(index: number): Case;
}

/** Each file as it was first read, though the `prepare` of another variant has since written over it. */
function remembering(files: Files): Files {
  const known = new Map<string, Uint8Array>();
  return {
    resolve: files.resolve,
    read: (path) => known.get(path) ?? known.set(path, files.read(path)).get(path)!,
  };
}

export function openVariant(given: Files, variant: Variant): OpenCaseFile {
  const { id, path, text } = variant;
  const file = parseJson(text, caseFileSchema, path);
  placed(variant, () => checkInputSets(file));
  const files = file.inputSets && file.prepare ? remembering(given) : given;
  const build = (index: number): Case => {
    const subject = buildCase(id, file, readerFor(files, path), index);
    checkPackedImages(prepare(subject));
    return subject;
  };
  return { file, inputSet: (index) => placed(variant, () => build(index)) };
}

const KEYS_OF_CHECK = ['variants', 'inputSets', 'prepare', 'twin'] as const;

/** A file that is one case, and runs no command. The caller has no use for the keys that are `harmless`. */
export function loadCaseFile(
  files: Files,
  path: string,
  harmless: readonly (typeof KEYS_OF_CHECK)[number][] = [],
): Case {
  const text = readText(files, path);
  // Before the rest is read, which with variants is only a template.
  const given = parseJson(text, z.looseObject({}), path);
  const key = KEYS_OF_CHECK.find((each) => given[each] && !harmless.includes(each));
  if (key)
    throw new InputError(`${key}: only the check command takes this key`, path, positionInJson(text, [key]));
  return openVariant(files, { id: stemOf(path), path, text }).inputSet(0);
}

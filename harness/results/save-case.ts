/** Writes any case as a case file and the files that it names. */
import { base64ToUint8Array } from 'uint8array-extras';
import {
  type Case,
  type CaseBuffer,
  type Dispatch,
  EXTENSIONS,
  type NativeVersion,
  type Source,
} from '../kernel/case.ts';
import type { CaseFile, Contents, DispatchEntry, NativeEntry } from './case-file.ts';

/** Larger contents go to a file of their own. */
const INLINE_BYTES = 4096;

/** File contents by name. */
export type FileSet = Map<string, string | Uint8Array>;

/** Adds a file under a name that is free, unless the same text is there already. */
type AddFile = (extension: string, data: string | Uint8Array) => string;

function contentsOf(bytes: Uint8Array, add: AddFile): Contents {
  if (bytes.every((byte) => byte === 0)) return { bytes: bytes.length };
  if (bytes.length > INLINE_BYTES) return { file: add('.bin', bytes) };
  return bytes.length % 4 === 0 ? { u32: [...new Uint32Array(bytes.slice().buffer)] } : { u8: [...bytes] };
}

function sourceFile({ language, text }: Source, add: AddFile): string {
  return add(EXTENSIONS[language], language === 'spirv' ? base64ToUint8Array(text) : text);
}

function nativeEntry(version: NativeVersion, add: AddFile): NativeEntry {
  return {
    file: sourceFile(version.source, add),
    entryPoint: version.entryPoint,
    arguments: version.arguments.map((argument) =>
      'buffer' in argument ? argument.buffer : contentsOf(argument.value, add),
    ),
    options: version.options?.length ? [...version.options] : undefined,
    workgroupSize: version.workgroupSize && [...version.workgroupSize],
    workgroups: version.workgroups && [...version.workgroups],
    writesPadding: version.writesPadding,
  };
}

function dispatchEntry(
  { kernel, entryPoint, constants, workgroups, bind, native = [] }: Dispatch,
  add: AddFile,
): DispatchEntry {
  const opaque = native.find(({ source }) => source.language === 'wgsl');
  const others = native.filter((each) => each !== opaque);
  const slots = opaque?.arguments.flatMap((each) => ('buffer' in each ? [[each.buffer, each.slot]] : []));
  return {
    kernel: sourceFile(kernel ?? opaque?.source ?? native[0]!.source, add),
    entryPoint,
    constants: (kernel ?? opaque) && constants && Object.keys(constants).length > 0 ? constants : undefined,
    workgroups: [...workgroups],
    workgroupSize: kernel ? undefined : [...native[0]!.workgroupSize!],
    bind: bind?.size ? Object.fromEntries(bind) : undefined,
    opaque: opaque && true,
    bindings: slots && Object.fromEntries(slots),
    native:
      others.length > 0
        ? Object.fromEntries(others.map((each) => [each.source.language, nativeEntry(each, add)]))
        : undefined,
  };
}

/** Indented, but with each list of numbers on one line. */
function formatJson(json: unknown): string {
  const text = JSON.stringify(json, undefined, 2);
  return `${text.replace(/\[\n[\s\d,]+\]/g, (list) => list.replace(/\s+/g, '').replaceAll(',', ', '))}\n`;
}

/**
 * `NAME.json` and the files beside it, which from the second of a kind have a number after `separator`.
 * Inputs are stored as data, so the case outlives its generator.
 */
export function saveCase(subject: Case, name = 'case', separator = '-'): FileSet {
  const files: FileSet = new Map();
  if (subject.probe) return files.set(`${name}.json`, formatJson({ version: 1, probe: subject.probe }));
  const add: AddFile = (extension, data) => {
    for (let n = 1; ; n++) {
      const file = `${name}${n === 1 ? '' : separator + n}${extension}`;
      if (!files.has(file)) files.set(file, data);
      if (files.get(file) === data) return file;
    }
  };
  const byName = <T>(of: (buffer: CaseBuffer) => T | undefined): Record<string, T> | undefined => {
    const entries = subject.buffers.map((buffer) => [buffer.name, of(buffer)]).filter(([, value]) => value);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const dispatches = subject.dispatches.map((dispatch) => dispatchEntry(dispatch, add));
  const file: CaseFile = {
    version: 1,
    report: subject.report,
    ...(dispatches.length === 1 ? dispatches[0] : { dispatches }),
    invalid: subject.invalid,
    control: subject.control && sourceFile(subject.control, add),
    outOfBounds: subject.outOfBounds,
    rows: subject.rows && [...subject.rows],
    buffers: byName(({ bytes, offset, size, element, image, tolerance }) => ({
      ...contentsOf(bytes, add),
      offset,
      size,
      element: element === 'u32' && !tolerance ? undefined : element,
      image,
    })),
    expect: byName(({ expect }) => expect && contentsOf(expect, add)),
    tolerance: byName(({ tolerance }) => tolerance),
    defaultTolerance: subject.defaultTolerance || subject.invalid ? undefined : false,
  };
  return files.set(`${name}.json`, formatJson(file));
}

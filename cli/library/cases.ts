/** Cases for the library's users: from a file, or written in code. */
import { fileURLToPath } from 'node:url';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { BufferEntry, CaseFile, Contents } from '../../harness/results/case-file.ts';
import { loadCaseFile } from '../../suites/files/load.ts';
import { toNpy } from '../../suites/files/npy.ts';
import { disk } from '../disk.ts';

/** A case file's keys, but with the kernel's text in place of its file, and typed arrays for contents. */
export interface CaseDefinition
  extends Pick<
    CaseFile,
    'entryPoint' | 'constants' | 'workgroups' | 'tolerance' | 'defaultTolerance' | 'invalid' | 'rows'
  > {
  /** Names the case in results. By default `case`. */
  readonly id?: string;
  /** The kernel's source text. */
  readonly wgsl: string;
  /** By the name of the kernel's variable. Only a typed array can hold NaN, an infinity or -0 as a number. */
  readonly buffers?: Readonly<Record<string, BufferEntry | ArrayBufferView>>;
  /** What whole buffers must hold afterwards. The reference judges those that are not listed. */
  readonly expect?: Readonly<Record<string, Contents | ArrayBufferView>>;
}

const CASE_FILE = 'createCase()';
const KERNEL_FILE = 'kernel.wgsl';

/** An `expect` that JSON dropped would pass any kernel. */
const LOST_IN_JSON = /^(Promise|Map|Set|ArrayBuffer|BigInt|\w*Function|\w*Generator|.*Iterator.*)$/;

/**
 * Reads and validates a case file, named by its path or its `file:` URL.
 * @throws InputError, with the file, line and column of the fault.
 */
export function loadCase(path: string | URL): Case {
  return loadCaseFile(disk, path instanceof URL ? fileURLToPath(path) : path);
}

/**
 * Makes and validates a case.
 * @throws InputError if the kernel is not valid or the buffers do not fit it.
 * @example
 * createCase({ wgsl, workgroups: [1], buffers: { inp: Uint32Array.of(1, 2, 3), outp: { bytes: 4 } } });
 */
export function createCase({ id = 'case', wgsl, ...rest }: CaseDefinition): Case {
  if (typeof wgsl !== 'string' && !ArrayBuffer.isView(wgsl))
    throw new InputError("wgsl: expected the kernel's source text", CASE_FILE);
  const files = new Map<string, Uint8Array>([[KERNEL_FILE, Buffer.from(wgsl)]]);
  // `this[key]` is the value before any `toJSON`, which a Buffer has.
  function stored(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const given = this[key];
    if (typeof given === 'number' && (!Number.isFinite(given) || Object.is(given, -0)))
      throw new InputError('give NaN, an infinity or -0 in a typed array, or as a "0x..." string', CASE_FILE);
    if (given === undefined && this === rest.expect)
      throw new InputError(`expect.${key} is undefined; give its contents, or leave it out`, CASE_FILE);
    const kind = Object.prototype.toString.call(given).slice('[object '.length, -1);
    if (LOST_IN_JSON.test(kind))
      throw new InputError(`${key}: expected plain data or a typed array, not this ${kind}`, CASE_FILE);
    if (!ArrayBuffer.isView(given)) return value;
    if (given instanceof Float64Array)
      throw new InputError(`${key}: WGSL has no 64-bit floats; give a Float32Array`, CASE_FILE);
    // Only this format keeps the type, which a tolerance may need.
    const isFloats = given instanceof Float32Array;
    const file = `typed array ${files.size}${isFloats ? '.npy' : ''}`;
    files.set(
      file,
      isFloats ? toNpy(given) : new Uint8Array(given.buffer, given.byteOffset, given.byteLength).slice(),
    );
    return { file };
  }
  files.set(CASE_FILE, Buffer.from(JSON.stringify({ version: 1, kernel: KERNEL_FILE, ...rest }, stored)));
  const read = (path: string): Uint8Array => files.get(path) ?? disk.read(path);
  try {
    return { ...loadCaseFile({ read, resolve: (_from, name) => name }, CASE_FILE), id };
  } catch (error) {
    // A place in JSON that the user never saw would mislead.
    throw error instanceof InputError && error.file === CASE_FILE
      ? new InputError(error.reason, CASE_FILE)
      : error;
  }
}

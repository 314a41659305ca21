import koffi, { type LibraryHandle } from 'koffi';
import { BackendUnavailable } from '../runner.ts';

/** A C object that the harness only passes back to its library. */
export type Handle = bigint;

/** Where a C function leaves a result. */
export type Out<Value> = [Value | null];

/**
 * Loads the first of `candidates`, which are paths or names for the system's loader to find, to which there is no
 * `objection`.
 */
export function loadFirst(
  candidates: readonly string[],
  remedy: string,
  objection?: (library: LibraryHandle) => string | undefined,
): { readonly library: LibraryHandle; readonly path: string } {
  const reasons: string[] = [];
  for (const path of candidates) {
    try {
      const library = koffi.load(path);
      const reason = objection?.(library);
      if (!reason) return { library, path };
      library.unload();
      reasons.push(`${path}: ${reason}`);
    } catch (error) {
      reasons.push(`${path}: ${(error as Error).message}`);
    }
  }
  throw new BackendUnavailable(reasons.join('; '), remedy);
}

/** Calls `fill` with a place for one result, and gives that result. */
export function produced<Value>(fill: (out: Out<Value>) => void): Value {
  const out: Out<Value> = [null];
  fill(out);
  return out[0]!;
}

/** The text of a NUL-terminated C string. */
export function cString(bytes: Buffer): string {
  return bytes.toString().split('\0')[0]!.trim();
}

/** The bytes of a pointer, for an API that takes arguments by address. */
export function pointerBytes(pointer: bigint): Uint8Array {
  return new Uint8Array(BigUint64Array.of(pointer).buffer);
}

/** A runner needs one queue, and NVIDIA's driver takes twice as long to open a device with its usual eight. */
export function useOneNvidiaQueue(): void {
  process.env.CUDA_DEVICE_MAX_CONNECTIONS ??= '1';
}

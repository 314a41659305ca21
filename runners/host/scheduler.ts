/** Builds and binds `scheduler.cpp`. */
import koffi from 'koffi';
import type { Triple } from '../../harness/kernel/ir.ts';
import type { Handle } from '../native/library.ts';
import { compileAndLoad, SOURCES } from './compiler.ts';

/** As in `scheduler.cpp`. */
export const MAX_INVOCATIONS = 1024;
export const BUFFER_ALIGNMENT = 16;
export const ENDINGS = ['done', 'arguments-unfit', 'diverged', 'out-of-range'] as const;

export interface HostArgument {
  readonly address: bigint;
  readonly size: number;
  readonly byValue: boolean;
}

export interface Scheduler {
  allocate(size: number): bigint | null;
  free(address: bigint, size: number): void;
  /** Gives an index into `ENDINGS`. */
  dispatch(
    entry: Handle,
    anchor: Handle,
    groups: Triple,
    size: Triple,
    args: HostArgument[],
    count: number,
    reversed: boolean,
    positiveGarbage: boolean,
  ): number;
}

/** Built with the config's flags, so that it brings into the process the library of any sanitizer in them. */
export function loadScheduler(flags: readonly string[]): Scheduler {
  const own = ['-std=c++20', '-iquote', SOURCES];
  const { library } = compileAndLoad('#include "scheduler.cpp"', [...flags, ...own], 'global');
  const argument = koffi.struct({ address: 'void *', size: 'unsigned long', byValue: 'bool' });
  return {
    allocate: library.func('void *gpuconform_allocate(size_t size)'),
    free: library.func('void gpuconform_free(void *address, size_t size)'),
    dispatch: library.func('gpuconform_dispatch', 'int', [
      ...['void *', 'void *', 'uint32_t *', 'uint32_t *'],
      koffi.pointer(argument),
      'uint32_t',
      'bool',
      'bool',
    ]),
  };
}

import { hostOptions } from './cuda-options.ts';
import { emulation } from './emulation.ts';

/** `__shared__` becomes a keyword here, and no standard attribute may follow one. */
const SHARED_ALIGNAS = /\b(__shared__\s+)alignas\b/g;
/** At the start of a declaration the two can change places. Elsewhere `__align__` serves, though it takes no type. */
const OPENING_ALIGNAS = /(^|[;{}]|\*\/|(?:\/\/|#).*[^\\\r\n]\r?\n)(\s*)(?:static +)?__shared__ +alignas\b/g;

function withAlignasMoved(source: string): string {
  return source.replace(OPENING_ALIGNAS, '$1$2__shared_alignas__').replace(SHARED_ALIGNAS, '$1__align__');
}

export const runner = emulation({
  language: 'cuda',
  api: 'CUDA',
  headers: 'cuda',
  fileName: 'kernel.cu',
  flags: ['-std=c++17', '-include', 'cuda_runtime.h'],
  adapt({ source, options = [] }) {
    const { directives, flags } = hostOptions(options);
    return {
      text: [...directives, '#line 1', withAlignasMoved(source)].join('\n'),
      flags,
      launchArguments: (entryPoint) => `::${entryPoint}`,
    };
  },
});

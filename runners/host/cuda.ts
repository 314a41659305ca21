import { hostOptions } from './cuda-options.ts';
import { emulation } from './emulation.ts';

/** `__shared__` becomes a keyword here, and no standard attribute may follow one. */
const SHARED_ALIGNAS = /\b(__shared__\s+)alignas\b/g;

export const runner = emulation({
  language: 'cuda',
  api: 'CUDA',
  headers: 'cuda',
  fileName: 'kernel.cu',
  flags: ['-std=c++17', '-include', 'cuda_runtime.h'],
  adapt({ source, options = [] }) {
    const { directives, flags } = hostOptions(options);
    return {
      text: [...directives, '#line 1', source.replace(SHARED_ALIGNAS, '$1__alignas__')].join('\n'),
      flags,
      launchArguments: (entryPoint) => `::${entryPoint}`,
    };
  },
});

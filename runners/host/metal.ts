import { parseFlags, withDefines } from '../metal/options.ts';
import { emulation } from './emulation.ts';
import {
  parameterSources,
  swizzleMembers,
  withHostHeaders,
  withHostStorage,
  withoutComments,
} from './msl.ts';

/** The header defines these away. */
const KEEP_KEYWORDS = ['kernel', 'threadgroup']
  .map((name) => `#undef ${name}\n#define ${name} ${name}\n`)
  .join('');

export const runner = emulation({
  language: 'msl',
  api: 'Metal',
  headers: 'metal',
  fileName: 'kernel.metal',
  // In Metal a literal such as 1.5 is a float, and a char is signed.
  flags: [
    '-std=c++20',
    '-include',
    'metal_stdlib',
    '-fsingle-precision-constant',
    '-fsigned-char',
    '-Wno-attributes',
  ],
  adapt({ source, options = [] }, preprocess) {
    const code = withHostHeaders(withoutComments(source));
    const stated = parseFlags(options);
    const text = withDefines(withHostStorage(code), stated);
    // Macros may write a signature, or choose among several.
    const expanded = preprocess(`${KEEP_KEYWORDS}#line 1\n${withDefines(code, stated)}`);
    return {
      text,
      flags: [`-DGPUCONFORM_SWIZZLES=${swizzleMembers(code)}`],
      launchArguments: (entryPoint) =>
        [
          `::${entryPoint}`,
          ...parameterSources(expanded, entryPoint).map((call) => `gpuconform::attributes::${call}`),
        ].join(', '),
    };
  },
});

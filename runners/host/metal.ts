import { parseFlags, withDefines } from '../metal/options.ts';
import { emulation } from './emulation.ts';
import {
  parameterSources,
  swizzleMembers,
  withHostHeaders,
  withHostStorage,
  withoutComments,
} from './msl.ts';

export const runner = emulation({
  language: 'msl',
  api: 'Metal',
  headers: 'metal',
  fileName: 'kernel.metal',
  // In Metal a literal such as 1.5 is a float.
  flags: ['-std=c++20', '-include', 'metal_stdlib', '-fsingle-precision-constant', '-Wno-attributes'],
  adapt({ source, options = [] }) {
    const code = withoutComments(source);
    return {
      text: withDefines(withHostStorage(withHostHeaders(code)), parseFlags(options)),
      flags: [`-DGPUCONFORM_SWIZZLES=${swizzleMembers(code)}`],
      launchArguments: (entryPoint) =>
        [
          `::${entryPoint}`,
          ...parameterSources(code, entryPoint).map((call) => `gpuconform::attributes::${call}`),
        ].join(', '),
    };
  },
});

import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import { realBackend } from '../../../runners/testing/backends.ts';

const SCRIPT = createRequire(import.meta.url).resolve('#root/ci/oclgrind.sh');

let installation: Promise<{ stdout: string }> | undefined;

/**
 * Oclgrind, installed on first use. It reports in a job's log, each time naming the `Kernel:`. Its tracking of
 * uninitialised values is optional: it takes a `vec3`'s fourth lane for one, and crashes on some vector code.
 */
export async function oclgrind({ races = true, uninitialised = false } = {}) {
  installation ??= execa('bash', [SCRIPT]);
  const lib = join((await installation).stdout, 'lib');
  const folders = [lib, ...readdirSync(lib).map((name) => join(lib, name))];
  const holding = (path: string) => folders.filter((folder) => existsSync(join(folder, path)));
  const [runtime = lib] = holding('liboclgrind-rt.so');
  const [architecture] = holding('oclgrind').filter((folder) => folder !== lib);
  const headers = architecture && join(architecture, 'oclgrind');
  return realBackend({
    id: 'oclgrind',
    runner: 'opencl',
    library: join(runtime, 'liboclgrind-rt.so'),
    env: {
      // Debian's packages, when unpacked elsewhere, cannot find their own parts.
      ...(headers && {
        LD_LIBRARY_PATH: architecture,
        OCLGRIND_PCH_DIR: join(headers, readdirSync(headers)[0]!),
      }),
      OCLGRIND_DATA_RACES: races ? '1' : '0',
      OCLGRIND_UNINITIALIZED: uninitialised ? '1' : '0',
      // The optimiser may remove a fault, and it brings in instructions that Oclgrind does not know.
      OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable',
    },
  });
}

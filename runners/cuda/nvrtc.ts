/** NVIDIA's run-time compiler. It needs neither a GPU nor a driver. */
import koffi, { type LibraryHandle } from 'koffi';
import { lastOptionsWin } from '../../harness/engine/nvrtc-options.ts';
import { cString, type Handle, loadFirst, produced } from '../native/library.ts';
import { BackendUnavailable, type FailureKind, JobFailure } from '../runner.ts';
import { PACKAGES } from '../setup/packages.ts';
import { findToolkits } from './toolkit.ts';

const REMEDY = 'Install the CUDA toolkit and point CUDA_HOME at it, or run `gpuconform setup --with nvrtc`.';

/** What each `nvrtcResult` says of a job. One that is not listed is the runner's own fault. */
const FAILURES: Readonly<Record<string, FailureKind>> = {
  NVRTC_ERROR_COMPILATION: 'rejected',
  NVRTC_ERROR_INVALID_OPTION: 'rejected',
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID: 'rejected',
  NVRTC_ERROR_INTERNAL_ERROR: 'crash',
  NVRTC_ERROR_OUT_OF_MEMORY: 'crash',
};

export interface Cubin {
  readonly binary: Uint8Array;
  /** The symbol of each entry point, which is mangled unless the kernel is `extern "C"`. */
  readonly symbols: ReadonlyMap<string, string>;
  readonly log: string;
}

export interface Nvrtc {
  readonly version: string;
  /** `options` must name a real architecture, such as `--gpu-architecture=sm_90`. Throws `JobFailure`. */
  compile(source: string, entryPoints: readonly string[], options: readonly string[]): Cubin;
}

function bindNvrtc(library: LibraryHandle) {
  const nameOf = library.func('const char *nvrtcGetErrorString(int status)');
  const command = (name: string, parameters: string) => {
    const call = library.func(`int ${name}(${parameters})`);
    return (...args: unknown[]): void => {
      const status: number = call(...args);
      if (status !== 0)
        throw new JobFailure(FAILURES[nameOf(status)] ?? 'error', `${name}: ${nameOf(status)}`);
    };
  };
  /** A pair of functions that give the size of a product and then its bytes. */
  const product = (name: string) => {
    const measure = command(`${name}Size`, 'void *program, _Out_ size_t *size');
    const copy = command(name, 'void *program, void *into');
    return (program: Handle): Buffer => {
      const bytes = Buffer.alloc(produced<number>((out) => measure(program, out)));
      if (bytes.length > 0) copy(program, bytes);
      return bytes;
    };
  };
  return {
    version: command('nvrtcVersion', 'int *major, int *minor'),
    create: command(
      'nvrtcCreateProgram',
      '_Out_ void **program, const char *source, const char *name, int count, void *headers, void *names',
    ),
    destroy: command('nvrtcDestroyProgram', 'void **program'),
    addName: command('nvrtcAddNameExpression', 'void *program, const char *name'),
    symbolOf: command('nvrtcGetLoweredName', 'void *program, const char *name, _Out_ const char **symbol'),
    compile: command('nvrtcCompileProgram', 'void *program, int count, const char **options'),
    log: product('nvrtcGetProgramLog'),
    cubin: product('nvrtcGetCUBIN'),
  };
}

function architecturesOf(library: LibraryHandle): Int32Array {
  const count = new Int32Array(1);
  library.func('int nvrtcGetNumSupportedArchs(int *count)')(count);
  const architectures = new Int32Array(count[0]!);
  library.func('int nvrtcGetSupportedArchs(int *into)')(architectures);
  return architectures;
}

/** A toolkit is passed over if its major version is past `newestMajor`, or if it does not know `architecture`. */
export function loadNvrtc(newestMajor = Number.POSITIVE_INFINITY, architecture?: number): Nvrtc {
  const toolkits = findToolkits().filter(({ major }) => major <= newestMajor);
  const remedy = [
    Number.parseInt(PACKAGES.nvrtc.version, 10) <= newestMajor
      ? REMEDY
      : `This driver and GPU need a CUDA toolkit of version ${newestMajor}. Install one and point CUDA_HOME at it.`,
    ...(architecture ? [`Its release must know sm_${architecture}.`] : []),
  ].join(' ');
  if (toolkits.length === 0) throw new BackendUnavailable('no NVRTC was found', remedy);
  const { library, path } = loadFirst(
    toolkits.map(({ nvrtc }) => nvrtc),
    remedy,
    (candidate) =>
      architecture && !architecturesOf(candidate).includes(architecture)
        ? `it does not compile for sm_${architecture}`
        : undefined,
  );
  const { builtins, includes } = toolkits.find(({ nvrtc }) => nvrtc === path)!;
  const held = builtins && koffi.load(builtins);
  const api = { ...bindNvrtc(library), held };
  const [major, minor] = [new Int32Array(1), new Int32Array(1)];
  api.version(major, minor);

  function compile(source: string, entryPoints: readonly string[], options: readonly string[]): Cubin {
    const program = produced<Handle>((out) => api.create(out, source, 'kernel.cu', 0, null, null));
    const all = [...lastOptionsWin(options), ...includes.map((folder) => `--include-path=${folder}`)];
    try {
      for (const name of entryPoints) api.addName(program, name);
      api.compile(program, all.length, all);
      const binary = api.cubin(program);
      if (binary.length === 0)
        throw new JobFailure('rejected', 'NVRTC made no cubin: name a real architecture, such as sm_90');
      const symbolOf = (name: string) => produced<string>((out) => api.symbolOf(program, name, out));
      return {
        binary,
        symbols: new Map(entryPoints.map((name) => [name, symbolOf(name)])),
        log: cString(api.log(program)),
      };
    } catch (error) {
      if (!(error instanceof JobFailure)) throw error;
      throw new JobFailure(error.kind, `${cString(api.log(program))}\n${error.message}`.trim());
    } finally {
      api.destroy([program]);
    }
  }

  return { version: `${major[0]}.${minor[0]}`, compile };
}

import { basename, isAbsolute } from 'node:path';
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import { identifyLibrary, loadedLibraries } from '../libraries.ts';
import { answerKernelJob } from '../native/launch.ts';
import { pointerBytes } from '../native/library.ts';
import {
  type BackendSpec,
  BackendUnavailable,
  chooseDevice,
  type DeviceSummary,
  type Runner,
} from '../runner.ts';
import { installedPrefix } from '../setup/packages.ts';
import { type FoundDevice, featuresOf, findDevices, limitsOf } from './devices.ts';
import { Execution } from './execution.ts';
import { driverFailures, type Loaded, loadOpenCl, noDeviceRemedy } from './loader.ts';
import { poclShortcut, type Shortcut } from './pocl-header.ts';

/** The loader, and the drivers that it is known to load. */
const LIBRARIES =
  /^lib(OpenCL|pocl|nvidia-opencl|amdocl64|igdrcl|intelocl|RusticlOpenCL|MesaOpenCL|oclgrind[\w.-]*)\.so/;

/** Only for the PoCL that `setup` pins, whose header is known. */
function shortcutFor({ driver }: DeviceSummary): Shortcut | undefined {
  const prefix = installedPrefix('pocl');
  if (!prefix || !driver.startsWith('Portable Computing Language')) return undefined;
  const pinned = loadedLibraries(/^libpocl\.so/).some((path) => path.startsWith(prefix));
  return pinned ? poclShortcut(prefix) : undefined;
}

function choose(loaded: Loaded, spec: BackendSpec, remedy: string): FoundDevice {
  try {
    return chooseDevice(findDevices(loaded), spec, remedy);
  } catch (error) {
    if (!(error instanceof BackendUnavailable)) throw error;
    throw new BackendUnavailable([error.reason, ...driverFailures(loaded)].join('; '), error.remedy);
  }
}

export const runner: Runner = {
  devices: async (spec) =>
    findDevices(await loadOpenCl(spec, 'list')).map(({ handle: _, ...summary }) => summary),

  async open(spec) {
    // After 1,000 reports in one process, Oclgrind would stay silent about later kernels.
    process.env.OCLGRIND_MAX_ERRORS ??= '1000000000';
    const remedy = noDeviceRemedy();
    const loaded = await loadOpenCl(spec, 'open');
    const { cl } = loaded;
    const { handle: device, ...summary } = choose(loaded, spec, remedy);
    const context = cl.createContext(null, 1, pointerBytes(device), null, null);
    const queue = cl.createQueue(context, device, 0);
    const named = spec.library && isAbsolute(spec.library) ? [spec.library] : [];
    const paths = new Set([...named, ...loadedLibraries(LIBRARIES)]);
    const info: DeviceInfo = {
      ...summary,
      emulated: false,
      languages: ['opencl'],
      features: featuresOf(cl, device),
      languageFeatures: [],
      limits: limitsOf(cl, device),
      libraries: [...paths].map((path) => identifyLibrary(basename(path), path)),
      flags: spec.flags ?? [],
      probes: [],
    };
    const open = { cl, info, device, context, queue, shortcut: shortcutFor(summary) };
    return {
      info,
      run: (job) => answerKernelJob(job, info, (work, defer) => new Execution(open, defer).run(work)),
    };
  },
};

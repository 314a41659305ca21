/** Metal through the Objective-C runtime. Tested against a stand-in library; it has not run on Apple hardware. */
import { release } from 'node:os';
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import { answerKernelJob } from '../native/launch.ts';
import { type Handle, loadFirst } from '../native/library.ts';
import {
  type BackendSpec,
  BackendUnavailable,
  chooseDevice,
  type DeviceSummary,
  type Runner,
} from '../runner.ts';
import { Execution } from './execution.ts';
import { bindObjc, type Objc } from './objc.ts';
import { defaultFlags } from './options.ts';

const REMEDY = 'Metal needs a Mac with a GPU. Without one, `--backend metal-host` emulates it on the CPU.';
const FRAMEWORK = '/System/Library/Frameworks/Metal.framework/Metal';
const RUNTIME = '/usr/lib/libobjc.A.dylib';

/** The GPU families with SIMD-group reductions: Apple7 and Mac2. */
const SUBGROUP_FAMILIES = [1007, 2002];
/** Every Mac accepts these. Apple silicon would take finer ones. */
const OFFSET_ALIGNMENTS = { minStorageBufferOffsetAlignment: 16, minUniformBufferOffsetAlignment: 256 };
/** That of every Mac, in Apple's Metal feature set tables. */
const MAX_THREADS = 1024;

type FoundDevice = DeviceSummary & { readonly handle: Handle };

/** The array of devices is never released: it keeps them alive for as long as the worker. */
function loadMetal(spec: BackendSpec): { objc: Objc; devices: FoundDevice[] } {
  if (!spec.library && process.platform !== 'darwin')
    throw new BackendUnavailable('this is not macOS', REMEDY);
  const framework = loadFirst([spec.library ?? FRAMEWORK], REMEDY).library;
  const objc = bindObjc(loadFirst([spec.library ?? RUNTIME], REMEDY).library);
  const devices = objc.pooled(() => {
    // Unlike MTLCreateSystemDefaultDevice, this works in a process that has not loaded Core Graphics.
    const all: Handle = framework.func('void *MTLCopyAllDevices()')();
    const system = objc.send(objc.classNamed('NSProcessInfo'), 'processInfo');
    const driver = `macOS ${objc.text(system, 'operatingSystemVersionString')}`;
    return Array.from({ length: objc.send<number>(all, 'count') }, (_, index) => {
      const handle = objc.send(all, 'objectAtIndex:', index);
      return { handle, device: objc.text(handle, 'name'), driver, api: 'metal', software: false };
    });
  });
  return { objc, devices };
}

export const runner: Runner = {
  devices: (spec) => loadMetal(spec).devices.map(({ handle: _, ...summary }) => summary),

  open(spec) {
    const { objc, devices } = loadMetal(spec);
    const { handle: device, ...summary } = chooseDevice(devices, spec, REMEDY);
    const queue = objc.pooled(() => objc.send(device, 'newCommandQueue'));
    if (!queue) throw new BackendUnavailable(`${summary.device} gave no command queue`, REMEDY);

    const flags = [...defaultFlags(release()), ...(spec.flags ?? [])];
    const subgroups = SUBGROUP_FAMILIES.some((family) =>
      objc.send<boolean>(device, 'supportsFamily:', family),
    );
    const info: DeviceInfo = {
      ...summary,
      emulated: false,
      languages: ['msl'],
      features: subgroups ? ['shader-f16', 'subgroups'] : ['shader-f16'],
      languageFeatures: [],
      // A pipeline may have a lower limit on the workgroup size, so that is checked at each launch.
      limits: {
        ...OFFSET_ALIGNMENTS,
        maxComputeInvocationsPerWorkgroup: MAX_THREADS,
        maxBufferSize: objc.send<number>(device, 'maxBufferLength'),
        maxComputeWorkgroupStorageSize: objc.send<number>(device, 'maxThreadgroupMemoryLength'),
      },
      // System frameworks are not files on disk, and are versioned with the system.
      libraries: [{ name: 'Metal', version: summary.driver }],
      flags,
      probes: [],
    };
    const open = { objc, device, queue, flags };
    return {
      info,
      run: (job) =>
        objc.pooled(() => answerKernelJob(job, info, (work, defer) => new Execution(open, defer).run(work))),
    };
  },
};

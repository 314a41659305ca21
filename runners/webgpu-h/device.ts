/** Adapters and devices in WebGPU's C API. */
import { BackendUnavailable, type DeviceSummary, type WebGpuApi } from '../runner.ts';
import type { KERNEL_FEATURES } from '../webgpu/execute.ts';
import type { Limits } from '../webgpu/limits.ts';
import type { WebGpuLibrary } from './library.ts';
import { type CStruct, type CValue, chained, type Handle } from './marshal.ts';

const BACKEND_TYPES: Record<WebGpuApi, string> = { vulkan: 'Vulkan', metal: 'Metal', d3d12: 'D3D12' };
const FEATURE_NAMES: Record<(typeof KERNEL_FEATURES)[number], string> = {
  'shader-f16': 'ShaderF16',
  subgroups: 'Subgroups',
};
const REQUESTS = [
  { powerPreference: 'HighPerformance' },
  { powerPreference: 'LowPower' },
  { forceFallbackAdapter: true },
];
const SPIRV = 'ShaderSourceSPIRV';
const MAX_ADAPTERS = 256;

export interface NativeAdapter extends DeviceSummary {
  readonly instance: Handle;
  readonly handle: Handle;
}

export interface NativeDevice {
  readonly library: WebGpuLibrary;
  readonly adapter: NativeAdapter;
  readonly instance: Handle;
  readonly handle: Handle;
  readonly queue: Handle;
  readonly features: readonly string[];
  readonly limits: Limits;
  /** Filled by the library's callbacks. */
  readonly uncaptured: { type: CValue; message: CValue }[];
  readonly losses: string[];
  /** Calls an asynchronous function, and gives its callback's arguments. */
  request(name: string, ...args: CValue[]): Promise<CValue[]>;
}

/** wgpu-native takes SPIR-V unasked, and aborts in the functions that it does not implement. */
const isWgpu = (library: WebGpuLibrary): boolean => library.exports('wgpuGetVersion');

/** The later header makes SPIR-V an optional feature of the instance. */
function offersSpirvFeature(library: WebGpuLibrary): boolean {
  const askable = !isWgpu(library) && library.has('wgpuHasInstanceFeature');
  return askable && Boolean(library.call('wgpuHasInstanceFeature', SPIRV));
}

export function takesSpirv(library: WebGpuLibrary): boolean {
  return isWgpu(library) || offersSpirvFeature(library);
}

/** Left to itself, wgpu-native also starts OpenGL, which no runner uses and which opens the GPU once more. */
function withoutOpenGl(library: WebGpuLibrary): CStruct {
  const sType = library.header.constants.get('WGPUNativeSType')?.get('WGPUSType_InstanceExtras');
  if (!isWgpu(library) || sType === undefined) return {};
  const extras = chained('InstanceExtras', { backends: ['Vulkan', 'Metal', 'DX12'] });
  return { nextInChain: { ...extras, chain: { sType } } };
}

export function createInstance(library: WebGpuLibrary): Handle {
  const features = offersSpirvFeature(library) && { requiredFeatureCount: 1, requiredFeatures: [SPIRV] };
  const instance = library.call('wgpuCreateInstance', features || withoutOpenGl(library));
  if (!instance)
    throw new BackendUnavailable('wgpuCreateInstance gave NULL', 'Check "library" in the config.');
  return instance;
}

/** The adapters on one API, the most powerful first. */
export async function findNativeAdapters(library: WebGpuLibrary, api: WebGpuApi): Promise<NativeAdapter[]> {
  const instance = createInstance(library);
  const backendType = BACKEND_TYPES[api];
  const pump = () => library.call('wgpuInstanceProcessEvents', instance);

  const handles: Handle[] = [];
  const enumerable = library.has('wgpuInstanceEnumerateAdapters');
  for (const options of enumerable ? REQUESTS.slice(0, 1) : REQUESTS) {
    const [status, adapter] = await library.request(pump, 'wgpuInstanceRequestAdapter', instance, {
      ...options,
      backendType,
    });
    if (status === 'Success') handles.push(adapter as Handle);
  }
  if (enumerable) {
    const all = new BigUint64Array(MAX_ADAPTERS);
    const count = library.call<number>(
      'wgpuInstanceEnumerateAdapters',
      instance,
      null,
      new Uint8Array(all.buffer),
    );
    handles.push(...all.subarray(0, count));
  }

  const found = new Map<string, NativeAdapter>();
  for (const handle of handles) {
    const info = library.query('wgpuAdapterGetInfo', handle);
    const device = String(info.device);
    // A library on a platform of its own may have a backend type that is none of ours.
    const onOtherApi = info.backendType !== backendType && (enumerable || info.backendType === 'Null');
    if (onOtherApi || found.has(device)) continue;
    const driver = String(info.description);
    const actual = String(info.backendType).toLowerCase();
    found.set(device, {
      instance,
      handle,
      device,
      driver,
      api: actual,
      software: info.adapterType === 'CPU',
    });
  }
  return [...found.values()];
}

/** Opens the adapter with all of its limits and the features that kernels use. */
export async function openNativeDevice(
  library: WebGpuLibrary,
  adapter: NativeAdapter,
  extraFeatures: readonly number[] = [],
): Promise<NativeDevice> {
  const { instance } = adapter;
  const features = Object.entries(FEATURE_NAMES).filter(
    ([, name]) =>
      library.namesOf('WGPUFeatureName').includes(name) &&
      library.call('wgpuAdapterHasFeature', adapter.handle, name),
  );
  const uncaptured: NativeDevice['uncaptured'] = [];
  const losses: string[] = [];
  const processEvents = () => library.call('wgpuInstanceProcessEvents', instance);

  const [status, handle, message] = await library.request(
    processEvents,
    'wgpuAdapterRequestDevice',
    adapter.handle,
    {
      requiredFeatureCount: features.length + extraFeatures.length,
      requiredFeatures: [...features.map(([, name]) => name), ...extraFeatures],
      requiredLimits: library.query('wgpuAdapterGetLimits', adapter.handle),
      deviceLostCallbackInfo: {
        mode: 'AllowProcessEvents',
        callback: library.callback('WGPUDeviceLostCallback', (_device, reason, text) =>
          losses.push(`${reason}: ${text}`),
        ),
      },
      uncapturedErrorCallbackInfo: {
        callback: library.callback('WGPUUncapturedErrorCallback', (_device, type, text) =>
          uncaptured.push({ type, message: text }),
        ),
      },
    },
  );
  if (status !== 'Success') {
    throw new BackendUnavailable(
      `${adapter.device} gave no device: ${message}`,
      'Update its driver, or choose another "device".',
    );
  }

  // wgpu-native's own call sleeps until the queue is idle, which spares the wait between polls.
  const canPoll = library.has('wgpuDevicePoll');
  const pump = (): void => {
    if (canPoll) library.call('wgpuDevicePoll', handle, true, null);
    processEvents();
  };
  const { nextInChain: _chain, ...limits } = library.query('wgpuDeviceGetLimits', handle);
  return {
    library,
    adapter,
    instance,
    handle: handle as Handle,
    queue: library.call('wgpuDeviceGetQueue', handle),
    features: features.map(([name]) => name),
    limits: Object.fromEntries(Object.entries(limits).map(([name, value]) => [name, Number(value)])),
    uncaptured,
    losses,
    request: (name, ...args) => library.request(pump, name, ...args),
  };
}

/** OpenCL's devices, described in WebGPU's terms. */
import { OPENCL_FEATURES } from '../../harness/engine/opencl-features.ts';
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import { cString, type Handle } from '../native/library.ts';
import type { DeviceSummary } from '../runner.ts';
import { CL, type OpenCl, unsigned } from './api.ts';
import { type Loaded, listHandles } from './loader.ts';

export interface FoundDevice extends DeviceSummary {
  readonly handle: Handle;
}

/** True of Clover, Mesa's older driver, which may be installed beside a newer one. */
export function isBeforeC12(cl: OpenCl, device: Handle): boolean {
  return /^OpenCL C 1\.[01]\b/.test(cString(cl.deviceInfo(device, CL.DEVICE_OPENCL_C_VERSION)));
}

/** GPUs first, since an accelerator may be Intel's FPGA emulator, and last those that cannot build lowered kernels. */
export function findDevices({ cl, platforms }: Loaded): FoundDevice[] {
  const isOfType = (handle: Handle, type: number): boolean =>
    (unsigned(cl.deviceInfo(handle, CL.DEVICE_TYPE)) & type) !== 0;
  const rank = ({ handle }: FoundDevice): number =>
    isBeforeC12(cl, handle) ? 2 : isOfType(handle, CL.DEVICE_TYPE_GPU) ? 0 : 1;
  const devices = platforms.flatMap((platform) => {
    const platformName = cString(cl.platformInfo(platform, CL.PLATFORM_NAME));
    const handles = listHandles((...args) => cl.getDevices(platform, CL.DEVICE_TYPE_ALL, ...args));
    return handles.map((handle) => ({
      handle,
      device: cString(cl.deviceInfo(handle, CL.DEVICE_NAME)),
      driver: `${platformName} ${cString(cl.deviceInfo(handle, CL.DRIVER_VERSION))}`,
      api: 'opencl',
      software: isOfType(handle, CL.DEVICE_TYPE_CPU),
    }));
  });
  return devices.sort((a, b) => rank(a) - rank(b));
}

export function featuresOf(cl: OpenCl, device: Handle): string[] {
  const extensions = cString(cl.deviceInfo(device, CL.DEVICE_EXTENSIONS)).split(/\s+/);
  return Object.keys(OPENCL_FEATURES).filter((name) =>
    OPENCL_FEATURES[name]!.every((needed) => extensions.includes(needed)),
  );
}

export function limitsOf(cl: OpenCl, device: Handle): DeviceInfo['limits'] {
  const limit = (what: number): number => unsigned(cl.deviceInfo(device, what));
  const sizes = cl.deviceInfo(device, CL.DEVICE_MAX_WORK_ITEM_SIZES);
  const along = (axis: number): number => Number(sizes.readBigUInt64LE(8 * axis));
  const alignment = limit(CL.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  return {
    maxBufferSize: limit(CL.DEVICE_MAX_MEM_ALLOC_SIZE),
    maxStorageBufferBindingSize: limit(CL.DEVICE_MAX_MEM_ALLOC_SIZE),
    maxUniformBufferBindingSize: limit(CL.DEVICE_MAX_CONSTANT_BUFFER_SIZE),
    maxUniformBuffersPerShaderStage: limit(CL.DEVICE_MAX_CONSTANT_ARGS),
    minStorageBufferOffsetAlignment: alignment,
    minUniformBufferOffsetAlignment: alignment,
    maxComputeWorkgroupStorageSize: limit(CL.DEVICE_LOCAL_MEM_SIZE),
    maxComputeInvocationsPerWorkgroup: limit(CL.DEVICE_MAX_WORK_GROUP_SIZE),
    maxComputeWorkgroupSizeX: along(0),
    maxComputeWorkgroupSizeY: along(1),
    maxComputeWorkgroupSizeZ: along(2),
  };
}

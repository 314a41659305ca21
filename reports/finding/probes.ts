/** What each probe of the API does, and what must come of it. A probe has no kernel that a report could show. */

const WRITTEN = 'Writes a buffer through `mappedAtCreation`, unmaps it';
const READS =
  '`readsFrom` is the place of the mapped bytes among those written, or -1 if they are other bytes.';
const POPS = 'Calls `wgpuDevicePopErrorScope` with a callback in the mode';
const AROUND =
  'Creates a pipeline that is just within the limit, and one just past it, which is a validation error.';

export const PROBE_CALLS: Readonly<Record<string, string>> = {
  'error-scope-filter':
    'Creates an invalid module in an out-of-memory scope, inside a validation scope. Only the outer one may catch the error.',
  'error-scope-empty': 'Calls `wgpuDevicePopErrorScope` with no scope pushed. The status must say so.',
  'error-uncaptured':
    'Creates an invalid module outside any scope. The callback for uncaptured errors must get one validation error.',
  'callback-process-events': `${POPS} \`AllowProcessEvents\`. It must run once, and not before \`wgpuInstanceProcessEvents\`.`,
  'callback-spontaneous': `${POPS} \`AllowSpontaneous\`. It must run once.`,
  'callback-wait-any': `${POPS} \`WaitAnyOnly\`. It must run once, in \`wgpuInstanceWaitAny\` with a timeout of 0.`,
  'map-at-creation': `${WRITTEN}, submits, and maps it with \`wgpuBufferMapAsync\`. ${READS}`,
  'map-without-submit': `${WRITTEN}, and maps it with \`wgpuBufferMapAsync\`, for which WebGPU needs no submit. ${READS}`,
  'map-range': `${WRITTEN}, submits, and maps 8 bytes from offset 8. ${READS}`,
  'map-whole-size': `${WRITTEN}, submits, and maps \`WGPU_WHOLE_MAP_SIZE\` bytes from offset 16, which it also asks of \`wgpuBufferGetConstMappedRange\`. That is the rest of the buffer, though older headers only define the constant. ${READS}`,
  'map-state':
    'Calls `wgpuBufferGetMapState` before a mapping, once it is complete, and after `wgpuBufferUnmap`.',
  'map-wrong-usage':
    'Calls `wgpuBufferMapAsync` to read a buffer whose only usage is `Storage`. It must fail with a validation error.',
  'layout-static-use':
    'Creates bind groups for an automatic layout, without and with a binding that the kernel declares but does not use. The layout must not have that binding.',
  'layout-exclusive':
    'Encodes dispatches of two pipelines of one kernel with a bind group from the automatic layout of the first. The second must refuse it.',
  'pipeline-async': 'Calls `wgpuDeviceCreateComputePipelineAsync` on a valid kernel.',
  'compilation-info': 'Calls `wgpuShaderModuleGetCompilationInfo` on a valid module.',
  'limit-values':
    "Reads `wgpuDeviceGetLimits`. None of the limits that are checked may be worse than WebGPU's default.",
  'limit-workgroup-size': `Tests the largest workgroup size along x. ${AROUND}`,
  'limit-workgroup-storage': `Tests \`maxComputeWorkgroupStorageSize\`. ${AROUND}`,
  'feature-shader-f16':
    'The device has `shader-f16`, so runs a kernel that halves 10, 20, 30 and 40 in `f16`.',
  'feature-subgroups':
    'The device has `subgroups`, so runs a kernel that adds `subgroupMax(7u)` to 10, 20, 30 and 40.',
  'language-features':
    'Calls `wgpuInstanceHasWGSLLanguageFeature` for each feature. `wgpuInstanceGetWGSLLanguageFeatures` must list at least as many.',
  'spirv-passthrough':
    'Requests a device with `SpirvShaderPassthrough`. If that is granted, runs a module from `wgpuDeviceCreateShaderModuleSpirV` on 10, 20, 30 and 40.',
};

/** Whether a device advertises what a kernel needs. */
import { NotSupportedError } from '../kernel/errors.ts';
import { namedBy } from '../wgsl/syntax/comments.ts';
import type { BufferArgument, DeviceInfo, JobDispatch } from './protocol.ts';

/** A feature that the device lacks. The cases of a batch share their features, so it holds for them all. */
export class MissingFeatureError extends NotSupportedError {}

/** WebGPU's name for the feature that an `enable` extension needs. */
export function featureOf(extension: string): string {
  return extension === 'f16' ? 'shader-f16' : extension.replaceAll('_', '-');
}

export function requireFeatures(enables: readonly string[], info: DeviceInfo): void {
  for (const feature of enables.map(featureOf)) {
    if (!info.features.includes(feature))
      throw new MissingFeatureError(`the device lacks the feature ${feature}`);
  }
}

/** Opaque WGSL is not parsed, so only its directives say what it needs, and only WebGPU itself can run it. */
export function requireOpaque(text: string, info: DeviceInfo): void {
  if (info.api === 'cpu' || info.directLanguage)
    throw new NotSupportedError('opaque WGSL runs only on WebGPU backends');
  requireFeatures(namedBy('enable', text), info);
  const [missing] = unadvertised(namedBy('requires', text), info);
  if (missing) throw new NotSupportedError(`the device does not advertise the language extension ${missing}`);
}

/** The least that each of a device's upper limits may be. */
export function needsOf(dispatch: JobDispatch, workgroupBytes: number): Record<string, number> {
  const buffers = dispatch.arguments.filter((argument) => argument.kind === 'buffer');
  const uniform = buffers.filter(({ usage }) => usage === 'uniform');
  const storage = buffers.filter(({ usage }) => usage !== 'uniform');
  const most = (among: BufferArgument[], of: (buffer: BufferArgument) => number): number =>
    Math.max(0, ...among.map(of));
  const [x, y, z] = dispatch.workgroupSize;
  return {
    maxComputeWorkgroupSizeX: x,
    maxComputeWorkgroupSizeY: y,
    maxComputeWorkgroupSizeZ: z,
    maxComputeInvocationsPerWorkgroup: x * y * z,
    maxComputeWorkgroupsPerDimension: Math.max(...dispatch.workgroups),
    maxComputeWorkgroupStorageSize: workgroupBytes,
    maxBindGroups: most(buffers, ({ group }) => group + 1),
    maxBindingsPerBindGroup: most(buffers, ({ binding }) => binding + 1),
    maxUniformBuffersPerShaderStage: uniform.length,
    maxStorageBuffersPerShaderStage: storage.length,
    maxUniformBufferBindingSize: most(uniform, ({ size }) => size),
    maxStorageBufferBindingSize: most(storage, ({ size }) => size),
    maxBufferSize: most(buffers, ({ offset, size }) => offset + size),
  };
}

export const alignmentLimitOf = ({ usage }: BufferArgument): string =>
  usage === 'uniform' ? 'minUniformBufferOffsetAlignment' : 'minStorageBufferOffsetAlignment';

export function requireLimits(dispatch: JobDispatch, workgroupBytes: number, info: DeviceInfo): void {
  for (const [name, need] of Object.entries(needsOf(dispatch, workgroupBytes))) {
    const limit = info.limits[name] ?? Number.POSITIVE_INFINITY;
    if (need > limit)
      throw new NotSupportedError(`the case needs a ${name} of ${need}; the device has ${limit}`);
  }
  for (const buffer of dispatch.arguments.filter((argument) => argument.kind === 'buffer')) {
    const [name, offset] = [alignmentLimitOf(buffer), buffer.offset];
    const step = info.limits[name] ?? 1;
    if (offset % step !== 0)
      throw new NotSupportedError(`the offset ${offset} does not meet the ${name} of ${step}`);
  }
}

/** The language extensions among `used` that a WGSL device does not advertise, and so may refuse. */
export function unadvertised(used: readonly string[], info: DeviceInfo): string[] {
  return info.languages[0] === 'wgsl' ? used.filter((name) => !info.languageFeatures.includes(name)) : [];
}

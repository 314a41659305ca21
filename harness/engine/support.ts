/** Whether a device advertises what a kernel needs. */
import { NotSupportedError } from '../kernel/errors.ts';
import { namedBy } from '../wgsl/syntax/comments.ts';
import { alignmentLimitOf, type DeviceInfo, type JobDispatch, needsOf } from './protocol.ts';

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

export function requireLimits(dispatch: JobDispatch, workgroupBytes: number, info: DeviceInfo): void {
  for (const [name, need] of Object.entries(needsOf(dispatch, workgroupBytes))) {
    const limit = info.limits[name] ?? Number.POSITIVE_INFINITY;
    if (need > limit)
      throw new NotSupportedError(`the case needs a ${name} of ${need}; the device has ${limit}`);
  }
  for (const buffer of dispatch.arguments.filter((argument) => argument.kind === 'buffer')) {
    const { offset } = buffer;
    const name = alignmentLimitOf(buffer);
    const step = info.limits[name] ?? 1;
    if (offset % step !== 0)
      throw new NotSupportedError(`the offset ${offset} does not meet the ${name} of ${step}`);
  }
}

/** The language extensions among `used` that a WGSL device does not advertise, and so may refuse. */
export function unadvertised(used: readonly string[], info: DeviceInfo): string[] {
  return info.languages[0] === 'wgsl' ? used.filter((name) => !info.languageFeatures.includes(name)) : [];
}

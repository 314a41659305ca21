/** Probes of WebGPU's C API. */
import type { Answer } from '../../../harness/engine/protocol.ts';
import { BackendUnavailable, JobFailure } from '../../runner.ts';
import { KERNEL_FEATURES } from '../../webgpu/execute.ts';
import type { NativeDevice } from '../device.ts';
import { NativeSteps } from '../steps.ts';
import { EVENTS } from './events.ts';
import { FEATURES, spirvPassthroughOf } from './features.ts';
import { MAPPING } from './mapping.ts';
import { PIPELINES } from './pipelines.ts';

const PROBES = { ...EVENTS, ...MAPPING, ...PIPELINES, ...FEATURES };

/** All but those of features that the device does not advertise. */
export function probesOf(device: NativeDevice): string[] {
  const absent = KERNEL_FEATURES.filter((name) => !device.features.includes(name)).map(
    (name) => `feature-${name}`,
  );
  if (!spirvPassthroughOf(device)) absent.push('spirv-passthrough');
  return Object.keys(PROBES).filter((name) => !absent.includes(name));
}

export async function runProbe(name: string, device: NativeDevice): Promise<Answer> {
  const steps = new NativeSteps(device);
  try {
    return { kind: 'done', observed: await PROBES[name]!({ ...device, steps }) };
  } catch (error) {
    if (error instanceof JobFailure) return error.answerTo({ kind: 'probe', name });
    // The library lacks a function of its own header.
    if (error instanceof BackendUnavailable) return { kind: 'crash', log: error.reason };
    throw error;
  } finally {
    steps.release();
    // Or the next job would be blamed for them.
    device.uncaptured.length = 0;
  }
}

/** What the probes of the C API have to work with. */
import { setTimeout } from 'node:timers/promises';
import type { Observed } from '../../webgpu/probes.ts';
import type { NativeDevice } from '../device.ts';
import type { CValue } from '../marshal.ts';
import type { NativeSteps } from '../steps.ts';

export interface Subject extends NativeDevice {
  /** What it creates is released after the probe. */
  readonly steps: NativeSteps;
}

/** Each states what it saw. What should be seen is for the suites `native-api` and `passthrough` to say. */
export type Probes = Readonly<Record<string, (subject: Subject) => Promise<Observed>>>;

/** How long a probe waits for something that should happen at once. */
const PATIENCE_MS = 5000;

/** The type of the error that a validation scope around `work` catches, or `NoError`. */
export async function errorOf({ library, handle, request }: Subject, work: () => unknown): Promise<string> {
  library.call('wgpuDevicePushErrorScope', handle, 'Validation');
  await work();
  const [, type] = await request('wgpuDevicePopErrorScope', handle);
  return String(type);
}

export async function pollUntil(done: () => unknown): Promise<void> {
  for (const end = performance.now() + PATIENCE_MS; !done() && performance.now() < end; ) await setTimeout(1);
}

export function processEvents({ library, instance }: Subject): CValue {
  return library.call('wgpuInstanceProcessEvents', instance);
}

export function wgsl(source: string) {
  return { language: 'wgsl', source } as const;
}

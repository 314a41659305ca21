/** Any library that implements `webgpu.h`, through the header that it was built with. */

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { identifyLibrary, loadedLibraries, remembered } from '../libraries.ts';
import {
  type BackendSpec,
  BackendUnavailable,
  chooseDevice,
  type Device,
  type DeviceSummary,
  type Runner,
} from '../runner.ts';
import { apiOf, noAdapterRemedy, prepareVulkan, vulkanDrivers } from '../vulkan.ts';
import { execute } from '../webgpu/execute.ts';
import { findNativeAdapters, openNativeDevice, takesSpirv } from './device.ts';
import { WebGpuLibrary } from './library.ts';
import { probesOf, runProbe } from './probes/index.ts';
import { NativeSteps } from './steps.ts';

export const runner: Runner = { devices: listLibraryDevices, open: (spec) => openLibrary(spec) };

export function listLibraryDevices(spec: BackendSpec): Promise<DeviceSummary[]> {
  prepareVulkan(spec, 'list');
  return findNativeAdapters(new WebGpuLibrary(spec.library!, spec.header!), apiOf(spec));
}

export async function openLibrary(spec: BackendSpec, knownVersion?: string): Promise<Device> {
  prepareVulkan(spec, 'open');
  const library = new WebGpuLibrary(spec.library!, spec.header!);
  const adapter = chooseDevice(await findNativeAdapters(library, apiOf(spec)), spec, noAdapterRemedy(spec));
  const device = await openNativeDevice(library, adapter);
  const steps = new NativeSteps(device);
  steps.holdMemory();
  const path = fileOf(library);
  return {
    info: {
      device: adapter.device,
      driver: adapter.driver,
      api: adapter.api,
      software: adapter.software,
      emulated: false,
      languages: takesSpirv(library) ? ['wgsl', 'spirv'] : ['wgsl'],
      features: device.features,
      languageFeatures: languageFeaturesOf(path, library.header.file),
      limits: device.limits,
      libraries: [
        identifyLibrary(basename(path), path, knownVersion ?? versionOf(library)),
        ...vulkanDrivers(),
      ],
      flags: [],
      probes: probesOf(device),
    },
    run: async (job) =>
      job.kind === 'probe' ? runProbe(job.name, device) : execute(steps, device.limits, job),
  };
}

/** A bare name was found by the system's search. */
function fileOf({ path }: WebGpuLibrary): string {
  return existsSync(path) ? path : loadedLibraries(/./).find((loaded) => basename(loaded).startsWith(path))!;
}

/** wgpu-native packs its four numbers into a word, which is zero in a build that was not given them. */
function versionOf(library: WebGpuLibrary): string | undefined {
  const packed = library.has('wgpuGetVersion') ? library.call<number>('wgpuGetVersion') : 0;
  return packed ? [24, 16, 8, 0].map((shift) => (packed >>> shift) & 0xff).join('.') : undefined;
}

/** These come from outside, so they say nothing about the library, as its own abort does. */
const KILLS: readonly unknown[] = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP'];

/** An extension that is left out excuses the refusal of every kernel that uses it, so no list may be cut short. */
function languageFeaturesOf(library: string, header: string): string[] {
  return remembered('language-features', [library, header], () => {
    const program = fileURLToPath(new URL('./language-features.js', import.meta.url));
    const { stdout, signal, error } = spawnSync(process.execPath, [program, library, header], {
      encoding: 'utf8',
    });
    if (error || KILLS.includes(signal)) {
      throw new BackendUnavailable(
        `the process that asks for its WGSL language extensions failed: ${error?.message ?? signal}`,
        'The machine may be short of memory or of processes. Try again.',
      );
    }
    return [...stdout.matchAll(/^extension (\w+)$/gm)].map(([, name]) => name!).sort();
  });
}

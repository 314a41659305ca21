/** Dawn, from the npm package `webgpu`. */
import { createRequire } from 'node:module';
import { identifyLibrary, loadedLibraries } from '../libraries.ts';
import { type BackendSpec, BackendUnavailable, chooseDevice, type Runner } from '../runner.ts';
import { apiOf, noAdapterRemedy, prepareVulkan } from '../vulkan.ts';
import { type FoundAdapter, findAdapters } from '../webgpu/device.ts';
import { createGpu, openProvided, type Provider } from '../webgpu/provider.ts';
import { flagsFor, refuseUnknown } from './flags.ts';

export const runner: Runner = {
  devices: (spec) => adaptersOf(spec, 'list'),

  async open(spec) {
    const chosen = chooseDevice(await adaptersOf(spec, 'open'), spec, noAdapterRemedy(spec));
    const { version } = createRequire(import.meta.url)('webgpu/package.json');
    const addons = loadedLibraries(/^dawn\.node$/);
    for (const addon of addons) refuseUnknown(spec.flags ?? [], addon);
    const libraries = addons.map((path) => identifyLibrary('webgpu', path, version));
    return openProvided(chosen, flagsFor(chosen.device, chosen.api, spec.flags ?? []), libraries);
  },
};

async function adaptersOf(spec: BackendSpec, purpose: 'list' | 'open'): Promise<FoundAdapter[]> {
  prepareVulkan(spec, purpose);
  const dawn: Provider = await import('webgpu').catch((error: unknown) => {
    throw new BackendUnavailable(
      `cannot load Dawn: ${String(error)}`,
      'Install gpuconform again, on this machine.',
    );
  });
  const given = [`backend=${apiOf(spec)}`, ...(spec.flags ?? [])];
  const found: FoundAdapter[] = [];
  for (const { api, device } of await listAdapters(dawn, given)) {
    const gpu = await createGpu(dawn, [...flagsFor(device, api, given), `adapter=${device}`]);
    // The adapter's own info has its name only in lower case with hyphens, unlike every other runner.
    found.push(...(await findAdapters(gpu, api, false)).map((adapter) => ({ ...adapter, device })));
  }
  const named = given.findLast((flag) => flag.startsWith('adapter='))?.slice('adapter='.length) ?? '';
  return found.filter(({ device }) => device.includes(named));
}

/** Dawn lists its adapters, the most powerful first, only in the error for one that does not exist. */
async function listAdapters(
  dawn: Provider,
  flags: readonly string[],
): Promise<{ api: string; device: string }[]> {
  // `verbose` prints why a driver is refused, which then becomes part of the reason.
  const gpu = await createGpu(dawn, [...flags, 'verbose=1', 'adapter=(none)']);
  const refusal = await gpu.requestAdapter({ powerPreference: 'high-performance' }).then(() => '', String);
  const lines = new Set(refusal.split('\n'));
  const adapters = [...lines].flatMap((line) => {
    const [, api, device] = /backend: '(\w+)', name: '(.*)'/.exec(line) ?? [];
    return api && device ? [{ api, device }] : [];
  });
  if (refusal && adapters.length === 0) throw new BackendUnavailable(refusal, 'Check "api" and "flags".');
  return adapters;
}

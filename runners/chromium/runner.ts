/** The WebGPU of a headless Chromium or Chrome, which falls back on its own SwiftShader. */
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { guestRunner } from '../guest/runner.ts';
import type { Runner } from '../runner.ts';
import { apiOf, checkNamedDrivers } from '../vulkan.ts';

const QUIET = [
  '--headless',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-breakpad',
  '--log-level=3',
];

const WEBGPU = [
  '--enable-unsafe-webgpu',
  // Without it, the adapter's name and driver are hidden.
  '--enable-webgpu-developer-features',
  '--disable-gpu-shader-disk-cache',
  // The time limit is the run's.
  '--disable-gpu-watchdog',
];

const guest = guestRunner({
  name: 'chromium',
  executables: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:/Program Files/Google/Chrome/Application/chrome.exe',
  ],
  prepare(spec, address) {
    const isOnVulkan = apiOf(spec) === 'vulkan';
    if (isOnVulkan) checkNamedDrivers();
    return [
      ...QUIET,
      ...WEBGPU,
      ...(isOnVulkan ? ['--enable-features=Vulkan'] : []),
      // Chromium does not start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      `--user-data-dir=${join(tmpdir(), 'profile')}`,
      ...(spec.flags ?? []),
      address,
    ];
  },
});

/** Chromium uses its system's API, whichever the config names. */
export const runner: Runner = {
  devices: (spec) => guest.devices({ ...spec, api: undefined }),
  open: (spec) => guest.open({ ...spec, api: undefined }),
};

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../testing/command.ts';

test('says which device a backend has, which are emulated, and why one is missing', async () => {
  const backends = { nowhere: { runner: 'dawn', device: 'Voodoo' } };
  const { gpuconform } = workspace({ 'gpuconform.config.json': { backends } });
  const { stdout, exitCode } = await gpuconform('doctor', '--backend', 'nowhere,cuda-host,metal');
  expect(stdout).toMatch(/nowhere: missing\n +reason +no device has "Voodoo"[\s\S]*remedy +Set "device"/);
  expect(stdout).toContain('cuda-host: ready, EMULATED on the CPU, runs only when named');
  expect(stdout).toContain('has not run on Apple hardware');
  expect(exitCode).toBe(125);
});

test('a link to a config that is gone is not taken for no config', async () => {
  const { folder, gpuconform } = workspace();
  symlinkSync('absent.json', join(folder, 'gpuconform.config.json'));
  const { all, exitCode } = await gpuconform('doctor', '--backend', 'cpu');
  expect([exitCode, all]).toEqual([2, expect.stringContaining('cannot read the config')]);
});

test('prints the same as JSON', async () => {
  const { stdout, exitCode } = await workspace().gpuconform('doctor', '--json', '--backend', 'wgpu-native');
  const [backend] = JSON.parse(stdout).backends;
  expect(backend).toMatchObject({ id: 'wgpu-native', available: true, default: true, emulated: false });
  expect(backend.devices.map(({ device }) => device)).toContain(backend.device);
  expect(exitCode).toBe(0);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backendSpec, defaultBackendIds, loadConfig } from './config.ts';
import { chooseDevice } from './runner.ts';
import { folderWith } from './testing/fixtures.ts';

async function configOf(text, files = {}) {
  const folder = folderWith({ 'config.json': text, ...files });
  return { folder, config: await loadConfig(join(folder, 'config.json')) };
}

test('paths are relative to the config, and a bare name that is not there is left to the system', async () => {
  const backends = {
    mine: { runner: 'webgpu-h', library: 'libmine.so', header: 'include/webgpu.h' },
    constructor: { runner: 'opencl', library: 'libOpenCL.so.1', env: { constructor: 'x' } },
  };
  const { folder, config } = await configOf(`\uFEFF${JSON.stringify({ backends })}`, { 'libmine.so': '' });
  expect(backendSpec('mine', config)).toEqual({
    id: 'mine',
    runner: 'webgpu-h',
    directory: folder,
    library: join(folder, 'libmine.so'),
    header: join(folder, 'include/webgpu.h'),
  });
  expect(backendSpec('constructor', config)).toMatchObject(backends.constructor);
});

test('entries run by default, but never the reference or an emulation', async () => {
  const backends = {
    old: { runner: 'deno' },
    sanitized: { runner: 'cuda-host' },
    dawn: { runner: 'dawn', device: 'x' },
  };
  const { config } = await configOf(JSON.stringify({ backends }));
  expect(defaultBackendIds(config)).toEqual(['dawn', 'wgpu-native', 'opencl', 'cuda', 'metal', 'old']);
  expect(backendSpec('dawn', config).device).toBe('x');
});

test.each(['toString', 'webgpu', 'dwan'])('%s is no backend', (id) => {
  expect(() => backendSpec(id, { backends: new Map() })).toThrow(/there is no backend .* dawn, wgpu-native/);
});

test.each([
  ['"a": { "runner": "dwan" }', /:2:8: backends.a.runner: must be one of .*dawn/],
  ['"a": { "runner": "dawn", "flag": [] }', /:2:26: backends.a: Unrecognized key: "flag"/],
  ['"a": { "runner": "webgpu" }', /:2:1: backends.a.module: this key is required/],
  ['"a": { "runner": "opencl", "api": "vulkan" }', /:2:28: .*"api"/],
  ['"a": { "runner": "command", "command": [] }', /:2:29: .*must name a program/],
  ['"a": { "runner": "dawn", "env": { "A": 1 } }', /:2:35: backends.a.env.A: .*expected string/],
  ['"a": { "runner": "cuda-host", "library": "x" }', /:2:31: .*"library"/],
  ['"a": { "runner": "opencl", "abi": {} }', /:2:28: backends.a.abi: needs a "translator"/],
  ['"a,b": { "runner": "dawn" }', /:2:1: .*no space, comma or slash/],
  ['"cpu": { "runner": "dawn" }', /:2:1: .*name of the reference/],
])('refuses %s', async (entry, message) => {
  await expect(configOf(`{ "backends": {\n${entry} } }`)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('a config that is named must exist', async () => {
  await expect(loadConfig('absent.json')).rejects.toThrow(/^absent.json: cannot read the config/);
});

test('hardware is chosen before software, unless a name says otherwise', () => {
  const devices = [
    { device: 'llvmpipe', software: true },
    { device: 'NVIDIA H200', software: false },
  ];
  expect(chooseDevice(devices, {}, '')).toBe(devices[1]);
  expect(chooseDevice(devices, { device: 'LLVM' }, '')).toBe(devices[0]);
  expect(() => chooseDevice(devices, { device: 'Radeon' }, '')).toThrow(/llvmpipe; NVIDIA H200/);
});

test('a config in UTF-16, as PowerShell writes it, is refused for that', async () => {
  await expect(configOf(Buffer.from('\uFEFF{}', 'utf16le'))).rejects.toThrow(/config.json: .*not UTF-8/);
});

import { resolve } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { environmentOf } from './environment.ts';

afterEach(() => vi.unstubAllEnvs());

test("a relative path from the shell keeps its meaning in the config's folder, and a bare name is still searched for", () => {
  vi.stubEnv('VK_ADD_DRIVER_FILES', 'package.json:/usr/other.json');
  vi.stubEnv('OCL_ICD_FILENAMES', 'libnvidia-opencl.so.1');
  vi.stubEnv('LD_LIBRARY_PATH', 'runners');
  const spec = { id: 'x', runner: 'dawn', directory: '/elsewhere', env: { LD_LIBRARY_PATH: 'docs' } };
  expect(environmentOf(spec, '/scratch')).toMatchObject({
    VK_ADD_DRIVER_FILES: `${resolve('package.json')}:/usr/other.json`,
    OCL_ICD_FILENAMES: 'libnvidia-opencl.so.1',
    LD_LIBRARY_PATH: 'docs',
  });
});

test("a driver that the config names displaces the shell's, of that API alone", () => {
  for (const name of ['VK_DRIVER_FILES', 'OCL_ICD_VENDORS']) vi.stubEnv(name, '/shell');
  const given = (env) => environmentOf({ id: 'x', runner: 'dawn', env }, '/scratch');
  expect(given({ VK_ADD_DRIVER_FILES: '/own' })).toMatchObject({
    VK_ADD_DRIVER_FILES: '/own',
    VK_DRIVER_FILES: undefined,
    OCL_ICD_VENDORS: '/shell',
  });
  expect(given({ OCL_ICD_FILENAMES: '/own' })).toMatchObject({
    VK_DRIVER_FILES: '/shell',
    OCL_ICD_VENDORS: undefined,
  });
});

test.each([
  [undefined, '/scratch'],
  ['', '/scratch'],
  ['/run/user/7', '/run/user/7'],
])('with XDG_RUNTIME_DIR %j, a worker has the runtime folder %s', (given, folder) => {
  vi.stubEnv('XDG_RUNTIME_DIR', given);
  expect(environmentOf({ id: 'x', runner: 'dawn' }, '/scratch').XDG_RUNTIME_DIR).toBe(folder);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installedPrefix } from '../setup/packages.ts';
import { hasDeviceFor, mesaAmong } from './mesa.ts';

test("Mesa's drivers are known by the names of their files", () => {
  const files = ['/v/rusticl.icd', '/v/mesa.icd', '/v/nvidia.icd', '/mesa/pocl.icd'];
  expect(mesaAmong(files)).toEqual(['/v/rusticl.icd', '/v/mesa.icd']);
});

test('a software device displaces the pinned PoCL only when it is named', async () => {
  // PoCL stands in for Rusticl on llvmpipe.
  const files = [join(installedPrefix('pocl'), 'etc/OpenCL/vendors/pocl.icd')];
  const has = (device) => hasDeviceFor({ id: 'x', device }, files);
  expect(await Promise.all([undefined, 'CPU', 'absent'].map(has))).toEqual([false, true, false]);
});

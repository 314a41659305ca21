import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listDevices, openBackend } from '../session.ts';
import { installedPrefix } from '../setup/packages.ts';
import { folderWith } from '../testing/fixtures.ts';

test('OCL_ICD_FILENAMES is followed, and the pinned PoCL does not stand in for its drivers', async () => {
  const pinned = readFileSync(join(installedPrefix('pocl'), 'etc/OpenCL/vendors/pocl.icd'), 'utf8').trim();
  const hasPinned = async (library) => {
    const spec = { id: 'x', runner: 'opencl', env: { OCL_ICD_FILENAMES: library } };
    return (await listDevices(spec)).some(({ driver }) => driver === 'Portable Computing Language 7.1');
  };
  expect([await hasPinned(pinned), await hasPinned('/absent/libpocl.so')]).toEqual([true, false]);
});

test('a variable that leaves no driver is named in the remedy', async () => {
  const spec = { id: 'x', runner: 'opencl', env: { OCL_ICD_VENDORS: '/absent' } };
  await expect(openBackend(spec)).rejects.toMatchObject({
    remedy: expect.stringContaining('OCL_ICD_VENDORS'),
  });
});

test('a driver that does not load is named with the cause, when the device is missing', async () => {
  const reasonWith = (more) =>
    openBackend({ id: 'x', runner: 'opencl', ...more }).catch(({ reason }) => reason);
  const vendors = folderWith({ 'gpu.icd': '/absent/libgpu.so\n', 'folder.icd/file': '' });
  for (const OCL_ICD_VENDORS of [vendors, join(vendors, 'gpu.icd')])
    expect(await reasonWith({ env: { OCL_ICD_VENDORS } })).toMatch(
      /^no device was found; \/absent\/libgpu\.so: .*No such file/,
    );
  const pinned = readFileSync(join(installedPrefix('pocl'), 'etc/OpenCL/vendors/pocl.icd'), 'utf8').trim();
  const env = { OCL_ICD_FILENAMES: `${pinned}:/absent/libgpu.so` };
  const reason = await reasonWith({ env, device: 'absent gpu' });
  expect(reason).toMatch(/^no device has "absent gpu" in its name;.* \/absent\/libgpu\.so: /);
  expect(reason).not.toContain(pinned);
});

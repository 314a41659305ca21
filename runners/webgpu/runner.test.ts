import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { flagsFor } from '../dawn/flags.ts';
import { knownDispatch, knownJob, wordsOf } from '../known-kernels.ts';
import { openBackend } from '../session.ts';
import { realBackend } from '../testing/backends.ts';
import { copyJob, folderWith, ROOT } from '../testing/fixtures.ts';

const PATIENT = 120_000;

describe.each(['dawn', 'wgpu-native'])('%s', (id) => {
  test('runs f16, within limits above the defaults', async () => {
    const backend = await realBackend(id);
    const job = knownJob('wgsl', 'dst[i] = u32(f16(src[i]) * 0.5h)', [2, 4, 6, 8]);
    const source = `enable f16;\n${job.modules[0].source}`;
    const { allocations } = await backend.run({ ...job, modules: [{ language: 'wgsl', source }] }, PATIENT);
    expect(wordsOf(allocations[1])).toEqual([1, 2, 3, 4]);
    expect(backend.info.limits.maxComputeInvocationsPerWorkgroup).toBeGreaterThan(256);
    expect(backend.info.libraries[0]).toMatchObject({
      version: expect.any(String),
      sha256: expect.any(String),
    });
  });

  test('probes its error scopes', async () => {
    const backend = await realBackend(id);
    const { observed } = await backend.run({ kind: 'probe', name: 'error-scope-filter' }, PATIENT);
    expect(observed).toEqual({ inner: false, outer: true });
  });

  test.each([
    [knownDispatch(4, { allocation: 0, offset: 1 }, { allocation: 1 }), /minStorageBufferOffsetAlignment/],
    [knownDispatch(4, { allocation: 0 }, { allocation: 0 }), /writable and as read-only/],
    [{ ...copyJob().dispatches[0], workgroups: [1, 2 ** 31, 1] }, /maxComputeWorkgroupsPerDimension/],
  ])('does not blame the kernel for what WebGPU cannot launch (%#)', async (dispatch, log) => {
    const outcome = await (await realBackend(id)).run({ ...copyJob(), dispatches: [dispatch] }, PATIENT);
    expect(outcome).toEqual({ kind: 'unsupported', log: expect.stringMatching(log) });
  });

  test("takes the user's Vulkan driver over that of setup, even if it is broken", async () => {
    const spec = { id, runner: id, env: { VK_ICD_FILENAMES: 'absent.json' }, api: 'vulkan' };
    await expect(openBackend(spec)).rejects.toThrow(/no device was found/);
  });

  test('does not test another driver in place of an added one that is missing', async () => {
    const spec = { id, runner: id, env: { VK_ADD_DRIVER_FILES: './absent.json' }, api: 'vulkan' };
    await expect(openBackend(spec)).rejects.toThrow(/there is no \.\/absent\.json/);
  });
});

test("Dawn's null adapter is refused", async () => {
  await expect(openBackend({ id: 'x', runner: 'dawn', flags: ['backend=null'] })).rejects.toThrow(
    /null adapter/,
  );
});

test.each([
  ['--enable-dawn-features=dump_shaders', 'no flag "--enable'],
  ['disable-dawn-features=disable_workgroup_inti', 'no toggle "disable_workgroup_inti"'],
  ['disable-dawn-features=workgroup_init', 'no toggle "workgroup_init"'],
  ['enable-dawn-features=skip_validation, dump_shaders', 'no toggle " dump_shaders"'],
])('%s is refused, since Dawn would ignore it', async (flag, reason) => {
  await expect(openBackend({ id: 'x', runner: 'dawn', flags: [flag] })).rejects.toThrow(reason);
});

test('toggles that Dawn has are taken, and repeated lists are joined', async () => {
  const flags = ['disable-dawn-features=dump_shaders', 'disable-dawn-features=skip_validation'];
  const { info } = await realBackend({ id: 'x', runner: 'dawn', flags });
  expect(info.flags).toContain('disable-dawn-features=dump_shaders,skip_validation');
});

test("the user's toggles join those that NVIDIA needs", () => {
  const given = ['enable-dawn-features=a', 'validate=1', 'enable-dawn-features=b'];
  expect(flagsFor('llvmpipe', 'vulkan', given)).toEqual(['validate=1', 'enable-dawn-features=a,b']);
  expect(flagsFor('NVIDIA H200', 'vulkan', given)[1]).toMatch(
    /=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,a,b$/,
  );
});

test('a module gets its flags and may print, and a lost device is a crash', async () => {
  const directory = folderWith({
    'provider.mjs': `import * as dawn from '${pathToFileURL(join(ROOT, 'node_modules/webgpu/index.js'))}';
      export function create(flags) {
        const { prototype } = dawn.globals.GPUDevice;
        const { createComputePipeline } = prototype;
        prototype.createComputePipeline = function (descriptor) {
          console.log(flags.join(' '));
          if (descriptor.compute.entryPoint === 'lose') this.destroy();
          return createComputePipeline.call(this, descriptor);
        };
        return dawn.create(flags);
      }`,
  });
  const backend = await openBackend({
    id: 'x',
    runner: 'webgpu',
    module: './provider.mjs',
    flags: ['a=b'],
    directory,
  });
  const lost = await backend.run(copyJob('lose'), PATIENT);
  expect(lost).toEqual({ kind: 'crash', log: expect.stringMatching(/the device was lost/) });
  expect(await backend.run(copyJob(), PATIENT)).toMatchObject({ kind: 'done', log: 'a=b' });
  await backend.close();
});

test.each([
  ['./absent.mjs', /cannot find the module/],
  ['./empty.mjs', /does not export create/],
])('the module %s is unavailable', async (module, message) => {
  const directory = folderWith({ 'empty.mjs': '' });
  await expect(openBackend({ id: 'x', runner: 'webgpu', module, directory })).rejects.toThrow(message);
});

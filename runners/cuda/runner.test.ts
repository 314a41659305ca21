import { afterAll, describe, expect, it } from 'vitest';
import { bytesOf, knownDispatch, wordsOf } from '../known-kernels.ts';
import { buildStandIn } from '../native/testing/stand-in.ts';
import { openBackend } from '../session.ts';

const cuda = buildStandIn('cuda', new URL('./testing/stand-in.c', import.meta.url));
afterAll(cuda.remove);

const SOURCE = '__global__ void entry(const unsigned *src, unsigned *dst, unsigned k) { *dst = *src + k; }';

function job(values, change = {}, source = SOURCE) {
  const dispatch = knownDispatch(4, { allocation: 0, offset: 16 }, { allocation: 1 });
  const args = [...dispatch.arguments, { kind: 'value', bytes: bytesOf(values) }];
  return {
    kind: 'run',
    modules: [{ language: 'cuda', source }],
    allocations: [bytesOf([0, 0, 0, 0, 1, 2, 3, 4]), bytesOf([9, 9, 9, 9, 9])],
    dispatches: [{ ...dispatch, arguments: args, ...change }],
  };
}

describe('the CUDA runner, with NVRTC and a stand-in driver', () => {
  it("loads a cubin for the device's architecture, launches it, and frees everything", async () => {
    const { outcome, calls, info } = await cuda.run(
      job([100], { workgroups: [2, 3, 5], workgroupSize: [2, 7, 11] }),
    );
    expect(wordsOf(outcome.allocations[1])).toEqual([101, 102, 103, 104, 9]);
    expect(calls).toEqual([
      ...['load ELF', 'function _Z5entryPKjPjj', 'allocate 32', 'allocate 20'],
      ...['launch 2,3,5 of 2,7,11', 'free', 'free', 'unload'],
    ]);
    expect(info).toMatchObject({ driver: 'CUDA 13.2', flags: ['--gpu-architecture=sm_86'] });
    expect(info.libraries.map(({ name }) => name)).toContain('nvrtc');
  });

  it.each([
    [
      'a compile error',
      job([1], {}, 'int x = y;'),
      'rejected',
      'kernel.cu(1): error: identifier "y" is undefined',
    ],
    ['an argument of the wrong size', job([1, 2]), 'rejected', 'takes arguments of [8, 8, 4] bytes'],
    [
      "more threads than the kernel's limit",
      job([1], { workgroupSize: [257, 1, 1] }),
      'unsupported',
      'limit is 256',
    ],
    ["no room for the kernel's stack", job([7]), 'unsupported', 'cuLaunchKernel: CUDA_ERROR_OUT_OF_MEMORY'],
    ['a stack past the limit', job([8]), 'unsupported', 'needs 1048576 bytes of private memory'],
    ['a sticky error', job([0]), 'crash', 'cuCtxSynchronize: CUDA_ERROR_ILLEGAL_ADDRESS'],
  ])('answers %s', async (_, refused, kind, log) => {
    expect((await cuda.run(refused)).outcome).toEqual({ kind, log: expect.stringContaining(log) });
  });

  it.each([
    [2 ** 15, 'crash'],
    [2 ** 21, 'unsupported'],
  ])('answers no room for %i bytes with %s', async (bytes, kind) => {
    const allocations = [new Uint8Array(bytes), new Uint8Array(20)];
    const { outcome } = await cuda.run({ ...job([1]), allocations });
    expect(outcome).toEqual({
      kind,
      log: expect.stringContaining('cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY'),
    });
  });

  it('does not give NVRTC 13 a GPU that it has dropped', async () => {
    const said = await cuda.run(job([1]), { env: { ARCHITECTURE: '70' } }).then(
      ({ info }) => `version ${info.libraries.find(({ name }) => name === 'nvrtc').version}`,
      ({ remedy }) => remedy,
    );
    expect(said).toMatch(/version 12\./);
  });

  it('says so when no NVRTC knows the GPU', async () => {
    await expect(openBackend(cuda.spec({ env: { ARCHITECTURE: '990' } }))).rejects.toMatchObject({
      reason: expect.stringContaining('it does not compile for sm_990'),
    });
  });

  it("takes the config's architecture in place of the device's, if it is a real one", async () => {
    const on = (flag) => cuda.run(job([1]), { env: { ARCHITECTURE: '990' }, flags: [flag] });
    expect((await on('-arch=sm_90')).outcome.kind).toBe('done');
    expect((await on('-arch=compute_90')).outcome).toEqual({
      kind: 'rejected',
      log: expect.stringContaining('name a real architecture'),
    });
  });

  it('is unavailable when the driver finds no GPU', async () => {
    await expect(openBackend(cuda.spec({ env: { NO_GPU: '1' } }))).rejects.toMatchObject({
      reason: expect.stringContaining('cuInit: CUDA_ERROR_NO_DEVICE'),
    });
  });
});

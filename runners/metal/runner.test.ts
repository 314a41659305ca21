import { afterAll, describe, expect, it } from 'vitest';
import { bytesOf, knownDispatch, wordsOf } from '../known-kernels.ts';
import { buildStandIn } from '../native/testing/stand-in.ts';
import { listDevices } from '../session.ts';
import { defaultFlags, parseFlags } from './options.ts';

const metal = buildStandIn('metal', new URL('./testing/stand-in.c', import.meta.url));
afterAll(metal.remove);

const BALANCED = 'pools 0, objects 0';

function job(source, change = {}, options = []) {
  const dispatch = knownDispatch(4, { allocation: 0, offset: 16 }, { allocation: 1 });
  const args = [...dispatch.arguments, { kind: 'value', bytes: bytesOf([100]) }];
  return {
    kind: 'run',
    modules: [{ language: 'msl', source, options }],
    allocations: [bytesOf([0, 0, 0, 0, 1, 2, 3, 4]), bytesOf([9, 9, 9, 9, 9])],
    dispatches: [{ ...dispatch, arguments: args, ...change }],
  };
}

it.each([
  ['19.6.0', undefined],
  ['20.1.0', 0x20003],
  ['23.5.0', 0x30001],
  ['25.0.0', 0x30002],
])('on Darwin %s the language version is %s', (release, version) => {
  expect(parseFlags(defaultFlags(release)).languageVersion).toBe(version);
});

describe('the Metal runner, against a stand-in', () => {
  it('compiles with safe math, binds by position, and releases everything', async () => {
    const { outcome, calls, info } = await metal.run(
      job('WARN', { workgroups: [2, 3, 5], workgroupSize: [2, 7, 11] }),
      { device: 'second' },
    );
    expect(outcome).toMatchObject({ kind: 'done', log: 'warning: unused variable' });
    expect(wordsOf(outcome.allocations[1])).toEqual([101, 102, 103, 104, 9]);
    expect(calls).toEqual([
      'math mode 0',
      'math functions 1',
      'compile WARN',
      'allocate 32 with options 0',
      'allocate 20 with options 0',
      'buffer 0 at offset 16',
      'buffer 1 at offset 0',
      'bytes 2 of length 4',
      'dispatch 2,3,5 of 2,7,11',
      BALANCED,
    ]);
    expect(info).toMatchObject({
      device: 'Second GPU',
      driver: 'macOS Version 15.0',
      features: ['shader-f16', 'subgroups'],
      limits: { maxBufferSize: 2 ** 33, maxComputeWorkgroupStorageSize: 32768 },
    });
  });

  it('lists every device', async () => {
    expect((await listDevices(metal.spec())).map(({ device }) => device)).toEqual([
      'First GPU',
      'Second GPU',
    ]);
  });

  it('turns fast math off where there is no math mode', async () => {
    const { calls } = await metal.run(job('x'), { env: { BEFORE_MACOS_15: '1' } });
    expect(calls.slice(0, 2)).toEqual(['fast math 0', 'compile x']);
  });

  it("applies the config's flags and then the module's", async () => {
    const { calls } = await metal.run(job('x', {}, ['-fmetal-math-mode=relaxed', '-std=metal3.1', '-DN=4']), {
      flags: ['-ffast-math'],
    });
    expect(calls.slice(0, 6)).toEqual([
      'math mode 1',
      'math functions 0',
      'language 0x30001',
      'compile #define N 4',
      '#line 1',
      'x',
    ]);
  });

  it.each([
    ['a compile error', job('REFUSE'), 'rejected', 'program_source:1:1: error: ‘no’'],
    ['a missing function', job('x', { entryPoint: 'other' }), 'rejected', 'no function named other'],
    ['an unknown option', job('x', {}, ['-O3']), 'rejected', '"-O3"'],
    [
      "more threads than the pipeline's limit",
      job('x', { workgroupSize: [257, 1, 1] }),
      'unsupported',
      'limit is 256',
    ],
  ])('answers %s, and leaks nothing', async (_, refused, kind, log) => {
    const { outcome, calls } = await metal.run(refused);
    expect(outcome).toEqual({ kind, log: expect.stringContaining(log) });
    expect(calls.at(-1)).toBe(BALANCED);
  });

  it('answers a failed command buffer with a crash and its reason', async () => {
    const { outcome } = await metal.run(job('FAULT'));
    expect(outcome).toEqual({
      kind: 'crash',
      log: expect.stringContaining('status 5: Caused GPU Address Fault'),
    });
  });
});

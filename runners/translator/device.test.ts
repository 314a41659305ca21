import { join } from 'node:path';
import { expect, test } from 'vitest';
import { suiteOf } from '../../cli/suites.ts';
import { judge, judgeCase } from '../../harness/engine/judge.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { bytesOf } from '../known-kernels.ts';
import { realBackend } from '../testing/backends.ts';
import { ROOT } from '../testing/fixtures.ts';
import { withTranslator } from './device.ts';

const script = (name) => [process.execPath, join(ROOT, 'runners/testing', name)];
const TO_OPENCL = {
  id: 'mine',
  runner: 'opencl',
  translator: script('translator.mjs'),
  abi: { entryPoint: 'my_kernel' },
};
const NAGA = {
  id: 'naga',
  runner: 'wgpu-native',
  translator: [...script('naga.mjs'), '{input}', '{output}'],
};

async function verdictOf(spec, comment = '', constants = undefined, native = undefined) {
  const text = `// ${comment}
    ${constants ? 'override k: u32;' : 'const k = 0u;'}
    @group(1) @binding(3) var<storage, read_write> dst: array<u32>;
    @compute @workgroup_size(4) fn fill(@builtin(local_invocation_index) i: u32) {
      dst[i] = arrayLength(&dst) * 1000 + i + k;
    }`;
  const trial = createTrial({
    id: 'case',
    tags: [],
    buffers: [{ name: 'dst', bytes: bytesOf([9, 9, 9, 9, 9]) }],
    dispatches: [{ kernel: { language: 'wgsl', text }, workgroups: [1, 1, 1], constants, native }],
  });
  return judgeCase(trial, await realBackend(spec), 120_000);
}

test.each([TO_OPENCL, NAGA])('$id gets array lengths and override values right', async (spec) => {
  expect(await verdictOf(spec, '', { k: 70 })).toMatchObject({ status: 'pass', checked: 4 });
});

test("a translator's arguments are among the flags, without their folders", async () => {
  const translator = [...TO_OPENCL.translator, '--include=/home/a b/inc', '-I/usr/lib', 'a/b/c'];
  const { info } = await withTranslator({
    open: () => ({ info: { languages: ['opencl'], libraries: [], flags: ['-w'] } }),
  }).open({ translator });
  expect(info.flags).toEqual(['-w', 'translator node translator.mjs --include=inc -Ilib a/b/c']);
});

test('so is its ABI, by which shards and agents are told apart', async () => {
  const { info } = await withTranslator({
    open: () => ({ info: { languages: ['opencl'], libraries: [], flags: [] } }),
  }).open({ ...TO_OPENCL, abi: { lengths: 'bytes' } });
  expect(info.flags).toContain('abi.lengths=bytes');
});

test('a wrong ABI is laid on the config, not on the driver', async () => {
  await expect(realBackend({ ...TO_OPENCL, abi: { entryPoint: 'other' } })).rejects.toMatchObject({
    reason: expect.stringContaining('cannot run a kernel that only copies a buffer'),
    remedy: expect.stringContaining('"translator" and "abi"'),
  });
});

test('a store past the end of a buffer is a mismatch', async () => {
  expect(await verdictOf(TO_OPENCL, 'fault: stray')).toMatchObject({
    status: 'mismatch',
    differences: [{ name: 'dst, bytes 20 to 23' }],
  });
});

/** A real backend that also changes the last byte of the last margin, with or without its translator. */
async function overrunning() {
  const backend = await realBackend(TO_OPENCL);
  const run = async (job, limit) => {
    const outcome = await backend.run(job, limit);
    outcome.allocations.at(-1).fill(0, -1);
    return outcome;
  };
  return { info: backend.info, run };
}

const SHARERS = ['builtins/abs/u32/storage', 'builtins/reverseBits/u32/storage'];
const trialOf = (ids) => createTrial(generateCase(suiteOf(ids[0]), ids, 1));

test('a stray store in a batch is laid on none of its cases', async () => {
  const { verdicts } = await judge(trialOf(SHARERS), await overrunning(), 120_000);
  expect(SHARERS.map((id) => verdicts.get(id).status)).toEqual(['pass', 'pass']);
  expect([...verdicts.values()].filter(({ status }) => status === 'mismatch')).toHaveLength(1);
});

test("a driver's own stray store shows in the control too", async () => {
  const { notes } = await judgeCase(trialOf(['robustness/0']), await overrunning(), 120_000);
  expect(notes).toEqual(['control: without the translator, this device gives mismatch']);
});

test('a wrong value comes with a control, which is not the hand-written version', async () => {
  const source = { language: 'opencl', text: 'kernel void idle(global uint *dst) {}' };
  const native = [{ source, entryPoint: 'idle', arguments: [{ buffer: 'dst' }] }];
  expect(await verdictOf(TO_OPENCL, 'fault: wrong', undefined, native)).toMatchObject({
    status: 'mismatch',
    notes: ['control: without the translator, this device gives pass'],
  });
});

test.each([
  ['refuse', 'rejected', /^the translator refused the kernel\nno idea/],
  ['garbage', 'rejected', /^the driver refused what the translator wrote/],
  ['silent', 'crash', /^the translator reported success and wrote nothing/],
  ['die', 'crash', /^the translator was ended by SIGKILL/],
])('%s is %s, and laid on the right party', async (fault, status, message) => {
  expect(await verdictOf(TO_OPENCL, `fault: ${fault}`)).toMatchObject({
    status,
    message: expect.stringMatching(message),
  });
});

test.each([
  ['// fault: refuse', 'pass'],
  ['// fault: garbage', 'undetermined'],
  ['override k: u32 = 1.5; // fault: refuse', 'unsupported'],
])('a kernel that is invalid and has %j is %s', async (more, status) => {
  const kernel = { language: 'wgsl', text: `@compute @workgroup_size(1) fn main() {} ${more}` };
  const dispatches = [{ kernel, entryPoint: 'main', workgroups: [1, 1, 1] }];
  const trial = createTrial({ id: 'case', tags: [], buffers: [], dispatches, invalid: true });
  expect((await judgeCase(trial, await realBackend(TO_OPENCL), 120_000)).status).toBe(status);
});

test('a translator is still asked about an invalid kernel with an override', async () => {
  const open = () => ({
    info: { languages: ['opencl'], libraries: [], flags: [] },
    run: () => ({ kind: 'done' }),
  });
  const lax = await withTranslator({ open }).open({ translator: [process.execPath, '-p', '1'] });
  const modules = [{ language: 'wgsl', source: 'override k: u32 = 1.5;' }];
  const job = { kind: 'compile', modules, pipelines: [{ module: 0, entryPoint: 'main' }] };
  expect(await lax.run(job)).toEqual({ kind: 'done' });
});

test.each([
  ['fn f() {} /* @compute fn no() */ @compute @workgroup_size(1) fn größe() { x }', 'done', 'größe'],
  ['fn f() { x }', 'unsupported', undefined],
])('with no entry point named, %j is %s', async (source, kind, log) => {
  const open = () => ({
    info: { languages: ['opencl'], libraries: [], flags: [] },
    run: ({ modules }) => ({ kind: 'done', log: modules[0].source.trim() }),
  });
  const translator = [process.execPath, '-p', 'process.argv[1]', '{entryPoint}'];
  const echo = await withTranslator({ open }).open({ translator });
  const job = { kind: 'compile', modules: [{ language: 'wgsl', source }], pipelines: [] };
  expect(await echo.run(job)).toMatchObject({ kind, ...(log && { log }) });
});

import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { prefixOf } from '../runners/setup/packages.ts';
import { MAIN, ROOT, statusesOf, workspace } from './testing/command.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
const spaceWith = (env) =>
  workspace({ 'gpuconform.config.json': { backends: { faulty: { runner: 'webgpu', module, env } } } });
const CASES = ['validation/{precedence,literal}', 'layout/[0-5]'];

test('jobs that share threads and workers give the results of one job', async () => {
  const space = spaceWith({ FAULT: 'kill', FAULT_WHEN: 'laps' });
  const run = ['run', ...CASES, 'regressions/long-loop', '--backend', 'faulty,dawn', '--no-reduce'];
  await space.gpuconform(...run, '--jobs', '1', '--out', 'one');
  await space.gpuconform(...run, '--jobs', '5', '--out', 'five');
  const [one, five] = ['one', 'five'].map(space.results);
  expect(one.results.filter(({ status }) => status === 'crash')).toHaveLength(1);
  for (const key of ['cases', 'results', 'findings']) expect(five[key]).toEqual(one[key]);
});

test('a device with room for one worker runs everything, whatever the jobs', async () => {
  const space = spaceWith({ FAULT_WHEN: '^$', FAULT_ROOM_FOR_ONE: '1' });
  const { exitCode } = await space.gpuconform('run', 'layout/{1,2}?', '--backend', 'faulty', '--jobs', '4');
  expect(exitCode).toBe(0);
  expect(space.results().results.map(({ status }) => status)).toEqual(Array(20).fill('pass'));
  expect(space.read('turned-away')).not.toBe('');
});

test('an entry of the config that is left out of a run gets a warning with the reason', async () => {
  const absent = { runner: 'command', command: ['./absent'] };
  const space = workspace({ 'gpuconform.config.json': { backends: { mine: absent, opencl: absent } } });
  const { exitCode, stderr } = await space.gpuconform('run', 'layout/0', '--jobs', '1');
  expect(exitCode).toBe(0);
  expect(stderr.match(/(?<=^warning: the config's )\w+(?= is not available: .*ENOENT)/gm)).toEqual([
    'opencl',
    'mine',
  ]);
});

test('a default backend that is there, and cannot run a kernel, gets a warning with the reason', async () => {
  vi.stubEnv('OCL_ICD_VENDORS', join(prefixOf('pocl'), 'etc/OpenCL/vendors'));
  vi.stubEnv('POCL_EXTRA_BUILD_FLAGS', '-Dkernel=!');
  onTestFinished(() => vi.unstubAllEnvs());
  const { stderr } = await workspace().gpuconform('run', 'layout/0', '--jobs', '1');
  expect(stderr.match(/^warning: \w+(?= is not available: .* only copies a buffer)/gm)).toEqual([
    'warning: opencl',
  ]);
});

test('a driver has room on its stacks whatever their limit', async () => {
  const space = workspace({
    'deep.wgsl': `@group(0) @binding(0) var<storage, read_write> io: array<u32, 256>;
      @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) i: u32) {
        var a: array<u32, 2040>;
        a[io[i] % 2040] = i;
        workgroupBarrier();
        io[i] = a[io[i] / 2 % 2040];
      }`,
  });
  const check = [process.execPath, MAIN, 'check', 'deep.wgsl', '--backend', 'opencl', '--no-reduce'];
  await execa('sh', ['-c', 'ulimit -s 1024 && "$@"', 'sh', ...check], {
    cwd: space.folder,
    reject: false,
  });
  expect(statusesOf(space.results())).toEqual({ 'deep@opencl': 'pass' });
});

import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually, isRunning } from '../../runners/testing/processes.ts';
import { statusesOf, workspace } from '../testing/command.ts';

/** A wrapper around a program that outlasts any test, and that it does not stop. */
const hanging = (onTerm) => [
  'sh',
  '-c',
  `trap '${onTerm}' TERM; sleep 900 & echo $! > next; mv next pid; wait`,
];

/** TMPDIR is relative, and the case file is in another folder. */
function checkWith(twin, ...args) {
  const space = workspace({
    'in/k.wgsl': `@group(0) @binding(0) var<storage, read_write> outp: u32;
      @compute @workgroup_size(1) fn main() { outp = 0; }`,
    'in/c.json': { version: 1, kernel: 'k.wgsl', workgroups: [1], buffers: { outp: { bytes: 4 } }, twin },
  });
  mkdirSync(join(space.folder, 'tmp'));
  vi.stubEnv('TMPDIR', 'tmp');
  const running = space.gpuconform('check', 'in/c.json', '--backend', 'cpu', '--allow-commands', ...args);
  vi.unstubAllEnvs();
  const started = async () => {
    const pid = await eventually(() => Number(space.read('in/pid')));
    onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
    return pid;
  };
  const leavesNoFile = () => eventually(() => expect(readdirSync(join(space.folder, 'tmp'))).toEqual([]));
  return { space, running, started, leavesNoFile };
}

test('a twin finds its files from its own folder', async () => {
  const { space, running, leavesNoFile } = checkWith(['test', '-f', '{outp}']);
  await running;
  expect(statusesOf(space.results())).toEqual({ 'c@cpu': 'pass', 'c@twin': 'pass' });
  await leavesNoFile();
});

test('a twin is judged when it ends, though its child lives on', async () => {
  const { space, running, started } = checkWith(['sh', '-c', 'sleep 900 & echo $! > next; mv next pid']);
  await started();
  await running;
  expect(statusesOf(space.results())).toEqual({ 'c@cpu': 'pass', 'c@twin': 'pass' });
});

test('a twin that hangs is asked to end, and is a timeout though its child lives on', async () => {
  const { space, running, started } = checkWith(hanging('echo asked > term; wait'), '--timeout', '2s');
  await started();
  expect((await running).exitCode).toBe(1);
  expect(statusesOf(space.results())).toEqual({ 'c@cpu': 'pass', 'c@twin': 'timeout' });
  expect(space.read('in/term')).toBe('asked\n');
});

test("a check that is interrupted leaves none of a twin's files", async () => {
  const { running, started, leavesNoFile } = checkWith(hanging('exit'));
  await started();
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(125);
  await leavesNoFile();
});

test.each(['SIGINT', 'SIGTERM'])('after %s to gpuconform alone, a twin is asked to end', async (signal) => {
  const { space, running, started } = checkWith(hanging('echo ending; echo asked > term; exit'));
  await started();
  running.kill(signal);
  expect((await running).exitCode).toBe(125);
  expect(space.read('in/term')).toBe('asked\n');
});

test('a twin that will not end is killed, though the check is interrupted as it starts and again', async () => {
  const { running, started, leavesNoFile } = checkWith([
    'sh',
    '-c',
    `trap '' TERM; kill $PPID; echo $$ > next; mv next pid; sleep 2; kill $PPID; exec sleep 900`,
  ]);
  const pid = await started();
  expect((await running).exitCode).toBe(125);
  expect(isRunning(pid)).toBe(false);
  await leavesNoFile();
});

import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually, isRunning } from '../../runners/testing/processes.ts';
import { workspace } from '../testing/command.ts';
import { runTwin } from './twin-command.ts';

const HOUR = 3_600_000;
const subject = { buffers: [{ name: 'outp', bytes: new Uint8Array(3) }] };
const run = (command, cwd) =>
  runTwin({ command, cwd }, subject, { timeoutMs: HOUR, signal: new AbortController().signal });

test('a twin that ended in time is no timeout, though this thread was busy and its child lives on', async () => {
  const space = workspace();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const script =
    'sleep 900 & echo $$ $! > next; mv next pids; until test -f go; do sleep 0.01; done; printf abc > "$0"';
  const outcome = run(['sh', '-c', script, '{outp}'], space.folder);
  const [twin, child] = (await eventually(() => space.read('pids'))).split(' ').map(Number);
  onTestFinished(() => void process.kill(child));

  space.write('go', '');
  while (isRunning(twin));
  vi.advanceTimersByTime(HOUR);
  vi.useRealTimers();
  expect(await outcome).toEqual({ kind: 'done', allocations: [Buffer.from('abc')] });
});

test('a program that does not exist is a crash that names it', async () => {
  const log = expect.stringContaining('no-such-twin ENOENT');
  expect(await run(['./no-such-twin'], workspace().folder)).toEqual({ kind: 'crash', log });
});

test('without a temporary folder, a twin is an error that says what to do', async () => {
  const { folder } = workspace();
  vi.stubEnv('TMPDIR', join(folder, 'missing'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await run(['true'], folder)).toEqual({
    kind: 'error',
    log: expect.stringMatching(/Set TMPDIR.*room\.$/),
  });
});

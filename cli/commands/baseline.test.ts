import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAIN, ROOT, statusesOf, workspace } from '../testing/command.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
const config = (FAULT_FROM, FAULT_TO) => ({
  backends: {
    gpu: {
      runner: 'webgpu',
      module,
      env: { FAULT: 'rewrite', FAULT_WHEN: FAULT_FROM, FAULT_FROM, FAULT_TO },
    },
  },
});
const CASES = 'regressions/{long-loop,empty-if-arms,int-div-edge}';

test('a baseline keeps a known fault quiet, and turns red when the fault changes or goes', async () => {
  const space = workspace({ 'gpuconform.config.json': config('\\* 33u', '* 32u') });
  const gate = (...args) =>
    space.gpuconform(
      'run',
      CASES,
      '--backend',
      'gpu',
      '--jobs',
      '1',
      '--baseline',
      'known.json',
      '--no-reduce',
      ...args,
    );
  expect((await gate()).stderr).toMatch(/known.json: there is no such baseline. --update-baseline makes one/);
  expect((await gate('--update-baseline')).exitCode).toBe(0);
  const baseline = JSON.parse(space.read('known.json'));
  expect(baseline.known.map(({ cases }) => Object.keys(cases))).toEqual([['regressions/long-loop']]);
  expect(await gate()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 failure, all in the baseline'),
    stderr: expect.stringMatching(/^3\/3 cases, 1 failure$/m),
  });
  expect(await gate('--seed', '2')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('made with --seed 1'),
  });

  space.write('gpuconform.config.json', config('\\* 33u', '* 31u'));
  expect(await gate()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/changed +gpu +regressions\/long-loop/),
  });
  space.write('gpuconform.config.json', config('nothing', ''));
  expect(await gate()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/fixed +gpu +regressions\/long-loop/),
  });

  baseline.known[0].cases['regressions/long-loop'] = 'skip';
  space.write('known.json', baseline);
  expect((await gate()).exitCode).toBe(0);
  expect(Object.keys(statusesOf(space.results()))).toEqual([
    'regressions/empty-if-arms@gpu',
    'regressions/int-div-edge@gpu',
  ]);
});

test('a hunt prints a finding that replays, and is quiet about it given a baseline', async () => {
  const space = workspace({ 'gpuconform.config.json': config('countOneBits', 'countLeadingZeros') });
  const shared = ['builtins/countOneBits/u32/storage', '--backend', 'gpu', '--jobs', '1'];
  const { exitCode, stdout } = await space.gpuconform('hunt', ...shared, '--budget', '1ms', '--seed', '5');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/New finding on gpu, mismatch: u32 countOneBits\n[\s\S]*= countOneBits\(/);
  const [{ file }] = space.results().findings;
  const replay = await space.gpuconform(
    'check',
    join('gpuconform-out', file),
    '--backend',
    'gpu,cpu',
    '--no-reduce',
    '--out',
    'replay',
  );
  expect([replay.exitCode, statusesOf(space.results('replay'))]).toEqual([
    1,
    { 'case@gpu': 'mismatch', 'case@cpu': 'pass' },
  ]);

  await space.gpuconform('run', ...shared, '--baseline', 'known.json', '--update-baseline');
  await space.gpuconform('hunt', ...shared, '--budget', '1s', '--seed', '5', '--baseline', 'known.json');
  const { findings, results } = space.results();
  expect([findings, results.filter(({ status, known }) => status !== 'pass' && !known)]).toEqual([[], []]);
});

test.each(['dawn', 'wgpu-native'])(
  'a fault planted beside the known ones of %s turns the gate red',
  async (backend) => {
    const proxy = [process.execPath, join(ROOT, 'cli/testing/faulty-proxy.mjs'), '* 33u', '* 32u'];
    const command = [...proxy, process.execPath, MAIN, 'worker', backend];
    const space = workspace({ 'planted.json': { backends: { [backend]: { runner: 'command', command } } } });
    const cases = 'regressions/{long-loop,loop-var-not-rezeroed,compound-assign-order}';
    const gate = (...args) =>
      space.gpuconform(
        'run',
        cases,
        '--backend',
        backend,
        '--jobs',
        '1',
        '--no-reduce',
        '--baseline',
        join(ROOT, 'ci/baselines/software.json'),
        ...args,
      );
    expect((await gate()).exitCode).toBe(0);
    expect((await gate('--config', 'planted.json')).exitCode).toBe(1);
    expect(space.results().gate.surprises).toMatchObject([
      { kind: 'new', backend, case: 'regressions/long-loop' },
    ]);
  },
);

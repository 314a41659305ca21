import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingCommand } from '../../reports/summary.ts';
import { ROOT, statusesOf, workspace } from '../testing/command.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
const [BEFORE, VICTIM, AFTER] = ['empty-if-arms', 'long-loop', 'vector-lane-in-array'].map(
  (name) => `regressions/${name}`,
);

/** Runs three cases on a Dawn that has the fault in the second. */
async function runWithFault(env, ...args) {
  const backends = { faulty: { runner: 'webgpu', module, env: { FAULT_WHEN: 'laps', ...env } } };
  const space = workspace({ 'gpuconform.config.json': { backends } });
  const outcome = await space.gpuconform(
    'run',
    BEFORE,
    VICTIM,
    AFTER,
    '--backend',
    'faulty',
    '--jobs',
    '1',
    '--no-reduce',
    ...args,
  );
  const run = space.results();
  expect(run.results.filter((result) => result.case !== VICTIM).map(({ status }) => status)).toEqual([
    'pass',
    'pass',
  ]);
  return { ...outcome, space, victim: run.results.find((result) => result.case === VICTIM) };
}

describe('a fault of the backend costs one case and exits 1:', () => {
  test('a wrong value, shown with its input and a command that replays it', async () => {
    const { exitCode, stdout, victim, space } = await runWithFault({
      FAULT: 'rewrite',
      FAULT_FROM: '= laps;',
      FAULT_TO: '= laps + 1;',
    });
    expect([exitCode, victim.status, victim.wrong]).toEqual([1, 'mismatch', 1]);
    expect(stdout).toMatch(/outp\[0\]: u32\n +input +inp.*70000.*\n +allowed +70000.*\n +actual +70001/);
    expect(space.read('gpuconform-out/index.html')).toContain('70001');
    const replay = /replay: npx gpuconform (.*)/.exec(stdout)[1].split(' ');
    expect((await space.gpuconform(...replay, '--no-reduce')).exitCode).toBe(1);
    expect(space.results().results).toEqual([victim]);
  });

  test('an unwritten output', async () => {
    const { exitCode, victim } = await runWithFault({
      FAULT: 'rewrite',
      FAULT_FROM: 'outp\\[1\\] =',
      FAULT_TO: '_ =',
    });
    expect([exitCode, victim.status]).toEqual([1, 'mismatch']);
    expect(victim.differences).toMatchObject([
      { name: 'outp[1]', remark: expect.stringContaining('never written') },
    ]);
  });

  test('a killed worker', async () => {
    const { exitCode, victim } = await runWithFault({ FAULT: 'kill' });
    expect([exitCode, victim.status]).toEqual([1, 'crash']);
    expect(victim.message).toContain('SIGKILL');
    expect(victim.notes).toEqual([expect.stringContaining('may have run out of memory')]);
  });

  test('a worker that is killed only once', async () => {
    const { exitCode, victim } = await runWithFault({ FAULT: 'kill-once' });
    expect([exitCode, victim.status]).toEqual([1, 'flaky']);
  });

  test('a worker that stops answering', async () => {
    const { exitCode, victim, space } = await runWithFault({ FAULT: 'stall' }, '--timeout', '4s');
    expect([exitCode, victim.status]).toEqual([1, 'timeout']);
    const run = space.results();
    const report = space.read(join('gpuconform-out', run.findings[0].file, '../report.md'));
    for (const text of [report, findingCommand(run, run.findings[0])])
      expect(text).toContain('case.json --backend faulty --timeout 4000ms');
  });
});

test('--report-only exits 0 on a failure', async () => {
  const { exitCode, victim } = await runWithFault({ FAULT: 'kill' }, '--report-only');
  expect([exitCode, victim.status]).toEqual([0, 'crash']);
});

test("a replay keeps the timeout, and a finding tells an entry of the config that has a built-in's name", async () => {
  const env = { FAULT: 'rewrite', FAULT_WHEN: 'laps', FAULT_FROM: '\\* 33u', FAULT_TO: '* 32u' };
  const space = workspace({
    'gpuconform.config.json': { backends: { dawn: { runner: 'webgpu', module, env } } },
  });
  const options = ['--backend', 'dawn', '--jobs', '1', '--no-reduce', '--timeout', '1m'];
  const { stdout } = await space.gpuconform('run', VICTIM, ...options);
  expect(stdout).toMatch(/replay: .* --timeout 60000ms$/m);
  const [{ file }] = space.results().findings;
  expect(space.read(join('gpuconform-out', file, '../report.md'))).toContain("the reporter's config");
});

test('the regression cases have their known statuses on the pinned devices', async () => {
  const space = workspace();
  await space.gpuconform('run', 'regressions', '--backend', 'cpu,dawn,wgpu-native,opencl', '--no-reduce');
  const run = space.results();
  const software = run.backends.filter((backend) => backend.software).map(({ id }) => id);
  const failed = Object.entries(
    statusesOf({ results: run.results.filter(({ backend }) => software.includes(backend)) }),
  )
    .filter(([, status]) => status !== 'pass')
    .map(([key, status]) => `${key.replace('regressions/', '')} ${status}`);
  const known = [
    'align-attr-nested-struct@wgpu-native mismatch',
    'compound-assign-order@wgpu-native mismatch',
    'const-bitcast@wgpu-native rejected',
    'const-bitfield-builtins@wgpu-native rejected',
    'const-sign-of-zero@wgpu-native mismatch',
    'function-ends-in-loop@wgpu-native rejected',
    'hand-written-versions@opencl mismatch',
    'loop-var-not-rezeroed@dawn mismatch',
    'loop-var-not-rezeroed@wgpu-native mismatch',
    'nested-subgroup-min-max@opencl unsupported',
    'nested-subgroup-min-max@wgpu-native unsupported',
    'pointer-to-element-argument@wgpu-native crash',
    'uniform-load-of-atomic@wgpu-native rejected',
    'uniform-pair-array@wgpu-native unsupported',
  ];
  expect(run.results).toHaveLength(4 * 33);
  expect(failed.sort()).toEqual(known.filter((line) => software.includes(/@(\S+)/.exec(line)[1])));
});

test('a named backend that is missing exits 125 with the remedy', async () => {
  const backends = { gone: { runner: 'dawn', device: 'no such device' } };
  const { exitCode, stderr } = await workspace({ 'gpuconform.config.json': { backends } }).gpuconform(
    'run',
    BEFORE,
    '--backend',
    'cpu,gone',
  );
  expect(exitCode).toBe(125);
  expect(stderr).toMatch(/gone is not available: no device has "no such device".*Set "device"/s);
});

test.each([
  [['--backend', 'vulkan'], /vulkan/],
  [['--timeout', '30'], /with its unit/],
  [['--jobs', '0'], /whole number from 1/],
  [['--profile', 'huge'], /smoke, gate, full/],
  [['no-such-suite'], /matches no case/],
  [['--out', 'file/inside'], /file\/inside: cannot write to it: not a directory/],
])('run %j exits 2 and says why', async (args, cause) => {
  const { exitCode, stderr } = await workspace({ file: '' }).gpuconform('run', BEFORE, ...args);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(cause);
});

test('an item of a list that matches nothing gets a warning, and the others run', async () => {
  const space = workspace();
  const { exitCode, stderr } = await space.gpuconform('run', 'layout/{0, 1}', '--backend', 'cpu');
  expect([exitCode, statusesOf(space.results())]).toEqual([0, { 'layout/0@cpu': 'pass' }]);
  expect(stderr).toContain('warning: "layout/ 1", of "layout/{0, 1}", matches no case of the gate profile');
});

test('exclusions that leave no case get a warning', async () => {
  const patterns = ['layout/0', '!layout'];
  const listed = await workspace().gpuconform('list', ...patterns);
  const run = await workspace().gpuconform('run', ...patterns, '--backend', 'cpu');
  expect([listed.exitCode, listed.stdout, run.exitCode]).toEqual([0, '', 125]);
  for (const { stderr } of [listed, run])
    expect(stderr).toContain('warning: the exclusions of layout/0 !layout leave no case');
});

test('a range of numbers in square brackets gets a warning', async () => {
  const { stdout, stderr } = await workspace().gpuconform('list', 'programs/[0-20]', 'layout/[1-2]');
  expect(stdout.split('\n')).toHaveLength(5);
  expect(stderr).toBe('warning: [0-20] is one character; a range of numbers is {0..20}');
});

import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isRunning, until } from '../runners/testing/processes.ts';
import { recordRun } from './campaign.ts';
import { ROOT, statusesOf, workspace } from './testing/command.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
const CASES = ['empty-if-arms', 'long-loop', 'vector-lane-in-array'].map((name) => `regressions/${name}`);
const OPTIONS = ['--backend', 'faulty', '--jobs', '1', '--no-reduce'];
const WRONG = { FAULT: 'rewrite', FAULT_WHEN: 'laps', FAULT_FROM: '= laps;', FAULT_TO: '= laps + 1;' };
const STALL = { FAULT: 'stall', FAULT_WHEN: 'laps' };
const SOUND = { FAULT_WHEN: '^$' };

const config = (env) => ({ backends: { faulty: { runner: 'webgpu', module, env } } });
const spaceWith = (env, files = {}) => workspace({ 'gpuconform.config.json': config(env), ...files });

const STALLS_ONCE = `import { existsSync } from 'node:fs';
  Object.assign(process.env, existsSync('stalled') ? ${JSON.stringify(WRONG)} : ${JSON.stringify(STALL)});
  export const { create } = await import(${JSON.stringify(module)});`;
const stallingConfig = (env) => ({ backends: { faulty: { runner: 'webgpu', module: './once.mjs', env } } });

/** Starts a command that hangs on the second case, and signals it there. Later commands get that case wrong. */
async function stopMidway(signal, ...args) {
  const space = workspace({ 'gpuconform.config.json': stallingConfig(), 'once.mjs': STALLS_ONCE });
  const running = space.gpuconform(...args, ...OPTIONS, '--timeout', '5m');
  await until(() => existsSync(join(space.folder, 'stalled')) && space.read('stalled'));
  running.kill(signal);
  const outcome = await running;
  await until(() => !isRunning(Number(space.read('stalled'))));
  return { space, ...outcome };
}

describe('a run that is stopped', () => {
  test('by Ctrl-C reports what it has as partial, and leaves the baseline alone', async () => {
    const gate = ['--baseline', 'known.json', '--update-baseline', '--report-only'];
    const { space, exitCode } = await stopMidway('SIGINT', 'run', ...CASES, ...gate);
    expect([exitCode, space.results().partial]).toEqual([125, true]);
    expect(statusesOf(space.results())).toEqual({ [`${CASES[0]}@faulty`]: 'pass' });
    expect(space.read('gpuconform-out/index.html')).toMatch(/partial|interrupted/i);
    expect(existsSync(join(space.folder, 'known.json'))).toBe(false);
  });

  test('during reduction keeps every verdict', async () => {
    const space = spaceWith(WRONG);
    const running = space.gpuconform('run', CASES[1], '--backend', 'faulty');
    running.stderr.on('data', (text) => String(text).includes('Reducing') && running.kill('SIGINT'));
    expect((await running).exitCode).toBe(125);
    expect(space.results()).toMatchObject({ partial: true, results: [{ status: 'mismatch' }] });
  });

  test.each(['run', 'hunt'])('before %s has opened a backend still writes its reports', async (command) => {
    const space = workspace({
      'gpuconform.config.json': { backends: { slow: { runner: 'webgpu', module: './slow.mjs' } } },
      'slow.mjs': `(await import('node:fs')).writeFileSync('opening', ''); await new Promise(() => {});`,
    });
    const running = space.gpuconform(command, CASES[1], '--backend', 'slow');
    await until(() => existsSync(join(space.folder, 'opening')));
    running.kill('SIGINT');
    expect((await running).all).toMatch(/Exit 125: .*interrupted/);
    expect(space.results()).toMatchObject({ partial: true, backends: [] });
    expect((await space.gpuconform('report', 'gpuconform-out')).stderr).not.toContain('itself failed');
  });

  test("by a fault of gpuconform's own keeps its results", async () => {
    const stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => stderr.mockRestore());
    const outcome = { cases: [], findings: [], results: [{ case: 'a', backend: 'cpu', status: 'mismatch' }] };
    const options = { out: workspace().folder, backend: ['cpu'], jobs: 1, timeout: 60_000 };
    const run = await recordRun({ replay: [] }, options, () => ({
      finished: Promise.reject(new TypeError('a slip')),
      outcome: () => outcome,
    }));
    expect(run).toMatchObject({ partial: true, ...outcome });
    expect(stderr).toHaveBeenCalledWith(expect.stringMatching(/itself failed\nTypeError: a slip/));
  });

  test('in a hunt is partial too', async () => {
    const { space, exitCode } = await stopMidway('SIGTERM', 'hunt', CASES[1], '--report-only');
    expect([exitCode, space.results().partial]).toEqual([125, true]);
  });

  test('by SIGKILL resumes to the results of an unbroken run, and only as the same run', async () => {
    const { space } = await stopMidway('SIGKILL', 'run', ...CASES);
    const journal = 'gpuconform-out/journal.jsonl';
    space.write(journal, `${space.read(journal)}{"task":1,"cas`);
    space.write('switched.json', stallingConfig({ LP_DEBUG: 'no_opt' }));
    const switched = await space.gpuconform(
      'run',
      ...CASES,
      ...OPTIONS,
      '--resume',
      '--config',
      'switched.json',
    );
    expect([switched.exitCode, switched.stderr]).toEqual([
      2,
      expect.stringContaining('differ in their config'),
    ]);
    const other = await space.gpuconform('run', ...CASES, ...OPTIONS, '--resume', '--seed', '2');
    expect([other.exitCode, other.stderr]).toEqual([2, expect.stringContaining('differ in their seed')]);

    expect((await space.gpuconform('run', ...CASES, ...OPTIONS, '--resume')).exitCode).toBe(1);
    await space.gpuconform('run', ...CASES, ...OPTIONS, '--out', 'unbroken');
    const [resumed, unbroken] = [space.results(), space.results('unbroken')];
    for (const key of ['cases', 'results', 'findings']) expect(resumed[key]).toEqual(unbroken[key]);
    const kernelsOf = ({ effort }) =>
      effort.find(({ activity, suite }) => activity === 'kernel' && suite === 'regressions').count;
    expect([kernelsOf(resumed), kernelsOf(unbroken)]).toEqual([2, 3]);
  });
});

test('a backend that dies on every case is given up, and the others go on', async () => {
  // It spares the kernel by which a backend is proved, and no other.
  const space = spaceWith({ FAULT: 'kill', FAULT_WHEN: '^(?![^]*dst\\[i\\])' });
  const backends = ['--backend', 'faulty,cpu'];
  const { exitCode, stdout } = await space.gpuconform('run', 'layout/1?', ...backends, ...OPTIONS.slice(2));
  expect(exitCode).toBe(125);
  expect(stdout).toMatch(/Exit 125: faulty was given up: every kernel.* crash: .*SIGKILL/);
  const { results, effort } = space.results();
  expect(results.filter(({ backend, status }) => backend === 'cpu' && status === 'pass')).toHaveLength(10);
  const starts = effort.filter(({ activity, backend }) => activity === 'start' && backend === 'faulty');
  expect(starts.reduce((sum, { count }) => sum + count, 0)).toBe(6);
});

test('a backend that dies on every uniform buffer, sum or large workgroup is not given up', async () => {
  // It spares the kernel by which a backend is proved.
  const FAULT_WHEN = '^(?![^]*dst\\[i\\])[^]*(var<uniform>| \\+ |workgroup_size\\(64)';
  const space = spaceWith({ FAULT: 'kill', FAULT_WHEN });
  const cases = ['operators/add/{i32,u32,f32,vec2i,vec2u}/uniform', 'layout/16'];
  const options = ['--backend', 'faulty', '--jobs', '1', '--no-reduce'];
  expect((await space.gpuconform('run', ...cases, ...options)).exitCode).toBe(1);
  const statuses = space.results().results.map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(5).fill('crash'), 'pass']);
});

describe('the --out folder', () => {
  test('loses our stale findings, and nothing that the user put there or changed', async () => {
    const space = spaceWith(WRONG, { 'gpuconform-out/findings/mine/notes.txt': 'mine' });
    await space.gpuconform('run', CASES[1], ...OPTIONS);
    const [{ id, file }] = space.results().findings;
    const folder = `gpuconform-out/findings/${id}`;
    space.write('gpuconform.config.json', config(SOUND));
    expect((await space.gpuconform('check', `gpuconform-out/${file}`, ...OPTIONS)).exitCode).toBe(0);
    space.write(`${folder}/case.json`, `${space.read(`${folder}/case.json`)}\n`);
    await space.gpuconform('run', CASES[1], '--backend', 'cpu');
    expect(readdirSync(join(space.folder, folder))).toEqual(['case.json']);
    expect(space.read('gpuconform-out/findings/mine/notes.txt')).toBe('mine');
  });

  test.each([
    ['site/index.html', '<h1>How we use gpuconform</h1>'],
    ['site/results.json', '{"generator":"mine"}'],
  ])("is refused if a report would replace the user's %s", async (path, text) => {
    const space = workspace({ [path]: text });
    const { exitCode, stderr } = await space.gpuconform('run', CASES[0], '--out', 'site');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(path)]);
    expect(space.read(path)).toBe(text);
  });

  test("keeps an earlier run's reports after bad input, but not after a run that could not test", async () => {
    const space = workspace({
      'gpuconform.config.json': { backends: { gone: { runner: 'command', command: ['./absent'] } } },
    });
    const outcomes = [];
    for (const backend of ['cpu', 'mistyped', 'gone']) {
      const { exitCode } = await space.gpuconform('run', 'layout/0', '--backend', backend, '--jobs', '1');
      outcomes.push([exitCode, existsSync(join(space.folder, 'gpuconform-out/junit.xml'))]);
    }
    expect(outcomes).toEqual([
      [0, true],
      [2, true],
      [125, false],
    ]);
  });

  test('on a full disk gives a clear error, and damages no baseline', async () => {
    const space = spaceWith(WRONG, { 'gpuconform-out/notes.txt': '' });
    symlinkSync('/dev/full', join(space.folder, 'gpuconform-out/.findings'));
    const gate = ['--baseline', 'known.json', '--update-baseline'];
    const { exitCode, stderr } = await space.gpuconform('run', CASES[1], ...OPTIONS, ...gate);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('no space left on device')]);
    expect(existsSync(join(space.folder, 'known.json'))).toBe(false);
  });
});

test('a run begins with the suite that starts first, and lists its results in the usual order', async () => {
  const space = workspace({});
  await space.gpuconform('run', 'programs/0', 'layout/0', '--backend', 'cpu', '--jobs', '1');
  const [, ...done] = space
    .read('gpuconform-out/journal.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(done.pop()).toEqual({ finished: true, reduced: true });
  expect(done.map(({ cases }) => cases[0].id)).toEqual(['layout/0', 'programs/0']);
  expect(space.results().results.map((result) => result.case)).toEqual(['programs/0', 'layout/0']);
});

test('a run resumes with another baseline, but not with other skips or a rebuilt command runner', async () => {
  const script = `process.argv.splice(2, 1, 'worker', 'cpu'); await import(${JSON.stringify(join(ROOT, 'dist/cli/main.js'))});`;
  const mine = { runner: 'command', command: [process.execPath, 'mine.mjs', 'log'] };
  const space = workspace({ 'gpuconform.config.json': { backends: { mine } }, 'mine.mjs': script, log: '' });
  const run = ['run', 'layout/{0,1}', '--backend', 'mine', '--jobs', '1', '--baseline', 'known.json'];
  const resumed = async () => (await space.gpuconform(...run, '--resume')).stderr;
  await space.gpuconform(...run, '--update-baseline', '--no-reduce');
  const baseline = JSON.parse(space.read('known.json'));
  space.write('known.json', { ...baseline, known: [{ backend: 'mine', cases: { 'layout/0': 'skip' } }] });
  expect(await resumed()).toContain('differ in their baseline');
  space.write('known.json', baseline);
  space.write('mine.mjs', `${script}\n`);
  expect(await resumed()).toContain('differ in their runner programs');
  space.write('mine.mjs', script);
  space.write('log', 'a line');
  expect(await resumed()).toMatch(/Resuming with [12] batches/);
});

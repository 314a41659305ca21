import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeEach, expect, onTestFailed, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { eventually, until } from '../../runners/testing/processes.ts';
import { withBroker } from '../queue/broker.ts';
import { Counter } from '../queue/counter.ts';
import { withLab } from '../queue/lab.ts';
import { queueOf } from '../queue/orders.ts';
import { isServed } from '../queue/presence.ts';
import { MAIN, ROOT, statusesOf, workspace } from '../testing/command.ts';
import { freePort, printed, type Server, startValkey } from '../testing/valkey.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
const WRONG = { FAULT: 'rewrite', FAULT_WHEN: 'laps', FAULT_FROM: '= laps;', FAULT_TO: '= laps + 1;' };
const PASSWORD = 'sesame';
const CASES = ['layout/[0-3]', 'regressions/long-loop'];

const spaceWith = (env) =>
  workspace({ 'gpuconform.config.json': { backends: { lab: { runner: 'webgpu', module, env } } } });

const spaceOn = (provider) =>
  workspace({
    'build.mjs': provider,
    'gpuconform.config.json': { backends: { lab: { runner: 'webgpu', module: './build.mjs' } } },
  });

let port: number;
let server: Server;
const urlWith = (password, user = '') => `redis://${user}:${password}@127.0.0.1:${port}`;

/** Its user `deaf` can read no events. */
async function startServer() {
  server = await startValkey(
    `--port ${port} --requirepass ${PASSWORD} --user deaf on >${PASSWORD} ~* +@all -xread`,
  );
}

beforeEach(async () => {
  port = await freePort();
  await startServer();
});

async function startAgent(space, backends) {
  const agent = space.gpuconform(
    'agent',
    '--queue',
    urlWith(PASSWORD),
    '--backend',
    backends,
    '--jobs',
    '1',
    '--timeout',
    '5m',
  );
  onTestFinished(() => agent.kill('SIGKILL'));
  await printed(agent.stderr, 'Ready');
  return { agent };
}

test('two agents, one killed midway, give the results and findings of a local run', async () => {
  const [doomed, sound, home] = [
    spaceWith({ FAULT: 'stall', FAULT_WHEN: 'laps' }),
    spaceWith(WRONG),
    workspace(),
  ];
  const first = await startAgent(doomed, 'lab,cpu');
  const options = ['--backend', 'lab,cpu', '--reduce-budget', '3'];
  const queued = [...options, '--queue', urlWith(PASSWORD), '--timeout', '2m'];
  const running = home.gpuconform('run', ...CASES, ...queued);
  await until(() => existsSync(join(doomed.folder, 'stalled')));
  const second = await startAgent(sound, 'lab,cpu');
  first.agent.kill('SIGKILL');
  await sound.gpuconform('run', ...CASES, ...options, '--jobs', '1');

  expect((await running).exitCode).toBe(1);
  const [remote, local] = [home.results(), sound.results()];
  expect(remote.results).toHaveLength(10);
  for (const key of ['backends', 'cases', 'results', 'findings']) expect(remote[key]).toEqual(local[key]);
  const file = `gpuconform-out/${remote.findings[0].file}`;
  expect(home.read(file)).toBe(sound.read(file));
  expect(home.read('gpuconform-out/results.json')).not.toContain(PASSWORD);

  const hunt = ['hunt', 'regressions/long-loop', ...queued, '--budget', '1ms', '--jobs', '1'];
  expect([(await home.gpuconform(...hunt)).exitCode, home.results().findings.length]).toEqual([1, 1]);
  const known = [{ backend: 'lab', cases: { 'regressions/long-loop': 'skip' } }];
  home.write(
    'skip.json',
    JSON.stringify({ version: 1, generator: remote.generator, seed: 1, known, passed: {} }),
  );
  await home.gpuconform(...hunt, '--baseline', 'skip.json');
  expect(home.results().results).toMatchObject([{ backend: 'cpu', status: 'pass' }]);

  const batchOf = (id) => ({
    kind: 'batch',
    planned: { suite: 'layout', seed: 1, ids: [id], wanted: [id] },
    skip: [],
  });
  await withBroker(urlWith(PASSWORD), async (broker) => {
    const counter = new Counter(broker, queueOf(remote.backends[0]));
    onTestFinished(() => counter.close());
    const send = (order) => counter.ask(order, z.any());
    await expect(send({ ...batchOf('layout/0'), config: 'other.json' })).rejects.toThrow(
      'order is malformed',
    );
    await expect(send(batchOf('layout/none'))).rejects.toThrow('there is no case');
    expect((await send(batchOf('layout/0'))).results).toEqual([remote.results[0]]);
  });

  second.agent.kill('SIGTERM');
  expect((await second.agent).exitCode).toBe(0);
});

test('the orders of an agent whose backend is given up go to another', async () => {
  const provider = `import { existsSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    while (existsSync('held')) await setTimeout(50);
    Object.assign(process.env, { FAULT: 'kill', FAULT_WHEN: existsSync('broken') ? '' : 'in no kernel' });
    export const { create } = await import(${JSON.stringify(module)});`;
  const [sick, sound, home] = [spaceOn(provider), spaceOn(provider), workspace()];
  const [{ agent }] = await Promise.all([startAgent(sick, 'lab'), startAgent(sound, 'lab')]);
  writeFileSync(join(sick.folder, 'broken'), '');
  writeFileSync(join(sound.folder, 'held'), '');
  const queued = ['--backend', 'lab', '--no-reduce', '--queue', urlWith(PASSWORD)];
  const running = home.gpuconform('run', 'layout/[0-7]', ...queued);
  expect(await agent).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('however plain') });
  rmSync(join(sound.folder, 'held'));
  await running;
  const { partial, results } = home.results();
  expect([partial, results.length]).toEqual([undefined, 8]);
  // Its first crashes are verdicts, which the other agent does not repeat.
  expect(results.filter(({ status }) => status !== 'pass' && status !== 'flaky')).toEqual([]);
});

test('a library that is rebuilt under an agent does not pass as the old build, and other backends go on', async () => {
  const build = (env) => `Object.assign(process.env, ${JSON.stringify(env)});
    export const { create } = await import(${JSON.stringify(module)});`;
  const lab = spaceOn(build({ FAULT_WHEN: 'in no kernel' }));
  await startAgent(lab, 'lab,cpu');
  const home = workspace();
  const queued = ['--backend', 'lab,cpu', '--queue', urlWith(PASSWORD)];
  const run = () => home.gpuconform('run', 'regressions/long-loop', 'layout/0', ...queued);
  expect((await run()).exitCode).toBe(0);
  writeFileSync(join(lab.folder, 'build.mjs'), build(WRONG));
  expect((await run()).stdout).toMatch(
    /Exit 125: lab was given up: .* until it is restarted: build.mjs has changed/,
  );
  expect(statusesOf(home.results())).toEqual({
    'layout/0@cpu': 'pass',
    'layout/0@lab': 'error',
    'regressions/long-loop@cpu': 'pass',
    'regressions/long-loop@lab': 'error',
  });
});

test('replies are collected though their events are never heard', async () => {
  await startAgent(workspace(), 'cpu');
  const home = workspace();
  const queued = ['--backend', 'cpu', '--queue', urlWith(PASSWORD, 'deaf')];
  expect((await home.gpuconform('run', 'layout/0', ...queued)).exitCode).toBe(0);
  expect(statusesOf(home.results())).toEqual({ 'layout/0@cpu': 'pass' });
});

test('many orders at once give no warning', async () => {
  await startAgent(workspace(), 'cpu');
  const home = workspace();
  const run = await home.gpuconform(
    'run',
    'layout/1?',
    'layout/2?',
    '--backend',
    'cpu',
    '--queue',
    urlWith(PASSWORD),
  );
  expect([run.exitCode, home.results().results.length]).toEqual([0, 20]);
  expect(run.stderr).not.toContain('Warning');
});

/** A run whose one order is in the hands of an agent that will not finish it. */
async function stalledRun(timeout) {
  const [doomed, home] = [spaceWith({ FAULT: 'stall', FAULT_WHEN: 'laps' }), workspace()];
  const { agent } = await startAgent(doomed, 'lab');
  const queued = ['--backend', 'lab', '--queue', urlWith(PASSWORD), '--timeout', timeout];
  const running = home.gpuconform('run', 'regressions/long-loop', ...queued);
  onTestFinished(() => running.kill('SIGKILL'));
  // After a timeout, this tells a run that still waited from one that had reported and did not exit.
  onTestFailed(async () => console.error((await running).all, (await agent).all));
  await until(() => existsSync(join(doomed.folder, 'stalled')));
  return { agent, home, running };
}

test('an order that a restarted server has forgotten is sent again', async () => {
  const { agent, home, running } = await stalledRun('2m');
  await server.stop();
  agent.kill('SIGKILL');
  await startServer();
  await startAgent(spaceWith({ FAULT: 'stall', FAULT_WHEN: 'in no kernel' }), 'lab');
  expect((await running).exitCode).toBe(0);
  expect(statusesOf(home.results())).toEqual({ 'regressions/long-loop@lab': 'pass' });
});

test("a run does not resume once an agent's command runner has been rebuilt", async () => {
  const script = `process.argv.push('worker', 'cpu'); await import(${JSON.stringify(MAIN)});`;
  const lab = { runner: 'command', command: ['node', 'mine.mjs'] };
  const space = workspace({ 'gpuconform.config.json': { backends: { lab } }, 'mine.mjs': script });
  await startAgent(space, 'lab');
  const home = workspace();
  const run = ['run', 'layout/0', '--backend', 'lab', '--queue', urlWith(PASSWORD), '--resume'];
  await home.gpuconform(...run, '--no-reduce');
  space.write('mine.mjs', `${script}\n`);
  expect((await home.gpuconform(...run)).stderr).toContain('differ in their runner programs');
  space.write('mine.mjs', script);
  expect((await home.gpuconform(...run)).stderr).toContain('Resuming with 1 batches');
});

const changePassword = () =>
  withBroker(urlWith(PASSWORD), async ({ options: { connection } }) => {
    await connection.config('SET', 'requirepass', 'other');
    await connection.client('KILL', 'TYPE', 'normal');
  });

test.each([
  ['a server that stays away', () => server.stop(), /^error: the queue's server is out of reach/m],
  ['a change of its password', changePassword, /^error: the queue's server/m],
  ['an agent that is frozen but connected', (agent) => agent.kill('SIGSTOP'), /^error: no agent .* lab/m],
])('%s ends the run with 125 and a partial report', async (_, mishap, reason) => {
  const { agent, home, running } = await stalledRun('10s');
  await mishap(agent);
  expect(await running).toMatchObject({ exitCode: 125, stderr: expect.stringMatching(reason) });
  expect(home.results().partial).toBe(true);
});

test.each(['SIGKILL', 'SIGSTOP'])(
  'after %s of its server, Ctrl-C ends an agent that has work in hand',
  async (signal) => {
    const { agent } = await stalledRun('2m');
    server.kill(signal);
    agent.kill('SIGINT');
    expect(await agent).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('left to other agents'),
    });
  },
);

test('an agent that is finishing outlasts a broken connection, but not a second signal', async () => {
  const { agent } = await stalledRun('2m');
  agent.kill('SIGINT');
  await printed(agent.stderr, 'Finishing');
  await withBroker(urlWith(PASSWORD), ({ options }) => options.connection.client('KILL', 'TYPE', 'normal'));
  await setTimeout(2000);
  agent.kill('SIGTERM');
  expect((await agent).signal).toBe('SIGTERM');
});

test('a hunt that loses its last agent keeps its findings', async () => {
  const { agent } = await startAgent(spaceWith(WRONG), 'lab');
  const home = workspace();
  const queued = ['--backend', 'lab', '--queue', urlWith(PASSWORD), '--timeout', '10s'];
  const options = ['--jobs', '1', '--reduce-budget', '3', '--report-only'];
  const hunting = home.gpuconform('hunt', 'regressions/long-loop', ...queued, ...options);
  onTestFinished(() => hunting.kill('SIGKILL'));
  await printed(hunting.stdout, 'New finding');
  agent.kill('SIGKILL');
  expect((await hunting).exitCode).toBe(125);
  expect(home.results()).toMatchObject({ partial: true, findings: [{ backend: 'lab' }] });
  expect(home.read(`gpuconform-out/${home.results().findings[0].file}`)).toContain('case.wgsl');
});

const overdueBatch = (backend) => ({
  planned: { suite: 'layout', seed: 1, ids: ['layout/0'], wanted: ['layout/0'] },
  backends: [backend],
  avoid: new Map(),
  deadline: 0,
});
const withLabOf = (backend, timeout, use) =>
  withLab({ backend: [backend], queue: urlWith(PASSWORD), jobs: 1, timeout }, use);

test("a hunt's batch that waits behind other work after its budget is taken back", async () => {
  await stalledRun('2m');
  const [evaluation, queue] = await withLabOf('lab', 120_000, async ({ pool, backends }) => [
    await pool.call('hunt', overdueBatch('lab')),
    queueOf(backends[0]),
  ]);
  expect(evaluation.results).toEqual([]);
  await withBroker(urlWith(PASSWORD), async ({ bullmq, options }) => {
    const orders = new bullmq.Queue(queue, options);
    expect(await orders.getJobCounts('waiting', 'active')).toMatchObject({ waiting: 0, active: 1 });
    await orders.close();
  });
});

test("the end of a hunt's budget does not hide that its last agent has died with work in hand", async () => {
  const { agent } = await stalledRun('2m');
  const hunting = withLabOf('lab', 5000, async ({ pool, backends }) => {
    agent.kill('SIGKILL');
    await withBroker(urlWith(PASSWORD), (broker) =>
      eventually(async () => expect(await isServed(broker, queueOf(backends[0]))).toBe(false)),
    );
    return pool.call('hunt', overdueBatch('lab'));
  });
  await expect(hunting).rejects.toThrow('no agent');
});

test('a full server is named as the cause, and an agent serves again once there is room', async () => {
  const { agent } = await startAgent(workspace(), 'cpu');
  const limitMemory = (bytes) =>
    withBroker(urlWith(PASSWORD), ({ options }) => options.connection.config('SET', 'maxmemory', bytes));
  const run = () =>
    workspace().gpuconform('run', 'layout/0', '--backend', 'cpu', '--queue', urlWith(PASSWORD));
  await Promise.all([printed(agent.stderr, 'queue: OOM'), limitMemory(1)]);
  expect(await run()).toMatchObject({
    exitCode: 125,
    stderr: expect.stringMatching(/^error: the queue's server failed: OOM/m),
  });
  await limitMemory(0);
  expect((await run()).exitCode).toBe(0);
  agent.kill('SIGTERM');
  const lines = (await agent).stderr.split('\n');
  expect(lines.filter((line) => line.endsWith("> 'maxmemory'."))).toHaveLength(1);
});

test.each([
  ['-@blocking', 'bzpopmin'],
  ['-rpoplpush', 'rpoplpush'],
])('an agent whose ACL has %s exits 125 and names the command', async (rule, command) => {
  await withBroker(urlWith(PASSWORD), ({ options }) => options.connection.acl('SETUSER', 'deaf', rule));
  const agent = workspace().gpuconform('agent', '--queue', urlWith(PASSWORD, 'deaf'), '--backend', 'cpu');
  onTestFinished(() => agent.kill('SIGKILL'));
  const stderr = expect.stringMatching(`error: the queue's server denies .*'${command}'`);
  expect(await agent).toMatchObject({ exitCode: 125, stderr });
});

test('merge --reduce has an agent reduce, on a machine that lacks the backend', async () => {
  const [sound, home] = [spaceWith(WRONG), workspace()];
  const run = ['run', 'layout/0', 'regressions/long-loop', '--backend', 'lab', '--jobs', '1'];
  const budget = ['--reduce-budget', '3'];
  const shard = (index) =>
    sound.gpuconform(...run, '--no-reduce', '--shard', `${index}/2`, '--out', join(home.folder, `${index}`));
  await Promise.all([startAgent(sound, 'lab'), sound.gpuconform(...run, ...budget), shard(1), shard(2)]);

  const queued = ['--queue', urlWith(PASSWORD), '--timeout', '2m'];
  expect((await home.gpuconform('merge', '1', '2', '--reduce', ...budget, ...queued)).exitCode).toBe(1);
  const [merged, whole] = [home.results(), sound.results()];
  expect(whole.findings[0].attempts).toBeGreaterThan(0);
  for (const key of ['cases', 'results', 'findings']) expect(merged[key]).toEqual(whole[key]);
  expect(home.read('gpuconform-out/results.json')).not.toContain(PASSWORD);
});

test('a queue that cannot be used, or that no agent serves, exits 125 with the reason', async () => {
  const run = (password) =>
    workspace().gpuconform(
      'run',
      'layout/0',
      '--backend',
      'metal',
      '--queue',
      urlWith(password),
      '--timeout',
      '1s',
    );
  const [refused, deserted] = await Promise.all([run('mistaken'), run(PASSWORD)]);
  expect([refused.exitCode, refused.stderr]).toEqual([125, expect.stringContaining('WRONGPASS')]);
  expect(refused.stderr).not.toContain('mistaken');
  expect([deserted.exitCode, deserted.stderr]).toEqual([125, expect.stringMatching(/no agent .* metal/)]);
});

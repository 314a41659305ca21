import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { takeEffort, timed } from '../harness/engine/effort.ts';
import { knownJob } from './known-kernels.ts';
import { JOBS_PER_WORKER, openBackend } from './session.ts';
import { realBackend } from './testing/backends.ts';
import { copyJob, folderWith, ROOT, unrulySpec } from './testing/fixtures.ts';
import { eventually, isRunning } from './testing/processes.ts';

const PATIENT = 120_000;

test('a worker is retired after its share of jobs, and no job is lost', async () => {
  const backend = await openBackend(unrulySpec());
  takeEffort();
  for (let i = 0; i < JOBS_PER_WORKER; i++) expect((await backend.run(copyJob(), PATIENT)).kind).toBe('done');
  await backend.close();
  expect(takeEffort().find(({ activity }) => activity === 'start').count).toBe(1);
});

describe('a runner that misbehaves costs one job', () => {
  test.each([
    ['garbage', 'error', /broke the protocol: a line is not JSON: "Segmentation fault\?"/],
    ['schema', 'error', /broke the protocol: answer.kind/],
    ['wrong-id', 'error', /answered job \d+ in place of job \d+/],
    ['few', 'error', /returned 1 of 2 allocations/],
    ['short', 'error', /allocation 1 came back with 3 of 16 bytes/],
    ['not-base64', 'error', /allocations\[1\]: not padded base64/],
    ['cut-off', 'crash', /exited with code 0/],
    ['exit', 'crash', /exited with code 3\nlast words/],
  ])('%s is %s', async (behaviour, kind, log) => {
    const backend = await realBackend(unrulySpec());
    expect(await backend.run(copyJob(behaviour), PATIENT)).toEqual({ kind, log: expect.stringMatching(log) });
    expect((await backend.run(copyJob(), PATIENT)).kind).toBe('done');
  });

  test('a stall is a timeout, and the jobs queued behind it still run', async () => {
    const backend = await realBackend(unrulySpec());
    const outcomes = await Promise.all([backend.run(copyJob('stall'), 200), backend.run(copyJob(), PATIENT)]);
    expect(outcomes.map(({ kind }) => kind)).toEqual(['timeout', 'done']);
  });
});

test("a thread's own work for other jobs is not counted against a kernel", async () => {
  const backend = await realBackend(unrulySpec());
  const clock = vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const heard = vi.fn();
  const outcome = backend.run(copyJob('stall'), 1000).then(heard);
  await setImmediate();
  timed('reference', () => vi.spyOn(performance, 'now').mockReturnValueOnce(performance.now() + 700));
  await clock.advanceTimersByTimeAsync(1699);
  expect([clock.getTimerCount(), heard.mock.calls]).toEqual([1, []]);
  await clock.advanceTimersByTimeAsync(1);
  await outcome;
  expect(heard.mock.calls[0][0].kind).toBe('timeout');
});

test('a log keeps its two ends, and belongs to one job', async () => {
  const backend = await realBackend(unrulySpec());
  const { log } = await backend.run(copyJob('chatty'), PATIENT);
  expect(log).toMatch(/^firstx+\n\[\d{6} characters left out\]\nx+last$/);
  expect(log.length).toBeLessThan(20_000);
  expect((await backend.run(copyJob(), PATIENT)).log).toBeUndefined();
});

test.each([1, 2])('a driver that floods descriptor %i waits for its reader', async (descriptor) => {
  const directory = folderWith({
    'provider.mjs': `import { writeSync } from 'node:fs';
      writeSync(${descriptor}, 'x'.repeat(1e7) + 'last words');
      process.kill(process.pid, 'SIGKILL');`,
  });
  const opened = openBackend({ id: 'x', runner: 'webgpu', module: 'provider.mjs', directory });
  await expect(opened).rejects.toThrow(/xlast words/);
});

test('what a backend does not advertise is unsupported', async () => {
  const backend = await realBackend(unrulySpec());
  for (const job of [knownJob('cuda', '', [1, 2, 3, 4]), { kind: 'probe', name: 'constructor' }]) {
    expect((await backend.run(job, PATIENT)).kind).toBe('unsupported');
  }
});

test.each([
  [{ MODE: 'idle' }, /reported success, but the copy is not there/],
  [{ GREETING: '{"version":2}' }, /speaks version 1 of the protocol/],
  [
    { GREETING: '{"type":"unavailable","reason":"no cable","remedy":"Plug it in."}' },
    /^no cable\nPlug it in.$/,
  ],
])('a backend is unavailable with %j', async (env, message) => {
  await expect(openBackend(unrulySpec(env))).rejects.toMatchObject({
    name: 'BackendUnavailable',
    message: expect.stringMatching(message),
  });
});

test('a program that is not there is unavailable', async () => {
  await expect(openBackend({ id: 'x', runner: 'command', command: ['./absent'] })).rejects.toThrow(/ENOENT/);
});

test("a user's program keeps the certificates that a bare driver's worker goes without", async () => {
  vi.stubEnv('NODE_EXTRA_CA_CERTS', join(folderWith({ 'lab.pem': '' }), 'lab.pem'));
  onTestFinished(() => vi.unstubAllEnvs());
  const command = ['sh', '-c', 'echo "trusts $NODE_EXTRA_CA_CERTS" >&2'];
  await expect(openBackend({ id: 'x', runner: 'command', command })).rejects.toThrow(/trusts .*lab\.pem/);
});

test('a restart onto another device is an error', async () => {
  const backend = await openBackend(unrulySpec({ MODE: 'fickle' }));
  await backend.close();
  expect(await backend.run(copyJob(), PATIENT)).toEqual({
    kind: 'error',
    log: expect.stringMatching(/in place of/),
  });
});

test("the start of a new worker's compiler does not count against a short timeout", async () => {
  const backend = await openBackend(unrulySpec({ MODE: 'cold' }));
  onTestFinished(() => backend.close());
  await backend.close();
  expect((await backend.run(copyJob(), 2500)).kind).toBe('done');
});

test('nor does it when a job is run again after a mishap', async () => {
  const env = { MODE: 'cold', PID_FILE: join(folderWith(), 'cleaned') };
  const backend = await openBackend(unrulySpec(env));
  onTestFinished(() => backend.close());
  expect((await backend.run(copyJob('cleaned'), 2500)).kind).toBe('done');
});

test('a job gets its own outcome though the warm-up before it failed', async () => {
  const backend = await openBackend(unrulySpec({ MODE: 'wedged', PID_FILE: join(folderWith({}), 'pids') }));
  onTestFinished(() => backend.close());
  await backend.run(copyJob('dropped'), PATIENT);
  expect((await backend.run(copyJob(), 9000)).kind).toBe('crash');
});

test('a worker that is killed is a crash, and one that is closed is not', async () => {
  const file = join(folderWith(), 'pids');
  const backend = await openBackend(unrulySpec({ PID_FILE: file }));
  const killed = backend.run(copyJob('stall'), PATIENT);
  const [program, worker] = await eventually(() => JSON.parse(readFileSync(file, 'utf8')));
  process.kill(worker, 'SIGKILL');
  expect(await killed).toEqual({ kind: 'crash', log: 'the worker was ended by SIGKILL\nstalling' });
  await eventually(() => expect(isRunning(program)).toBe(false));

  const closed = backend.run(copyJob('stall'), PATIENT);
  await eventually(() => expect(JSON.parse(readFileSync(file, 'utf8'))[1]).not.toBe(worker));
  await backend.close();
  expect(await closed).toEqual({ kind: 'error', log: 'the backend was closed' });
});

test('a blocked worker, its child and its files go when its parent is killed', async () => {
  const temporary = folderWith();
  const directory = folderWith({
    'provider.mjs': `import { spawn } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      writeFileSync('pids', JSON.stringify([process.pid, spawn('sleep', ['600']).pid]));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  });
  const spec = { id: 'x', runner: 'webgpu', module: 'provider.mjs', directory };
  const script = `const { openBackend } = await import('${pathToFileURL(join(ROOT, 'dist/runners/session.js'))}');
    await openBackend(${JSON.stringify(spec)});`;
  const parent = execa(process.execPath, ['--input-type=module', '-e', script], {
    env: { TMPDIR: temporary },
    reject: false,
  });
  const pids = await eventually(() => JSON.parse(readFileSync(join(directory, 'pids'), 'utf8')));
  expect(pids.map(isRunning)).toEqual([true, true]);
  expect(readdirSync(temporary)).toHaveLength(1);

  parent.kill('SIGKILL');
  await eventually(() => expect(pids.map(isRunning)).toEqual([false, false]));
  expect(readdirSync(temporary)).toEqual([]);
});

/** The temporary folder of a parent that has run `ending`. */
async function leftBy(ending) {
  const temporary = folderWith();
  const script = `const { openBackend } = await import('${pathToFileURL(join(ROOT, 'dist/runners/session.js'))}');
    const spec = { id: 'cpu', runner: 'cpu' };
    ${ending}`;
  await execa(process.execPath, ['--input-type=module', '-e', script], { env: { TMPDIR: temporary } });
  return temporary;
}

test.each([
  ['as soon as the worker is killed', 'void (await openBackend(spec)).close(); process.exit(0);'],
  [
    'just before the worker is started',
    'await openBackend({ ...spec, get directory() { process.exit(0); } });',
  ],
])('no file is left by a parent that ends %s', async (_, ending) => {
  expect(readdirSync(await leftBy(ending))).toEqual([]);
});

test('a worker removes its folder if its parent ends as soon as it is started', async () => {
  const temporary = await leftBy('void openBackend(spec); process.exit(0);');
  await eventually(() => expect(readdirSync(temporary)).toEqual([]));
});

test('without a temporary folder, a backend is unavailable and says why', async () => {
  const missing = join(folderWith(), 'missing');
  vi.stubEnv('TMPDIR', missing);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(openBackend({ id: 'cpu', runner: 'cpu' })).rejects.toMatchObject({
    name: 'BackendUnavailable',
    reason: expect.stringContaining(missing),
    remedy: expect.stringContaining('TMPDIR'),
  });
});

test.each(['sturdy', 'frail'])('a %s worker that loses its temporary folder costs no job', async (MODE) => {
  const PID_FILE = join(folderWith(), 'cleaned');
  const backend = await realBackend(unrulySpec({ PID_FILE, MODE }));
  expect([(await backend.run(copyJob('cleaned'), PATIENT)).kind, existsSync(PID_FILE)]).toEqual([
    'done',
    true,
  ]);
});

describe('a relay that ends has not crashed', () => {
  const GREETING = '{"relay":true}';

  test('so its job is run again', async () => {
    const PID_FILE = join(folderWith(), 'dropped');
    const backend = await realBackend(unrulySpec({ PID_FILE, GREETING }));
    const { kind } = await backend.run(copyJob('dropped'), PATIENT);
    expect([kind, existsSync(PID_FILE)]).toEqual(['done', true]);
  });

  test('and is an error the second time', async () => {
    const backend = await realBackend(unrulySpec({ GREETING }));
    expect(await backend.run(copyJob('exit'), PATIENT)).toEqual({
      kind: 'error',
      log: expect.stringMatching(/^the connection to the runner was lost: .* exited with code 3/),
    });
  });

  test('and `gpuconform worker` says that it is one', async () => {
    const input = '{"type":"open","version":1}\n';
    const { stdout } = await execa(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'worker', 'cpu'], {
      input,
    });
    expect(JSON.parse(stdout)).toMatchObject({ type: 'ready', relay: true });
  });
});

test('a command that echoes the request is told of the terminal', async () => {
  await expect(openBackend({ id: 'tty', runner: 'command', command: ['cat'] })).rejects.toThrow(
    /give ssh -T/,
  );
});

test('a worker whose directory is gone says so', async () => {
  const directory = folderWith();
  const backend = await openBackend({ ...unrulySpec(), directory });
  await backend.close();
  rmSync(directory, { recursive: true });
  expect((await backend.run(copyJob(), PATIENT)).log).toContain(`${directory} no longer exists`);
});

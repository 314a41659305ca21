import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../../runners/testing/processes.ts';
import { within } from '../../runners/worker/within.ts';
import { statusesOf, workspace } from '../testing/command.ts';
import { freePort, printed, startValkey, valkeyProgram } from '../testing/valkey.ts';
import { withBroker } from './broker.ts';
import { Counter } from './counter.ts';
import { withLab } from './lab.ts';

/** A server that speaks only TLS, with a certificate of its own for `address`. */
async function secureServer(address, clients = 'no') {
  const { folder } = workspace();
  const request = `req -x509 -newkey ed25519 -noenc -keyout key -out cert -subj /CN=lab -addext subjectAltName=IP:${address}`;
  await execa(valkeyProgram('openssl'), request.split(' '), { cwd: folder });
  const port = await freePort();
  const files = '--tls-key-file key --tls-cert-file cert --tls-ca-cert-file cert';
  await startValkey(`--port 0 --tls-port ${port} ${files} --tls-auth-clients ${clients}`, folder);
  return { url: `rediss://127.0.0.1:${port}`, certificate: join(folder, 'cert') };
}

function trust(certificate) {
  vi.stubEnv('NODE_EXTRA_CA_CERTS', certificate);
  onTestFinished(() => vi.unstubAllEnvs());
}

const runAt = (url, space = workspace()) =>
  space.gpuconform('run', 'layout/0', '--backend', 'cpu', '--queue', url);

test("a run and its agent meet over TLS, by a lab's own authority", async () => {
  const { url, certificate } = await secureServer('127.0.0.1');
  trust(certificate);
  const agent = workspace().gpuconform('agent', '--queue', url, '--backend', 'cpu', '--jobs', '1');
  onTestFinished(() => agent.kill('SIGKILL'));
  await printed(agent.stderr, 'Ready');
  const home = workspace();
  expect((await runAt(url, home)).exitCode).toBe(0);
  expect(statusesOf(home.results())).toEqual({ 'layout/0@cpu': 'pass' });
});

test('a server that is not trusted is refused', async () => {
  const { url } = await secureServer('127.0.0.1');
  expect(await runAt(url)).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('self-signed') });
});

test.each([
  ["another host's certificate", '127.0.0.2', 'no', /does not match certificate/],
  ["a wish for the client's certificate", '127.0.0.1', 'yes', /tls-auth-clients no/],
])('a server with %s is refused', async (_, address, clients, reason) => {
  const { url, certificate } = await secureServer(address, clients);
  trust(certificate);
  expect(await runAt(url)).toMatchObject({ exitCode: 125, stderr: expect.stringMatching(reason) });
});

test('a plain URL for a TLS port is told so', async () => {
  const { url } = await secureServer('127.0.0.1');
  const stderr = expect.stringContaining('use rediss://');
  expect(await runAt(url.replace('rediss', 'redis'))).toMatchObject({ exitCode: 125, stderr });
});

/** Like a server that is frozen, it takes connections, and neither answers nor ends them. */
async function silentServer() {
  const server = createServer({ allowHalfOpen: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { url: `redis://127.0.0.1:${server.address().port}`, server };
}

test.each([
  ['in time', 15_000, 'did not answer within 15 s'],
  ['on Ctrl-C', 3000, 'Connection is closed'],
])('the wait for a server that never answers ends %s', async (when, milliseconds, reason) => {
  const { url, server } = await silentServer();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const interruption = new AbortController();
  const options = { backend: ['cpu'], queue: url, jobs: 1, timeout: 1000, signal: interruption.signal };
  const waiting = withLab(options, async () => {});
  const [socket] = await once(server, 'connection');
  await once(socket, 'data');
  if (when === 'on Ctrl-C') interruption.abort();
  vi.advanceTimersByTime(milliseconds);
  await expect(waiting).rejects.toThrow(reason);
});

async function plainServer(clients = 100) {
  const port = await freePort();
  return {
    url: `redis://127.0.0.1:${port}`,
    server: await startValkey(`--port ${port} --maxclients ${clients}`),
  };
}

test("the copies of a broker's connection end with it, and stay ended", async () => {
  const { url } = await plainServer();
  const copy = await withBroker(url, async ({ options }) => {
    const made = options.connection.duplicate();
    onTestFinished(() => made.disconnect());
    await made.ping();
    return made;
  });
  await eventually(() => expect(copy.status).toBe('end'));
  await expect(copy.connect()).rejects.toThrow('closed');
});

/** Passes each connection on to a real server, except the one at the place `ignored`. */
async function proxiedServer(ignored = -1) {
  const { port } = new URL((await plainServer()).url);
  const { url, server } = await silentServer();
  const near = [];
  server.on('connection', (socket) => {
    near.push(socket.on('error', () => {}));
    if (socket === near[ignored]) return;
    const far = connect(port, '127.0.0.1').on('error', () => {});
    socket.pipe(far).pipe(socket);
  });
  return { url, server, near };
}

test('a connection that falls silent is made again, and what it had asked is answered', async () => {
  const { url, near } = await proxiedServer();
  const reply = await withBroker(url, ({ options }) => {
    near[0].unpipe();
    return within(30_000, options.connection.ping());
  });
  expect([reply, near.length]).toEqual(['PONG', 2]);
});

test('a copy that is never greeted is made again', async () => {
  const { url, server } = await proxiedServer(1);
  const reply = await withBroker(url, async ({ options }) => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const asked = options.connection
      .duplicate()
      .on('error', () => {})
      .ping();
    const [socket] = await once(server, 'connection');
    await once(socket, 'data');
    vi.advanceTimersByTime(20_000);
    return within(30_000, asked);
  });
  expect(reply).toBe('PONG');
});

test('what a broken connection had asked fails when the broker ends', async () => {
  const { url, server } = await plainServer();
  const { asked } = await withBroker(url, async ({ options: { connection } }) => {
    server.kill('SIGSTOP');
    const asked = connection.ping().catch(({ message }) => message);
    connection.stream.destroy();
    await once(connection, 'connect');
    return { asked };
  });
  expect(await within(10_000, asked)).toBe('Connection is closed.');
});

test('a counter closes though its server froze before it had connected', async () => {
  const { url, server } = await plainServer();
  const closing = withBroker(url, async (broker) => {
    server.kill('SIGSTOP');
    await new Counter(broker, 'work').close();
    return 'closed';
  });
  expect(await within(30_000, closing)).toBe('closed');
});

test('an agent whose server has too few connections left exits 125 and says so', async () => {
  const { url } = await plainServer(2);
  const agent = workspace().gpuconform('agent', '--queue', url, '--backend', 'cpu', '--jobs', '1');
  onTestFinished(() => agent.kill('SIGKILL'));
  const stderr = expect.stringMatching(/^error: the queue's server did not take/m);
  expect(await agent).toMatchObject({ exitCode: 125, stderr });
});

/** A real server for the tests of `--queue`, on loopback. */
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { installedPrefix } from '../../runners/setup/packages.ts';
import { eventually } from '../../runners/testing/processes.ts';

export async function printed(stream: Readable, text: string): Promise<void> {
  let seen = '';
  stream.on('data', (chunk) => {
    seen += chunk;
  });
  await eventually(() => expect(seen).toContain(text));
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A program of Valkey's installation, which also has `openssl`. */
export function valkeyProgram(name: string): string {
  const prefix = installedPrefix('valkey');
  if (!prefix) throw new Error('Valkey is missing. Run `gpuconform setup --with valkey`.');
  return join(prefix, 'bin', name);
}

export interface Server {
  kill(signal: NodeJS.Signals): void;
  stop(): Promise<void>;
}

/** It lasts for one test, and keeps nothing on disk. `settings` are its arguments, none of which has a space. */
export async function startValkey(settings: string, cwd?: string): Promise<Server> {
  const args = ['--bind', '127.0.0.1', '--save', '', ...settings.split(' ')];
  const server = execa(valkeyProgram('valkey-server'), args, { cwd, reject: false });
  const stop = async (): Promise<void> => {
    server.kill('SIGKILL');
    await server;
  };
  onTestFinished(stop);
  await printed(server.stdout, 'Ready to accept connections');
  return { kill: (signal) => void server.kill(signal), stop };
}

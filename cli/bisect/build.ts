/** The user's build command. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { writeFile } from '../disk.ts';

/**
 * The build leads a process group, so that an interruption also ends its compilers. It writes straight to the log:
 * a daemon that it starts, such as a compiler cache, would keep a pipe open.
 */
export async function builds(command: string, log: string, signal: AbortSignal): Promise<boolean> {
  const grouped = process.platform !== 'win32';
  writeFile(log, '');
  signal.throwIfAborted();
  const output = openSync(log, 'a');
  const build = spawn(command, { shell: true, detached: grouped, stdio: ['ignore', output, output] });
  closeSync(output);
  const stop = (): unknown => (grouped ? process.kill(-build.pid!, 'SIGKILL') : build.kill());
  signal.addEventListener('abort', stop);
  const [code] = await once(build, 'exit');
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return code === 0;
}

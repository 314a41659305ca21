import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Job } from '../../harness/engine/protocol.ts';
import { knownJob } from '../known-kernels.ts';
import type { BackendSpec } from '../runner.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A folder with these files, which lasts for one test. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'runners test '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

export function unrulySpec(env: Record<string, string> = {}): BackendSpec {
  const command = [process.execPath, join(ROOT, 'runners/testing/unruly-runner.mjs')];
  return { id: 'unruly', runner: 'command', command, env };
}

/** A job that copies a buffer or, for the unruly runner, names what it is to do. */
export function copyJob(entryPoint = 'entry'): Job {
  const job = knownJob('wgsl', 'dst[i] = src[i]', [1, 2, 3, 4]);
  return { ...job, dispatches: [{ ...job.dispatches[0]!, entryPoint }] };
}

/** Compiles C++ with the host's compiler, and loads the result into this process. */
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import koffi, { type LibraryHandle } from 'koffi';
import { BackendUnavailable, JobFailure } from '../runner.ts';

export const REMEDY =
  'The emulations need Linux, a TMPDIR that is neither full nor noexec, and g++ 12 or later. Install it, or name it, with no other word, in CXX.';

export const SOURCES = dirname(createRequire(import.meta.url).resolve('#root/runners/host/scheduler.cpp'));

function compiler(): string {
  return process.env.CXX || 'g++';
}

export function compilerVersion(): string {
  if (process.platform !== 'linux') throw new BackendUnavailable('this is not Linux', REMEDY);
  const { failed, stdout } = execaSync(compiler(), ['--version'], { reject: false });
  if (failed) throw new BackendUnavailable(`${compiler()} could not be run`, REMEDY);
  return stdout.split('\n')[0]!;
}

/** Throws `JobFailure` with the compiler's messages. */
function runCompiler(text: string, flags: readonly string[]): { stdout: string; stderr: string } {
  const { exitCode, stdout, stderr, shortMessage } = execaSync(compiler(), ['-x', 'c++', '-', ...flags], {
    input: text,
    env: { LC_ALL: 'C' },
    reject: false,
  });
  if (exitCode === undefined) throw new JobFailure('error', shortMessage ?? stderr);
  if (exitCode !== 0) throw new JobFailure('rejected', stderr);
  return { stdout, stderr };
}

export function preprocess(text: string, flags: readonly string[]): string {
  return runCompiler(text, [...flags, '-E', '-P']).stdout;
}

/** The symbols of a `global` library serve those loaded later. Throws `JobFailure` with the compiler's messages. */
export function compileAndLoad(
  text: string,
  flags: readonly string[],
  scope: 'local' | 'global',
): { library: LibraryHandle; log: string } {
  const scratch = mkdtempSync(join(tmpdir(), 'kernel-'));
  try {
    const path = join(scratch, 'kernel.so');
    const linking = ['-fno-omit-frame-pointer', '-shared', '-fPIC', '-pipe', '-o', path];
    const { stderr } = runCompiler(text, [...flags, ...linking]);
    try {
      return { library: koffi.load(path, { global: scope === 'global' }), log: stderr };
    } catch (error) {
      throw new JobFailure('rejected', (error as Error).message);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { realBackend } from '../testing/backends.ts';
import { copyJob, folderWith, unrulySpec } from '../testing/fixtures.ts';
import { lackOfRoom } from './room.ts';

const MIB = 2 ** 20;

function withFree(bavail, blocks = 1000) {
  const statfs = vi.spyOn(fs, 'statfsSync').mockReturnValue({ blocks, bavail, bsize: MIB });
  syncBuiltinESMExports();
  onTestFinished(() => {
    statfs.mockRestore();
    syncBuiltinESMExports();
  });
}

test.each([
  [3, 1000, 'error', /^only 3 MiB are free in .* set TMPDIR .*\n.*exited with code 3\nlast words$/],
  [4, 1000, 'crash', /^\S.* exited with code 3/],
  [0, 0, 'crash', /^\S.* exited with code 3/],
])('with %i MiB free of %i, a worker that dies gives %s', async (free, size, kind, log) => {
  withFree(free, size);
  const backend = await realBackend(unrulySpec());
  expect(await backend.run(copyJob('exit'), 120_000)).toEqual({ kind, log: expect.stringMatching(log) });
  expect((await backend.run(copyJob(), 120_000)).kind).toBe('done');
});

test("SIGBUS is laid on the disk that has no room for a job's buffers", () => {
  const folder = folderWith();
  vi.stubEnv('XDG_RUNTIME_DIR', folder);
  onTestFinished(() => vi.unstubAllEnvs());
  withFree(100);
  const outcome = { kind: 'crash', log: 'the worker was ended by SIGBUS' };
  const lackFor = (bytes) =>
    lackOfRoom(outcome, { kind: 'run', modules: [], allocations: [new Uint8Array(bytes)] }, {});
  expect(lackFor(MIB)).toBeUndefined();
  expect(lackFor(10 * MIB)).toMatch(`${folder}, which may be why it failed; set XDG_RUNTIME_DIR`);
});

test('a refusal is laid on a full disk, unless it is one of WGSL', () => {
  withFree(0);
  const lackFor = (language) => lackOfRoom({ kind: 'rejected', log: '' }, { modules: [{ language }] }, {});
  expect(['opencl', 'wgsl'].map(lackFor)).toEqual([expect.stringContaining('only 0 MiB'), undefined]);
});

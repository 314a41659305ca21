import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaNode } from 'execa';
import { expect, test } from 'vitest';
import { MAIN, ROOT, workspace } from './testing/command.ts';

test.runIf(existsSync('/dev/full')).each([
  ['2>/dev/full', 0, /^$/],
  ['>/dev/full', 2, /^error: cannot write to standard output: ENOSPC/m],
])('with %s, the run ends with its reports and exits %i', async (redirection, exitCode, message) => {
  const space = workspace();
  const run = [process.execPath, MAIN, 'run', 'layout/[0-2]', '--backend', 'cpu', '--jobs', '1', '--resume'];
  const ended = await execa('sh', ['-c', `"$@" ${redirection}`, 'sh', ...run], {
    cwd: space.folder,
    reject: false,
  });
  expect(ended).toMatchObject({ exitCode, stderr: expect.stringMatching(message) });
  expect(space.results().results).toHaveLength(3);
});

test('an installation that does not load exits 125', async () => {
  const files = ['cli/main.js', 'harness/results/exit-code.js', 'harness/results/status.js'];
  const { folder } = workspace({
    ...Object.fromEntries(files.map((name) => [name, readFileSync(join(ROOT, 'dist', name))])),
    'package.json': { type: 'module' },
  });
  const ended = await execaNode(join(folder, 'cli/main.js'), { reject: false, nodeOptions: [] });
  expect(ended).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('could not load') });
});

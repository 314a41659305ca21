import { expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from './testing/command.ts';

test("under Actions, a driver's log at the start gives no workflow command", async () => {
  vi.stubEnv('GITHUB_ACTIONS', 'true');
  onTestFinished(() => vi.unstubAllEnvs());
  const space = workspace({
    'dead.mjs': 'throw new Error("no device\\n::error::forged");',
    'gpuconform.config.json': { backends: { dead: { runner: 'webgpu', module: './dead.mjs' } } },
  });
  const { exitCode, stderr } = await space.gpuconform('run', 'layout/0', '--backend', 'dead', '--jobs', '1');
  expect([exitCode, stderr]).toEqual([
    125,
    expect.stringMatching(/^::stop-commands::(.+)\n[\s\S]*::error::forged[\s\S]*\n::\1::$/),
  ]);
});

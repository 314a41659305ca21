import { expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from './testing/command.ts';

test.each([
  [['run', 'layout/0', '--jobs', '1'], 'stderr'],
  [['doctor'], 'stdout'],
])("under Actions, a driver's log at the start of %j gives no workflow command", async (command, stream) => {
  vi.stubEnv('GITHUB_ACTIONS', 'true');
  onTestFinished(() => vi.unstubAllEnvs());
  const space = workspace({
    'dead.mjs': 'throw new Error("no device\\n::error::forged");',
    'gpuconform.config.json': { backends: { dead: { runner: 'webgpu', module: './dead.mjs' } } },
  });
  const ended = await space.gpuconform(...command, '--backend', 'dead');
  expect([ended.exitCode, ended[stream]]).toEqual([
    125,
    expect.stringMatching(/^::stop-commands::(.+)\n[\s\S]*::error::forged[\s\S]*\n::\1::$/),
  ]);
});

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { subjectsIn } from '../../cli/check/case-files.ts';
import { workspace } from '../../cli/testing/command.ts';
import { judgeCase } from '../../harness/engine/judge.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { realBackend } from '../../runners/testing/backends.ts';

async function statuses(name, dropped, backend) {
  const space = workspace();
  cpSync(import.meta.dirname, space.folder, { recursive: true });
  const text = readFileSync(join(import.meta.dirname, name), 'utf8');
  space.write(name, text.replace('"DROPPED": 0', `"DROPPED": ${dropped}`));
  const options = { allowCommands: true, out: space.folder, timeout: 120_000 };
  const found = {};
  for (const { first } of await subjectsIn(join(space.folder, name), options))
    found[first.id] = (await judgeCase(createTrial(first), await realBackend(backend), 120_000)).status;
  return found;
}

test.each(['dot', 'softmax'])('%s raises no alarm when right, and one with a term dropped', async (name) => {
  const both = (status) => ({ [`${name}/T=f32`]: status, [`${name}/T=f16`]: status });
  expect(await statuses(`${name}.json`, 0, 'dawn')).toEqual(both('pass'));
  expect(await statuses(`${name}.json`, 0, 'cuda-host')).toEqual(both('pass'));
  expect(await statuses(`${name}.json`, 1, 'cuda-host')).toEqual(
    both(expect.stringMatching(/^(drift|mismatch)$/)),
  );
});

import { expect, test } from 'vitest';
import { judgeCase } from '../harness/engine/judge.ts';
import { createTrial } from '../harness/engine/trial.ts';
import { realBackend } from '../runners/testing/backends.ts';
import { plainCases } from './watched.ts';

test.each(['dawn', 'wgpu-native', 'opencl'])('%s passes both plain cases', async (id) => {
  const backend = await realBackend(id);
  const verdicts = plainCases().map((subject) => judgeCase(createTrial(subject), backend, 120_000));
  expect((await Promise.all(verdicts)).map(({ status }) => status)).toEqual(['pass', 'pass']);
});

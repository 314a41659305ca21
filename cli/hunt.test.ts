import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Rotation } from '../harness/engine/rotation.ts';
import { hunt } from './hunt.ts';
import { ALL_SUITES } from './suites.ts';

test('the failures of several batches are rerun side by side, and explained one after another', async () => {
  const answers = {
    hunt: ({ planned }) => ({ results: [{ case: planned.ids[0], backend: 'gpu', status: 'mismatch' }] }),
    confirm: ({ failures }) => failures.map(({ result }) => result),
    triage: ({ failures }) => ({ findings: [], explanations: failures.map(() => 'known') }),
  };
  const open = { hunt: 0, confirm: 0, triage: 0 };
  const most = { ...open };
  const call = async (method, argument) => {
    most[method] = Math.max(most[method], ++open[method]);
    await setImmediate();
    await setImmediate();
    open[method]--;
    return answers[method](argument);
  };
  const rig = { pool: { call, size: 3, appetite: 3 }, backends: [{ id: 'gpu' }] };

  const { finished, outcome } = hunt(rig, new Rotation(ALL_SUITES, ['programs'], 1), { budget: 0 });
  await finished;
  expect(most).toEqual({ hunt: 3, confirm: 3, triage: 1 });
  expect(outcome().results.map(({ finding }) => finding)).toEqual(['known', 'known', 'known']);
});

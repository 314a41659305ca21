import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Rotation } from '../harness/engine/rotation.ts';
import { hunt } from './hunt.ts';
import { ALL_SUITES } from './suites.ts';

const ANSWERS = {
  hunt: ({ planned, backends }) => ({
    results: backends.map((backend) => ({ case: planned.ids[0], backend, status: 'mismatch' })),
  }),
  confirm: ({ failures }) => failures.map(({ result }) => result),
  triage: ({ failures }) => ({ findings: [], explanations: failures.map(() => 'known') }),
};

/** A hunt of three batches, each of which fails on both backends. */
function huntWith(call) {
  const rig = { pool: { call, size: 3, appetite: 3 }, backends: [{ id: 'a' }, { id: 'b' }] };
  return hunt(rig, new Rotation(ALL_SUITES, ['programs'], 1), { budget: 0 });
}

test("failures are rerun side by side, and each backend's are explained one lot after another", async () => {
  const open = { hunt: 0, confirm: 0, triage: 0 };
  const most = { ...open };
  const { finished, outcome } = huntWith(async (method, argument) => {
    most[method] = Math.max(most[method], ++open[method]);
    await setImmediate();
    await setImmediate();
    open[method]--;
    return ANSWERS[method](argument);
  });
  await finished;
  expect(most).toEqual({ hunt: 3, confirm: 6, triage: 2 });
  expect(outcome().results.map(({ finding }) => finding)).toEqual(Array(6).fill('known'));
});

test('a hunt that is stopped in a reduction keeps what its reruns have shown', async () => {
  const answers = {
    ...ANSWERS,
    confirm: ({ failures }) => failures.map(({ result }) => ({ ...result, status: 'flaky' })),
    triage: () => Promise.reject(new Error('stopped')),
  };
  const { finished, outcome } = huntWith(async (method, argument) => answers[method](argument));
  await expect(finished).rejects.toThrow('stopped');
  expect(outcome().results.map(({ status }) => status)).toEqual(Array(6).fill('flaky'));
});

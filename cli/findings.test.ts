import { expect, test } from 'vitest';
import { conclude } from '../harness/results/exit-code.ts';
import { explain, rerun } from './findings.ts';

const numbers = (length) => Array.from({ length }, (_, i) => i);

/** Reruns `count` failures, each of which turns out to be flaky. */
async function rerunOf(count) {
  const lots = [];
  const call = async (_method, { failures }) => {
    lots.push(failures.map(({ result }) => result.case));
    return failures.map(({ result }) => ({ ...result, status: 'flaky' }));
  };
  const failures = numbers(count).map((id) => ({ case: id, status: 'crash' }));
  return { results: await rerun({ pool: { call } }, failures, 1, {}), lots };
}

test.each([
  [0, []],
  [1, [1]],
  [20, [20]],
  [43, [22, 21]],
  [500, [100, 100, 100, 100, 100]],
])('%i failures are rerun in lots of %j', async (count, sizes) => {
  expect((await rerunOf(count)).lots.map(({ length }) => length)).toEqual(sizes);
});

test('a streak of failures is shared by all lots', async () => {
  const { lots } = await rerunOf(500);
  expect(lots.map((lot) => lot.filter((id) => id >= 100 && id < 140).length)).toEqual([8, 8, 8, 8, 8]);
});

test('every failure gets the result of its own rerun, in its order', async () => {
  for (const count of numbers(200))
    expect((await rerunOf(count)).results).toEqual(
      numbers(count).map((id) => ({ case: id, status: 'flaky' })),
    );
});

test('a backend that is given up during reduction keeps its failures, and the run cannot pass', async () => {
  const inquiry = { findings: [], explanations: ['x'], attempts: 0, abandoned: 'the device is gone' };
  const rig = { pool: { call: async () => inquiry }, backends: [{ id: 'lab' }] };
  const { results } = await explain(rig, [{ case: 'layout/0', backend: 'lab', status: 'mismatch' }], 1, {});
  expect(results).toMatchObject([{ status: 'mismatch', finding: 'x' }]);
  expect(conclude({ results }, { reportOnly: true })).toEqual({
    code: 125,
    reason: 'lab was given up: the device is gone',
  });
});

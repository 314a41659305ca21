import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../runners/testing/fixtures.ts';
import { openJournal } from './journal.ts';

const NOTHING = { cases: [], results: [] };
const newPath = () => join(folderWith(), 'journal.jsonl');
const resumedTasks = (path, reduce) => [
  ...openJournal(path, { seed: 1 }, { resume: true, reduce }).earlier.keys(),
];

test.each([
  [true, true, []],
  [true, false, []],
  [false, false, []],
  [false, true, [7]],
])('a finished run with reduction %s, resumed with %s, keeps the batches %j', (reduced, reduce, kept) => {
  const path = newPath();
  const journal = openJournal(path, { seed: 1 }, { reduce: reduced });
  journal.add(7, NOTHING);
  journal.finish();
  expect(resumedTasks(path, reduce)).toEqual(kept);
  expect(resumedTasks(path, reduce)).toEqual(kept);
});

test("a run's journal gets no line of another that shares its folder", () => {
  const path = newPath();
  const other = openJournal(path, { seed: 2 }, { reduce: true });
  openJournal(path, { seed: 1 }, { reduce: true }).add(1, NOTHING);
  other.add(2, NOTHING);
  other.finish();
  expect(resumedTasks(path, true)).toEqual([1]);
});

test.each([
  ['stopped', [0]],
  ['twice stopped', [0, 1, 2]],
  ['finished', [0, 1, 2]],
])('of a mismatch, a crash and a timeout in a %s run, the batches %j are kept', (end, kept) => {
  const path = newPath();
  const journal = openJournal(path, { seed: 1 }, { reduce: false });
  const batches = [...['mismatch', 'crash', 'timeout'].entries()];
  for (const [task, status] of end === 'twice stopped' ? [...batches, ...batches] : batches)
    journal.add(task, {
      cases: [],
      results: [{ case: 's/0', backend: 'gpu', status, checked: 0, undetermined: 0 }],
    });
  if (end === 'finished') journal.finish();
  expect(resumedTasks(path, true)).toEqual(kept);
});

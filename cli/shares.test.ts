import { expect, test } from 'vitest';
import { firstThreads, sharesOf } from './shares.ts';
import { suiteOf } from './suites.ts';

const workload = (batches, ...names) => ({ batches, suites: ['programs', ...names].map(suiteOf) });

test.each([
  [2, 1, [2]],
  [2, 3, [1, 1]],
  [3, 1, [2, 1]],
  [8, 1, [3, 3, 2]],
  [8, 4, [2, 2, 2, 2]],
  [16, 1, [4, 4, 4, 4]],
  [16, 3, [4, 4, 4, 4]],
  [24, 1, [4, 4, 4, 4, 4, 4]],
  [36, 6, [6, 6, 6, 6, 6, 6]],
])('%i jobs on %i backends are shared as %j', (jobs, backends, shares) => {
  expect(sharesOf(jobs, backends, workload(100))).toEqual(shares);
});

test.each([
  [2, 3, [1, 1]],
  [16, 1, [6, 5, 5]],
  [18, 2, [6, 6, 6]],
  [24, 1, [4, 4, 4, 4, 4, 4]],
  [16, 3, [6, 5, 5]],
  [16, 4, [6, 5, 5]],
  [24, 4, [6, 6, 6, 6]],
])('%i jobs on %i backends are shared frugally as %j', (jobs, backends, shares) => {
  expect(sharesOf(jobs, backends, { ...workload(Infinity), frugal: true })).toEqual(shares);
});

test("each job has a thread for a sweep, and for users' cases", () => {
  for (const work of [workload(100, 'sweep'), undefined])
    expect(sharesOf(8, 4, work)).toEqual(Array(8).fill(1));
});

test('a few batches on one backend do not wait for each other', () => {
  expect(sharesOf(2, 1, workload(2))).toEqual([1, 1]);
  expect(sharesOf(16, 1, workload(31))).toEqual(Array(16).fill(1));
  expect(sharesOf(16, 4, workload(31))).toEqual([4, 4, 4, 4]);
});

test.each([false, true])('every job has a thread, and every early thread a job (frugal: %s)', (frugal) => {
  const endless = { ...workload(Infinity), frugal };
  for (let jobs = 1; jobs <= 256; jobs++) {
    for (let count = 1; count <= 20; count++) {
      const shares = sharesOf(jobs, count, endless);
      expect(shares.reduce((sum, share) => sum + share)).toBe(jobs);
      expect(shares[firstThreads(jobs, endless) - 1]).toBeGreaterThan(0);
    }
  }
});

test('a short run starts with one thread', () => {
  expect([0, 15, 16, 999].map((batches) => firstThreads(16, workload(batches)))).toEqual([1, 1, 2, 4]);
});

import { expect, test } from 'vitest';
import { firstThreads, sharesOf } from './shares.ts';

test.each([
  [2, 3, [1, 1]],
  [3, 1, [1, 1, 1]],
  [8, 4, [2, 2, 2, 2]],
  [16, 3, [3, 3, 3, 3, 2, 2]],
])('%i jobs on %i backends are shared as %j', (jobs, backends, shares) => {
  expect(sharesOf(jobs, backends)).toEqual(shares);
});

test('every job has a thread, and every thread that starts early has a job', () => {
  for (let jobs = 1; jobs <= 256; jobs++) {
    for (let backends = 1; backends <= 20; backends++) {
      const shares = sharesOf(jobs, backends);
      expect(shares.reduce((sum, share) => sum + share)).toBe(jobs);
      expect(shares[firstThreads(jobs, Number.MAX_SAFE_INTEGER) - 1]).toBeGreaterThan(0);
    }
  }
});

test('a short run starts with one thread', () => {
  expect([0, 15, 16].map((batches) => firstThreads(16, batches))).toEqual([1, 1, 2]);
});

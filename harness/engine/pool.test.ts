import { expect, onTestFinished, test, vi } from 'vitest';
import { Pool } from './pool.ts';

/** A pool whose first thread has started. `room` threads can warm up. */
async function staffedPool(shares, room = shares.length) {
  const counts = new Int32Array(new SharedArrayBuffer(8));
  counts[1] = room;
  const pool = new Pool(new URL('./testing/service.mjs', import.meta.url), counts.buffer, 1, ['meetAhead']);
  onTestFinished(() => pool.close());
  await pool.staff(shares, 'warmUp', (jobs) => jobs, 1);
  const calls = (method, count, expected) =>
    Promise.all(Array.from({ length: count }, () => pool.call(method, expected)));
  return { pool, calls, counts };
}

/** The jobs of each thread, and the most calls that it had in hand. */
function loadsOf(replies) {
  const threads = [...new Set(replies.map(({ threadId }) => threadId))];
  return threads.map((id) => {
    const own = replies.filter(({ threadId }) => threadId === id);
    return [own[0].jobs, Math.max(...own.map(({ load }) => load))];
  });
}

test('a pool grows to its size, and warms up each new thread first', async () => {
  const { pool, calls } = await staffedPool([2, 1, 1]);
  expect(loadsOf(await calls('meet', 9, pool.size))).toEqual([
    [2, 2],
    [1, 1],
    [1, 1],
  ]);
});

test('only jobs that share a thread are given calls ahead', async () => {
  const { pool, calls } = await staffedPool([3, 1]);
  expect(loadsOf(await calls('meetAhead', 12, pool.appetite))).toEqual([
    [3, 6],
    [1, 1],
  ]);
});

test('no thread is started while none has to wait', async () => {
  const { pool, calls } = await staffedPool([2, 2]);
  await calls('meet', 2, 2);
  expect(await pool.callEach('meet', 0)).toHaveLength(1);
});

test('a pool makes do with its threads once one fails to warm up', async () => {
  const { pool, calls, counts } = await staffedPool([1, 1, 1], 1);
  const replies = calls('meet', 4, 2);
  await vi.waitUntil(() => Atomics.load(counts, 1) < 0, { timeout: 60_000 });
  Atomics.add(counts, 0, 1);
  expect(loadsOf(await replies)).toEqual([[1, 1]]);
  await pool.close();
  expect(Atomics.load(counts, 1)).toBe(-1);
});

test('a thread that ends rejects every call that it has in hand', async () => {
  const { pool } = await staffedPool([2]);
  const outcomes = await Promise.allSettled([pool.call('meet', 99), pool.call('exit')]);
  expect(outcomes.map(({ reason }) => reason.message)).toEqual(
    Array(2).fill('a thread of the harness ended unexpectedly'),
  );
});

test('closing a pool rejects the calls in progress, those that wait and those that follow', async () => {
  const { pool } = await staffedPool([1]);
  const calls = Promise.allSettled([pool.call('meet', 99), pool.call('meet', 0)]);
  await pool.close();
  expect((await calls).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await expect(pool.call('meet', 0)).rejects.toThrow('stopped');
});

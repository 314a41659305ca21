// A thread for the pool's tests. `meet` returns once as many calls have begun as it is told to expect.
import { setTimeout } from 'node:timers/promises';
import { threadId, workerData } from 'node:worker_threads';
import { serve } from '../../../dist/harness/engine/thread.js';

const [ARRIVALS, ROOM] = [0, 1];
const counts = new Int32Array(workerData);
let jobs;
let inHand = 0;

async function meet(expected) {
  const load = ++inHand;
  Atomics.add(counts, ARRIVALS, 1);
  while (Atomics.load(counts, ARRIVALS) < expected) await setTimeout(5);
  inHand--;
  return { threadId, jobs, load };
}

serve({
  async warmUp(share) {
    if (Atomics.sub(counts, ROOM, 1) <= 0) throw new Error('no room');
    jobs = share;
  },
  meet,
  meetAhead: meet,
  async exit() {
    process.exit();
  },
  async close() {},
});

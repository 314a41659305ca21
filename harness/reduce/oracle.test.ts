import { expect, onTestFinished, test, vi } from 'vitest';
import { impatient } from './oracle.ts';

const [WHOLE, HANG] = [600, Infinity];

test.each([
  ['slow steps get the whole timeout', [0.1, 300, 0.1], [WHOLE, WHOLE, WHOLE]],
  ['only the first hang gets it', [0.1, HANG, 0.1, HANG, 0.1], [WHOLE, WHOLE, 10, 10, 20]],
  ['the slowest step sets the wait', [10, 0.1, HANG, 0.1, HANG], [WHOLE, WHOLE, WHOLE, 30, 30]],
  [
    'steps that are only slow soon get their time',
    [0.1, HANG, 25, 25, 25, 25],
    [WHOLE, WHOLE, 10, 20, 40, 75],
  ],
])('%s', async (_, durations, expected) => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const waits = [];
  const attempt = impatient(async (seconds, patienceMs = WHOLE * 1000) => {
    waits.push(patienceMs / 1000);
    vi.advanceTimersByTime(Math.min(seconds * 1000, patienceMs));
    return { status: seconds * 1000 > patienceMs ? 'timeout' : 'pass' };
  });
  for (const seconds of durations) await attempt(seconds);
  expect(waits).toEqual(expected);
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { Steps } from './oracle.ts';

test('a step waits ten times as long as the case that it shrinks took, and at least 10 s', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const waits = [];
  const steps = new Steps(async (seconds, patienceMs) => {
    waits.push(patienceMs / 1000);
    vi.advanceTimersByTime(seconds * 1000);
  });
  for (const [seconds, isKept] of [
    [0.1, false],
    [20, true],
    [0.1, false],
    [200, false],
    [0.1, true],
    [1, false],
  ]) {
    await steps.attempt(seconds);
    if (isKept) steps.keep();
  }
  expect(waits).toEqual([Infinity, Infinity, 200, 200, 200, 10]);
});

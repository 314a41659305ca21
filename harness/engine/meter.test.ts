import { expect, onTestFinished, test, vi } from 'vitest';
import { Meter } from './meter.ts';

test('a meter counts own work and loans, but not the wait for them', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const meter = new Meter({
    async lend(id, work) {
      await vi.advanceTimersByTimeAsync(1000);
      return work({ id });
    },
  });
  await meter.begin(() => {
    vi.advanceTimersByTime(3);
    return meter.lend('a', () => vi.advanceTimersByTimeAsync(20));
  });
  expect(meter.milliseconds).toBe(23);
});

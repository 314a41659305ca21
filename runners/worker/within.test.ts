import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { within } from './within.ts';

test('a suspension past the deadline leaves time to read a reply that takes many turns', async () => {
  const reply = async () => {
    for (let turn = 0; turn < 10; turn++) await setImmediate();
    return 'reply';
  };
  const outcome = within(1000, reply());
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  expect(await outcome).toBe('reply');
});

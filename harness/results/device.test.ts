import { expect, test } from 'vitest';
import { deviceKey } from './device.ts';

test('a device is told by its libraries, in any order', () => {
  const [a, b] = [
    { name: 'a', sha256: '1' },
    { name: 'b', sha256: '2' },
  ];
  const keyWith = (...libraries) => deviceKey({ id: 'opencl', device: 'GPU', driver: '1', libraries });
  expect(keyWith(b, a)).toBe(keyWith(a, b));
  expect(keyWith(a, { ...b, sha256: '3' })).not.toBe(keyWith(a, b));
});

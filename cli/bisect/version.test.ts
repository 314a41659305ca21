import { expect, test } from 'vitest';
import { unchanged } from './version.ts';

test.each([
  ['pass', 1],
  ['mismatch', 1],
  ['unsupported', 125],
  ['undetermined', 125],
])('versions that all give %s exit %i', (status, code) => {
  expect(unchanged({ status }, 'throughout').code).toBe(code);
});

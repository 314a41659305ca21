import { expect, test } from 'vitest';
import { describeReading, unchanged } from './version.ts';

test.each([
  ['pass', 1],
  ['mismatch', 1],
  ['unsupported', 125],
  ['undetermined', 125],
])('versions that all give %s exit %i', (status, code) => {
  expect(unchanged({ status }, 'throughout').code).toBe(code);
});

test("a kernel's defect is told with its line", () => {
  const message = 'not run, because of a defect of the kernel at line 7: data race on h[3]';
  expect(describeReading({ verdict: { status: 'undetermined', message } })).toBe(`undetermined: ${message}`);
});

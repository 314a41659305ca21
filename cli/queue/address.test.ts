import { expect, onTestFinished, test, vi } from 'vitest';
import { withoutPassword, withPassword } from './address.ts';

test.each([
  ['redis://me:se@same@lab:1', 'redis://lab:1'],
  ['--queue=rediss://lab?db=1&password=se@same&family=4', '--queue=rediss://lab?db=1&password=&family=4'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutPassword(url)).toBe(shown);
});

test("the environment's password serves a URL that has none", () => {
  vi.stubEnv('GPUCONFORM_QUEUE_PASSWORD', 'a%b@c');
  onTestFinished(() => vi.unstubAllEnvs());
  expect(['redis://me@lab:1', 'redis://:own@lab:1'].map(withPassword)).toEqual([
    'redis://me:a%25b%40c@lab:1',
    'redis://:own@lab:1',
  ]);
  expect(() => withPassword('redis://:50%beef@lab')).toThrow('%25');
});

test.each(['p@ss/word', 'p@ss#word', 'p@ss?word', 'pass/word'])(
  'the password %s must be escaped',
  (password) => {
    expect(() => withPassword(`redis://:${password}@lab:1`)).toThrow(
      /^--queue.* set GPUCONFORM_QUEUE_PASSWORD$/,
    );
    expect(withPassword(`redis://:${encodeURIComponent(password)}@lab:1?username=a@b`)).toContain('@lab:1');
  },
);

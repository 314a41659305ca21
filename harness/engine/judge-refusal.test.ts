import { expect, test } from 'vitest';
import { notDone } from './judge-refusal.ts';

const kernels = [{ languageFeatures: ['pointer_composite_access'] }];
const device = (languageFeatures) => ({ languages: ['wgsl'], languageFeatures });

test.each([
  ['rejected', [], 'unsupported', undefined],
  ['rejected', ['pointer_composite_access'], 'rejected', undefined],
  ['crash', [], 'crash', [expect.stringMatching(/pointer_composite_access.*but not crash/)]],
  ['crash', ['pointer_composite_access'], 'crash', undefined],
  ['timeout', [], 'timeout', undefined],
])('a language extension that is %s on a device with %j is %s', (kind, advertised, status, notes) => {
  const verdict = notDone({ kind, log: 'no' }, kernels, device(advertised));
  expect([verdict.status, verdict.notes]).toEqual([status, notes]);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../runners/testing/fixtures.ts';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { readBaseline, scopeOf } from './baseline.ts';
import { gated } from './gating.ts';

test('an update keeps what another run wrote after this one began', () => {
  const options = { baseline: join(folderWith(), 'known.json'), updateBaseline: true };
  for (const id of ['one', 'two']) {
    const run = {
      generator: GENERATOR_VERSION,
      seed: 1,
      backends: [{ id, device: '', driver: '' }],
      cases: [{ id: 'layout/0' }],
      results: [{ case: 'layout/0', backend: id, status: 'pass' }],
      findings: [],
    };
    gated(run, undefined, scopeOf([], false), options);
  }
  expect(Object.keys(readBaseline(options.baseline).passed)).toEqual(['one', 'two']);
});

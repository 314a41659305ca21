import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../runners/testing/fixtures.ts';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { readBaseline, scopeOf } from './baseline.ts';
import { gated } from './gating.ts';

const runOf = (id, status) => ({
  generator: GENERATOR_VERSION,
  seed: 1,
  backends: [{ id, device: '', driver: '' }],
  cases: [{ id: 'layout/0' }],
  results: [{ case: 'layout/0', backend: id, status }],
  findings: [],
});

test('an update keeps what another run wrote after this one began', () => {
  const options = { baseline: join(folderWith(), 'known.json'), updateBaseline: true };
  for (const id of ['one', 'two']) gated(runOf(id, 'pass'), undefined, scopeOf([], false), options);
  expect(Object.keys(readBaseline(options.baseline).passed)).toEqual(['one', 'two']);
});

test('a flake that is recorded, and a backend that is not, get a warning', () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const baseline = join(folderWith(), 'known.json');
  gated(runOf('one', 'flaky'), undefined, scopeOf([], false), { baseline, updateBaseline: true });
  for (const id of ['one', 'two'])
    gated(runOf(id, 'pass'), readBaseline(baseline), scopeOf([], false), { baseline });
  expect(log.mock.calls.flat().filter((line) => line.startsWith('warning'))).toEqual([
    expect.stringContaining('layout/0 is marked flaky on one'),
    expect.stringContaining('has no record of two'),
  ]);
});

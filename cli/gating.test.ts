import {
  chmodSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { conclude } from '../harness/results/exit-code.ts';
import { NOT_REDUCED, RERUN_GAVE } from '../harness/results/status.ts';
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

const update = (baseline, run) =>
  gated(run, undefined, scopeOf([], false), { baseline, updateBaseline: true });

function watchWarnings() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return () => log.mock.calls.flat().filter((line) => line.startsWith('warning'));
}

test('an update keeps what another run wrote after this one began', () => {
  const baseline = join(folderWith(), 'known.json');
  for (const id of ['one', 'two']) update(baseline, runOf(id, 'pass'));
  expect(Object.keys(readBaseline(baseline).passed)).toEqual(['one', 'two']);
});

test('an update waits for one that is under way', () => {
  const folder = folderWith();
  const [baseline, draft] = ['known.json', 'draft.json'].map((name) => join(folder, name));
  update(draft, runOf('one', 'pass'));
  writeFileSync(`${baseline}.updating`, '');
  const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => {
    renameSync(draft, baseline);
    rmSync(`${baseline}.updating`);
  });
  onTestFinished(() => wait.mockRestore());
  update(baseline, runOf('two', 'pass'));
  expect(Object.keys(readBaseline(baseline).passed)).toEqual(['one', 'two']);
  expect(readdirSync(folder)).toEqual(['known.json']);
});

test('an update takes over from one that was killed, and keeps the permissions', () => {
  const baseline = join(folderWith(), 'known.json');
  update(baseline, runOf('one', 'pass'));
  chmodSync(baseline, 0o660);
  const umask = process.umask(0o077);
  writeFileSync(`${baseline}.updating`, '');
  vi.useFakeTimers({ toFake: ['performance'] });
  const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => vi.advanceTimersByTime(7000));
  onTestFinished(() => {
    process.umask(umask);
    wait.mockRestore();
    vi.useRealTimers();
  });
  update(baseline, runOf('two', 'pass'));
  expect(Object.keys(readBaseline(baseline).passed)).toEqual(['one', 'two']);
  expect([wait.mock.calls.length, statSync(baseline).mode & 0o777]).toEqual([3, 0o660]);
});

test('a flake that is recorded, and a backend that is not, get a warning', () => {
  const warnings = watchWarnings();
  const baseline = join(folderWith(), 'known.json');
  update(baseline, runOf('one', 'flaky'));
  for (const id of ['one', 'two'])
    gated(runOf(id, 'pass'), readBaseline(baseline), scopeOf([], false), { baseline });
  expect(warnings()).toEqual([
    expect.stringContaining('layout/0 is marked flaky on one'),
    expect.stringContaining('has no record of two'),
  ]);
});

test('a failure whose rerun gave another status is recorded with a warning', () => {
  const warnings = watchWarnings();
  const run = runOf('one', 'crash');
  run.results[0].notes = [`${RERUN_GAVE}mismatch.`];
  update(join(folderWith(), 'known.json'), run);
  expect(warnings()).toEqual([expect.stringMatching(/recorded as crash .* gave mismatch/)]);
});

test('every update of a backend warns of its failures that were not reduced', () => {
  const warnings = watchWarnings();
  const baseline = join(folderWith(), 'known.json');
  const failing = (id, symptom) => {
    const run = runOf(id, 'crash');
    run.results[0].finding = 'f';
    return { ...run, findings: [{ id: 'f', signature: { symptom, trigger: [] } }] };
  };
  update(baseline, failing('one', `${NOT_REDUCED}layout`));
  update(baseline, failing('one', 'SIGSEGV'));
  update(baseline, failing('two', 'SIGSEGV'));
  expect(warnings()).toEqual(new Array(2).fill(expect.stringContaining('lists 1 failure as not reduced')));
});

test('an update keeps the record of a backend that checked nothing, and fails', () => {
  const baseline = join(folderWith(), 'known.json');
  update(baseline, runOf('one', 'pass'));
  const run = runOf('one', 'unsupported');
  for (const key of ['backends', 'results']) run[key].push(...runOf('two', 'pass')[key]);
  expect(update(baseline, run).gate.surprises).toMatchObject([{ kind: 'lost', backend: 'one' }]);
  expect(readBaseline(baseline).passed).toEqual({ one: ['layout/0'], two: ['layout/0'] });
});

test('an update goes through a symbolic link', () => {
  const [real, link] = ['real.json', 'link.json'].map((name) => join(folderWith(), name));
  update(real, runOf('one', 'pass'));
  symlinkSync(real, link);
  update(link, runOf('two', 'pass'));
  expect(Object.keys(readBaseline(real).passed)).toEqual(['one', 'two']);
});

test('a baseline that got a merge conflict during the run stays, and so do the results', () => {
  const baseline = join(folderWith({ 'known.json': '<<<<<<< HEAD' }), 'known.json');
  const run = update(baseline, runOf('one', 'pass'));
  expect([conclude(run).code, run.results.length, readFileSync(baseline, 'utf8')]).toEqual([
    2,
    1,
    '<<<<<<< HEAD',
  ]);
});

import { describe, expect, test } from 'vitest';
import { changesBetween, concludeComparison } from './compare.ts';
import { markKnown } from './gate.ts';
import { UNZEROED_MEMORY } from './status.ts';

/** From outcomes such as `mismatch 1a`, which a finding's id may follow, by backend and case. */
const runOf = (outcomes, header = {}) => ({
  command: 'run',
  generator: '1',
  seed: 1,
  backends: Object.keys(outcomes).map((id) => ({ id, device: 'Card', driver: '1.0' })),
  results: Object.entries(outcomes).flatMap(([backend, cases]) =>
    Object.entries(cases).map(([id, outcome]) => {
      const [status, digest, finding] = outcome.split(' ');
      return { backend, case: id, status, digest: digest || undefined, finding };
    }),
  ),
  findings: [],
  ...header,
});

function verdict(before, after) {
  const changes = changesBetween(before, after);
  return [changes.map(({ kind }) => kind).join(), concludeComparison(before, after, changes).code];
}

test.each([
  ['pass', 'pass', '', 0],
  ['pass', 'mismatch 1a', 'regressed', 1],
  ['pass', 'unsupported', 'regressed', 1],
  ['pass', 'undetermined', 'regressed', 1],
  ['unsupported', 'crash 1a', 'regressed', 1],
  ['unsupported', 'undetermined', '', 0],
  ['mismatch 1a', 'mismatch 1a', '', 0],
  ['mismatch 1a', 'mismatch 2b', 'changed', 1],
  ['mismatch', 'mismatch 2b', '', 0],
  ['mismatch 1a', 'mismatch', '', 0],
  ['mismatch', 'crash', 'changed', 1],
  ['mismatch 1a', 'crash 1a', 'changed', 1],
  ['mismatch 1a', 'unsupported', 'changed', 1],
  ['mismatch 1a', 'pass', 'fixed', 0],
  ['pass', undefined, 'missing', 1],
  [undefined, 'mismatch 1a', 'added', 0],
  [undefined, 'pass', '', 0],
  ['pass', 'error', '', 125],
])('%s, then %s, is "%s" and exits %i', (before, after, kind, code) => {
  const run = (outcome) => runOf({ gpu: { steady: 'pass', ...(outcome && { subject: outcome }) } });
  expect(verdict(run(before), run(after))).toEqual([kind, code]);
});

test('where one case of a finding varies, only the cases of other findings are held to their digests', () => {
  const before = runOf({ gpu: { a: 'mismatch  f', b: 'mismatch 1a f', c: 'mismatch 1a g' } });
  const after = runOf({ gpu: { a: 'mismatch 2b f', b: 'mismatch 2b f', c: 'mismatch 2b g' } });
  expect(changesBetween(before, after)).toMatchObject([{ kind: 'changed', case: 'c' }]);
  expect(changesBetween(after, before)).toMatchObject([{ kind: 'changed', case: 'c' }]);
});

test('an unreduced case is held to its digest, though another of its suite varies', () => {
  const findings = [{ id: 'f', signature: { symptom: 'not reduced: s', trigger: [] } }];
  const run = (digest) => runOf({ gpu: { a: 'mismatch  f', b: `mismatch ${digest} f` } }, { findings });
  expect(changesBetween(run('1a'), run('2b'))).toMatchObject([{ kind: 'changed', case: 'b' }]);
});

test('memory that is not zeroed may hold anything, but to begin reading it is a regression', () => {
  const findings = [{ id: 'f', signature: { trigger: [UNZEROED_MEMORY] } }];
  const reading = (digest) => runOf({ gpu: { a: `mismatch ${digest} f` } }, { findings });
  expect(verdict(reading('1a'), reading('2b'))).toEqual(['', 0]);
  expect(verdict(runOf({ gpu: { a: 'pass' } }), reading('2b'))).toEqual(['regressed', 1]);
});

describe('with a baseline', () => {
  function held(outcome, entry) {
    const run = runOf({ gpu: { a: outcome } });
    return { ...run, results: markKnown(run, { known: [{ backend: 'gpu', cases: { a: entry } }] }) };
  }

  test.each([
    ['mismatch 1a', 'mismatch 1a', 'mismatch 2b', 'changed'],
    ['mismatch', 'mismatch 1a', 'mismatch 2b', ''],
    ['mismatch', 'pass', 'mismatch 2b', 'regressed'],
    ['garbage', 'mismatch 1a', 'mismatch 2b', ''],
    ['garbage', 'pass', 'mismatch 2b', ''],
    ['garbage', 'mismatch 1a', 'pass', 'fixed'],
    ['garbage', 'pass', 'crash 1a', 'regressed'],
    ['garbage', 'mismatch 1a', 'unsupported', 'changed'],
    ['flaky', 'pass', 'timeout', ''],
    ['flaky', 'crash 1a', 'mismatch 2b', ''],
  ])('that lists %s, %s and then %s is "%s"', (entry, before, after, kind) => {
    expect(verdict(held(before, entry), held(after, entry))[0]).toBe(kind);
  });

  test("one run's entry does not excuse a failure of a case that passed in the other", () => {
    const plain = (outcome) => runOf({ gpu: { a: outcome } });
    expect(verdict(plain('pass'), held('mismatch 1a', 'garbage'))).toEqual(['regressed', 1]);
    expect(verdict(held('pass', 'flaky'), plain('mismatch 1a'))).toEqual(['regressed', 1]);
  });
});

test('backends are paired by name, unless each run has just one', () => {
  const [good, bad] = [{ a: 'pass' }, { a: 'timeout' }];
  expect(verdict(runOf({ old: good }), runOf({ new: bad }))).toEqual(['regressed', 1]);
  expect(verdict(runOf({ x: good, y: bad }), runOf({ y: bad, x: good }))).toEqual(['', 0]);
  expect(verdict(runOf({ x: good, y: good }), runOf({ x: good }))).toEqual(['missing', 1]);
});

test('runs that checked nothing, or were cut short, prove nothing', () => {
  const idle = runOf({ gpu: { a: 'unsupported' } });
  expect(verdict(idle, idle)).toEqual(['', 125]);
  const passing = { gpu: { a: 'pass' } };
  expect(verdict(runOf(passing), runOf(passing, { partial: true }))).toEqual(['', 125]);
  expect(verdict(runOf(passing), runOf(passing, { unusable: [{ message: 'bad' }] }))).toEqual(['', 125]);
});

test.each([
  [{ seed: 2 }, /--seed 1 and --seed 2/],
  [{ generator: '2' }, /versions 1 and 2 of the generator/],
  [{ command: 'hunt' }, /hunt/],
])('a run with %o is not comparable', (header, reason) => {
  expect(() => changesBetween(runOf({}), runOf({}, header))).toThrow(reason);
});

import { expect, test } from 'vitest';
import { conclude } from './exit-code.ts';
import { FAILURES } from './schema.ts';

const code = (statuses, options) =>
  conclude({ backends: [], cases: [], results: statuses.map((status) => ({ status })) }, options).code;

test.each(FAILURES)('%s fails a run, unless it only reports', (status) => {
  expect(code(['pass', status])).toBe(1);
  expect(code(['pass', status], { reportOnly: true })).toBe(0);
});

test('what could not be checked neither fails a run nor passes it', () => {
  expect(code(['pass', 'unsupported', 'undetermined'])).toBe(0);
  expect(code(['unsupported', 'undetermined'], { reportOnly: true })).toBe(125);
  expect(code([])).toBe(125);
});

test('a pass names a backend on which nothing was checked', () => {
  const results = [
    { backend: 'a', status: 'pass' },
    { backend: 'a', status: 'unsupported' },
    { backend: 'b', status: 'unsupported' },
  ];
  expect(conclude({ backends: [], cases: [], results })).toEqual({
    code: 0,
    reason: 'no failures, but nothing was checked on b',
  });
});

test.each([
  ['check', { file: 'b.json', defects: [{}] }, 'a defect of the kernel kept 1 case from running'],
  ['check', { file: 'b.json', unchecked: ['outp'] }, 'a whole output is unchecked in 1 case'],
  ['check', { file: 'b.json' }, 'nothing was checked in 1 case'],
  ['run', {}, 'the baseline skips 1 case'],
])('a %s that passes one case names what it left out of another, with %j', (command, info, omission) => {
  const cases = [{ id: 'a' }, { id: 'b', ...info }];
  const results = [{ case: 'a', backend: 'x', status: 'pass' }];
  const { reason } = conclude({ command, backends: [{ id: 'x' }], cases, results });
  expect(reason).toBe(`no failures, but ${omission}`);
});

test.each([
  [{ status: 'undetermined', undetermined: 4 }, ', but a whole output is unchecked in 1 case'],
  [{ status: 'undetermined', undetermined: 0 }, ''],
  [{ status: 'pass', unchecked: ['outp'] }, ', but a whole output is unchecked in 1 case'],
  [{ status: 'unsupported' }, ''],
])('a case that one backend checks and another ends as %j', (verdict, omission) => {
  const backends = [{ id: 'x' }, { id: 'y' }];
  const cases = ['a', 'b'].map((id) => ({ id, file: `${id}.json` }));
  const results = ['a', 'b'].flatMap((id) =>
    backends.map((each) => ({ case: id, backend: each.id, status: 'pass' })),
  );
  Object.assign(results[3], verdict);
  expect(conclude({ command: 'check', backends, cases, results }).reason).toBe(`no failures${omission}`);
});

test('a case under --min-checked is not said to be wholly unchecked', () => {
  const results = [{ case: 'a', backend: 'x', status: 'undetermined', checked: 3, tooLittle: true }];
  const run = { backends: [{ id: 'x' }], cases: [{ id: 'a', file: 'a.json' }], results };
  expect(conclude(run, { reportOnly: true }).reason).toBe('1 unexpected failure, reported only');
});

test('--min-checked does not make a success of checking nothing', () => {
  const results = [{ case: 'a', backend: 'x', status: 'undetermined', checked: 0, tooLittle: true }];
  const run = { backends: [{ id: 'x' }], cases: [{ id: 'a', file: 'a.json' }], results };
  expect([conclude(run).code, conclude(run, { reportOnly: true }).code]).toEqual([1, 125]);
});

test('2 outranks 125, which outranks 1', () => {
  expect(code(['mismatch', 'error'], { reportOnly: true })).toBe(125);
  expect(conclude({ results: [{ status: 'error' }], unusable: [{}] }).code).toBe(2);
});

test('a pass names a backend that supports less than half of the cases', () => {
  const statuses = { half: ['pass', 'unsupported'], few: ['pass', 'unsupported', 'unsupported'] };
  const backends = Object.keys(statuses).map((id) => ({ id }));
  const results = backends.flatMap(({ id }) => statuses[id].map((status) => ({ backend: id, status })));
  expect(conclude({ command: 'run', backends, cases: [], results })).toEqual({
    code: 0,
    reason: 'no failures, but most cases are unsupported on few',
  });
});

test('a shard with no cases, or only skipped ones, passes, but not one whose cases could not be checked', () => {
  const shard = (cases, results) => conclude({ shard: {}, cases, results }).code;
  expect([shard([], []), shard([{}], [{ status: 'unsupported' }])]).toEqual([0, 125]);
  expect(shard([{}], [])).toBe(0);
});

import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { junitReport } from './junit.ts';
import { GATED_RUN } from './testing/gated-run.ts';
import { resultOf, runOf } from './testing/runs.ts';

/** The parser throws on XML that is not well-formed. */
function parse(xml) {
  const parser = new SaxesParser();
  const found = { outcomes: {}, text: '' };
  let current = '';
  parser.on('text', (text) => (found.text += text));
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'testsuites') found.totals = attributes;
    if (name === 'testcase') current = attributes.name;
    if (!name.startsWith('testsuite')) found.outcomes[current] = name;
  });
  parser.write(xml).close();
  return found;
}

test('with a baseline, the failures are its differences', () => {
  const { outcomes, totals, text } = parse(junitReport(GATED_RUN));
  expect(outcomes).toEqual({
    'a/passes': 'testcase',
    'a/known': 'skipped',
    'a/new,1': 'failure',
    'a/new,2': 'failure',
    'a/fixed': 'failure',
    'b/unsupported': 'skipped',
    'b/error': 'error',
    backend: 'failure',
  });
  expect(totals).toMatchObject({ tests: '8', failures: '4', errors: '1', skipped: '2' });
  expect(text).toContain('a <b> & "c" ]]> 100%');
  expect(text).toContain('replay: npx gpuconform run a/new,1 --backend gpu');
});

test('with none, they are the failures that are not known', () => {
  const { outcomes } = parse(junitReport({ ...GATED_RUN, gate: undefined }));
  expect(Object.keys(outcomes).filter((id) => outcomes[id] === 'failure')).toEqual(['a/new,1', 'a/new,2']);
});

test.each([
  ['too little was checked', {}, { status: 'undetermined', tooLittle: true }, { a: 'failure' }],
  ['a file is bad', { unusable: [{ file: 'k', message: 'bad' }] }, {}, { a: 'testcase', k: 'error' }],
  ['it was interrupted', { partial: true }, {}, { a: 'testcase', 'the run': 'error' }],
  ['nothing was checked', {}, { status: 'unsupported' }, { a: 'skipped', 'the run': 'error' }],
])('a run does not read as a pass when %s', (_, run, result, outcomes) => {
  expect(parse(junitReport(runOf([resultOf('a', 'x', 'pass', result)], run))).outcomes).toEqual(outcomes);
});

test('a case that the baseline skips is a skipped test', () => {
  const run = runOf([resultOf('a', 'x', 'pass')], { cases: [{ id: 'a' }, { id: 'b' }] });
  expect(parse(junitReport(run)).outcomes).toEqual({ a: 'testcase', b: 'skipped' });
});

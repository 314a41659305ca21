import { expect, test } from 'vitest';
import { campsOf, caveatsOf, columnsOf, surveyOf } from './survey.ts';
import { backendOf, resultOf, runOf } from './testing/runs.ts';

const named = (...runs) => runs.map((run, i) => ({ name: 'ABC'[i], run }));
const passing = (backend, output) => resultOf('a/1', backend, 'pass', { output });

test('the same backend in two runs is two columns, and an emulation has its own', () => {
  const emulation = runOf([passing('dawn'), passing('cuda')], {
    backends: [backendOf('dawn', { device: 'Two' }), backendOf('cuda', { emulated: true })],
  });
  const columns = columnsOf(named(runOf([passing('dawn'), passing('cuda')]), emulation));
  expect(columns.map(({ key, label, results }) => [key, label, results.length])).toEqual([
    ['dawn', 'dawn in A', 1],
    ['cuda', 'cuda in A', 1],
    ['dawn-2', 'dawn in B', 1],
    ['cuda-2', 'cuda (emulated) in B', 1],
  ]);
});

test('keys are distinct file names, even where case is ignored', () => {
  const run = runOf(['Dawn', 'dawn', 'dawn-2', '../up', ''].map((id) => passing(id)));
  expect(columnsOf(named(run)).map(({ key }) => key)).toEqual(['dawn', 'dawn-2', 'dawn-2-2', '_._up', '_']);
});

test.each([
  [{}, []],
  [{ seed: 2 }, ['A and B cannot be compared: they were made with --seed 1 and --seed 2.']],
  [
    { generator: '2' },
    ['A and B cannot be compared: they were made with versions 1 and 2 of the generator.'],
  ],
  [{ partial: true }, ['The run B was interrupted, so its results are partial.']],
  [{ cases: [{ id: 'a', unchecked: ['outp'] }] }, ['In the run B, a whole output is unchecked in 1 case.']],
])('the caveats of a second run with %j', (fields, expected) => {
  expect(caveatsOf(named(runOf([]), runOf([], fields)))).toEqual(expected);
});

test('outputs are held against each other only where they are allowed and the case is the same', () => {
  const camps = (...runs) => {
    const { rows, columns } = surveyOf(named(...runs));
    return campsOf(rows.get('a/1'), columns)?.map((camp) => camp.map(({ key }) => key));
  };
  const first = runOf([
    passing('x', '1'),
    passing('y', '1'),
    resultOf('a/1', 'w', 'mismatch', { output: '9' }),
  ]);
  expect(camps(first)).toBeUndefined();
  expect(camps(first, runOf([passing('z', '2')]))).toEqual([['x', 'y'], ['z']]);
  expect(camps(first, runOf([passing('z', '2')], { seed: 2 }))).toBeUndefined();
});

import { expect, test } from 'vitest';
import { plan } from './plan.ts';

const suites = [
  { name: 'ops', batches: () => [['ops/add/i32', 'ops/add/u32'], ['ops/and/u32']] },
  {
    name: 'programs',
    batches: (profile) => (profile === 'full' ? [1, 10, 11] : [1, 10]).map((n) => [`programs/${n}`]),
  },
  { name: 'sweep', onlyWhenNamed: true, batches: () => [['sweep/log']] },
];
const selected = (...patterns) =>
  plan(suites, { patterns, profile: 'gate', seed: 1 }).flatMap(({ wanted }) => wanted);

test.each([
  [[], ['ops/add/i32', 'ops/add/u32', 'ops/and/u32', 'programs/1', 'programs/10']],
  [['programs'], ['programs/1', 'programs/10']],
  [['programs/'], ['programs/1', 'programs/10']],
  [['programs/1'], ['programs/1']],
  [['**/u32'], ['ops/add/u32', 'ops/and/u32']],
  [
    ['ops/a{dd,x}', 'programs/1?'],
    ['ops/add/i32', 'ops/add/u32', 'programs/10'],
  ],
  [['!ops', '!programs/1'], ['programs/10']],
  [['sweep'], ['sweep/log']],
  [['{sweep,programs}/{log,1}'], ['programs/1', 'sweep/log']],
  [['{programs/1,sweep/log}'], ['programs/1', 'sweep/log']],
  [['!{sweep,ops}/a*'], ['programs/1', 'programs/10']],
])('%j selects %j', (patterns, ids) => {
  expect(selected(...patterns)).toEqual(ids);
});

test('a filter leaves the batch whole', () => {
  expect(plan(suites, { patterns: ['ops/add/u32'], profile: 'gate', seed: 7 })).toEqual([
    { suite: 'ops', seed: 7, ids: ['ops/add/i32', 'ops/add/u32'], wanted: ['ops/add/u32'] },
  ]);
});

test('a pattern that matches nothing is refused, with a way on', () => {
  expect(() => selected('ops', 'prog')).toThrow(/"prog" matches no case.*the suites are ops, programs/);
  expect(() => selected('programs/11')).toThrow(/try --profile full/);
  expect(() => selected('kernels/blur.wgsl')).toThrow(/gpuconform check/);
});

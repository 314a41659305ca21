import { expect, test } from 'vitest';
import { prepare } from '../../harness/engine/prepare.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import { OPERATIONS } from '../../harness/kernel/operations/index.ts';
import { compare } from '../../harness/reference/compare.ts';
import { predict } from '../../harness/reference/predict.ts';
import { workgroups } from './index.ts';

const generate = (number, seed = 1) => generateCase(workgroups, [`workgroups/${number}`], seed);

/** How the reference's own result is judged, after the kernel's text has been edited. */
function run(subject, edit = (text) => text) {
  const dispatches = subject.dispatches.map((dispatch) => ({
    ...dispatch,
    kernel: { ...dispatch.kernel, text: edit(dispatch.kernel.text) },
  }));
  const prepared = prepare({ ...subject, dispatches });
  const prediction = predict(prepared);
  return {
    defects: prediction.defects,
    ...compare(prepared, prediction, prediction.nominal).get(subject.id),
  };
}

test('kernels have no race, and all that they write is determined or expected', () => {
  for (let number = 0; number < 10; number++) {
    const { defects, checked, undetermined, wrong } = run(generate(number, 5));
    expect({ number, defects, undetermined, wrong }).toEqual({
      number,
      defects: [],
      undetermined: 0,
      wrong: 0,
    });
    expect(checked).toBeGreaterThan(0);
  }
});

test('contention in storage leaves nothing undetermined', () => {
  const inStorage = [4, 14, 24, 34]
    .map((number) => generate(number))
    .find(({ buffers }) => buffers.length === 3);
  expect(run(inStorage)).toMatchObject({ defects: [], undetermined: 0, wrong: 0 });
});

test.each(['workgroupBarrier', 'storageBarrier'])('without %s the first kernel races', (barrier) => {
  expect(run(generate(0), (text) => text.replaceAll(`${barrier}();`, '')).defects).not.toEqual([]);
});

test.each([
  ['subgroupExclusiveAdd(', 'subgroupInclusiveAdd('],
  ['subgroupAnd(', 'subgroupOr('],
  ['subgroupAll(', 'subgroupAny('],
  ['subgroupShuffleUp(', 'subgroupShuffleDown('],
  ['quadSwapX(', 'quadSwapY('],
])('a subgroup kernel fails if %s acts as %s', (right, wrong) => {
  expect(run(generate(3), (text) => text.replace(right, wrong)).wrong).toBeGreaterThan(0);
});

test('a subgroup kernel fails if quadBroadcast, by which it finds its quad, gives its own operand', () => {
  const edit = (text) => text.replaceAll(/quadBroadcast\(([\w.]+), \w+\)/g, '($1)');
  expect(run(generate(3), edit).wrong).toBeGreaterThan(0);
});

test.each(['33u', '256u'])('a subgroup kernel fails if the subgroup size is %s', (size) => {
  const edit = (text) =>
    text.replace(
      /@builtin\(subgroup_size\) (\w+): u32([^{]*\{)/,
      `@builtin(subgroup_size) real: u32$2 let $1 = ${size};`,
    );
  expect(run(generate(3), edit).wrong).toBeGreaterThan(0);
});

test('a shuffle from an invocation that is not there may give a NaN', () => {
  const subject = generate(8);
  const shuffle = /= (subgroupShuffleUp\(own\.value, (\w+)\));/;
  const nan = '$1 * 0 + bitcast<f32>(0x7fc00000u | own.word)';
  const where = (test) => (text) => text.replace(shuffle, `= select($1, ${nan}, card.id ${test} $2);`);
  expect(run(subject, where('<')).wrong).toBe(0);
  expect(run(subject, where('>=')).wrong).toBeGreaterThan(0);
});

test('a contention kernel fails if an atomic is the wrong one', () => {
  expect(run(generate(4), (text) => text.replace('atomicExchange(', 'atomicMax(')).wrong).toBeGreaterThan(0);
});

test('the smoke profile has every atomic, barrier, subgroup and quad builtin', () => {
  const tags = workgroups.batches('smoke').flatMap((ids) => generateCase(workgroups, ids, 2).tags);
  const builtins = OPERATIONS.filter(({ family }) =>
    ['atomic', 'synchronization', 'subgroup', 'quad'].includes(family),
  );
  expect(builtins.map(({ name }) => name).filter((name) => !tags.includes(`builtin:${name}`))).toEqual([]);
});

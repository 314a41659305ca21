import { join } from 'node:path';
import { execaNode } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { softwareVulkan } from '../../examples/testing/environment.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { wordsOf } from '../../harness/reference/testing/kernels.ts';
import { loadCase } from '../library/cases.ts';
import { workspace } from '../testing/command.ts';

test('a captured case computes what the program did, which the capture does not disturb', async () => {
  const { folder } = workspace();
  const program = join(import.meta.dirname, 'testing/program.mjs');
  const { stdout } = await execaNode(program, [folder], { env: softwareVulkan(), nodeOptions: [] });
  expect(JSON.parse(stdout)).toEqual({ result: [21, 201], skipped: [expect.stringMatching(/texture/)] });
  const { subject, prediction } = createTrial(loadCase(join(folder, 'program.json')));
  expect(
    Object.fromEntries(subject.buffers.map(({ name }, i) => [name, wordsOf(prediction().nominal[i])])),
  ).toEqual({
    factor: [2],
    factor_2: [3],
    data: [10, 5],
    data_2: [21, 201],
  });
});

describe('the habits of real programs', () => {
  let taken = {};
  beforeAll(async () => {
    const program = join(import.meta.dirname, 'testing/habits.mjs');
    taken = JSON.parse((await execaNode(program, { env: softwareVulkan(), nodeOptions: [] })).stdout);
  });

  test.each([
    ['an output that is used again', 'reused', { y: [7], y_2: [9] }],
    ['a result that is copied out between steps', 'copied', { y: [1], y_2: [3] }],
    ['steps in place, with a reader between', 'inPlace', { y: [3], z: [1] }],
    ['constants that change while a pipeline is built', 'constants', { y: [2], y_2: [3] }],
    ['descriptors that inherit their fields', 'inherited', { y: [4] }],
    ['an indirect count over the limit', 'tooMany', { y: [1] }],
    ['commands that are submitted twice', 'twice', { y: [1] }],
    ['a uniform that ends within a word', 'halves', { p: [0x3c003c00, 0x4000], y: [2] }],
  ])('%s', (_, habit, outputs) => {
    const { folder } = workspace(taken[habit].files);
    const { subject, prediction } = createTrial(loadCase(join(folder, `${habit}.json`)));
    const words = subject.buffers.map(({ name }, i) => [name, wordsOf(prediction().nominal[i])]);
    expect([Object.fromEntries(words), taken[habit].skipped]).toEqual([outputs, []]);
  });

  test('a large output is stored again only so often, and then named', () => {
    const { buffers, dispatches } = JSON.parse(taken.tiles.files['tiles.json']);
    expect([Object.keys(buffers), dispatches.length]).toEqual([['y', 'z', 'z_2'], 3]);
    expect(taken.tiles.skipped).toEqual([expect.stringContaining('of the results in z_2')]);
  });

  test.each([
    ['commands that WebGPU refuses', 'refused', /WebGPU refused/],
    ['immediates', 'immediates', /immediate/],
    ['a device that is destroyed', 'destroyed', /device was destroyed/],
  ])('nothing is saved of %s', (_, habit, reason) => {
    expect(taken[habit].error).toMatch(reason);
  });

  test('immediates reach each dispatch as they were when set', () => {
    expect(taken.immediates.result).toBe(5 + 5 + 6);
  });

  test("a case's further files are not those of a case with a number", () => {
    expect(Object.keys(taken.reused.files)).toEqual(['reused.wgsl', 'reused~2.wgsl', 'reused.json']);
  });
});

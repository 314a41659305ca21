import { expect, test } from 'vitest';
import { judgeCase } from '../../harness/engine/judge.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { gistOf } from '../../harness/engine/verdict.ts';
import { validation } from '../../suites/validation/index.ts';
import { realBackend } from '../testing/backends.ts';
import { execute, throwFirst } from './execute.ts';
import { JavaScriptSteps } from './steps.ts';

function outcomeOf(...types) {
  try {
    throwFirst(types.map((type) => ({ type, message: `of ${type}` })));
    return { kind: 'done' };
  } catch ({ kind, message }) {
    return { kind, log: message };
  }
}

test.each([
  [['Validation', 'Internal'], 'rejected', 'of Validation'],
  [['Internal'], 'rejected', 'of Internal'],
  [['Unknown'], 'crash', 'of Unknown'],
])('errors of the types %j are %s', (types, kind, gist) => {
  const outcome = outcomeOf(...types);
  expect([outcome.kind, gistOf(outcome.log)]).toEqual([kind, gist]);
});

test.each([
  ['Parsing error', 'Parsing error\nno such name'],
  ['error: no such name', 'error: no such name'],
  [undefined, 'undefined'],
])('the refusal %j is given with its cause, once', async (message, log) => {
  const errors = [{ message }];
  const messages = [
    { type: 'warning', message: 'unreachable' },
    { type: 'error', message: 'no such name' },
  ];
  const steps = new JavaScriptSteps({
    pushErrorScope() {},
    popErrorScope: async () => errors.pop(),
    createShaderModule: () => ({ getCompilationInfo: async () => ({ messages }) }),
  });
  await expect(steps.checked(() => steps.createModule({ source: '' }))).rejects.toHaveProperty(
    'message',
    log,
  );
});

test.each([
  [2 ** 20, 'crash'],
  [2 ** 20 + 4, 'unsupported'],
])('a job of %i bytes that runs out of memory is %s', async (bytes, kind) => {
  const errors = ['Validation', 'OutOfMemory'].map((type) => ({ type, message: `of ${type}` }));
  const steps = { checked: async () => throwFirst(errors.splice(0)), release() {}, loss() {} };
  const job = { kind: 'run', modules: [], allocations: [new Uint8Array(bytes)], dispatches: [] };
  const { limits } = (await realBackend('dawn')).info;
  expect(await execute(steps, limits, job)).toEqual({ kind, log: 'of OutOfMemory' });
});

test.each([
  ['Validation', 'pass'],
  ['Internal', 'undetermined'],
])('an invalid kernel that gives an error of the type %s is %s', async (type, status) => {
  const subject = generateCase(validation, validation.batches('gate')[0], 1);
  const run = async ({ modules }) =>
    modules[0].source === subject.control.text
      ? outcomeOf()
      : { kind: 'rejected', log: `${outcomeOf(type).log}\nthe driver's own output` };
  const backend = { id: 'fake', info: (await realBackend('dawn')).info, run };
  expect(await judgeCase(createTrial(subject), backend, 1000)).toMatchObject({ status });
});

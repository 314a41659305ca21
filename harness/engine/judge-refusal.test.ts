import { expect, test } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { caseOf, floats } from '../reference/testing/kernels.ts';
import { judgeCase } from './judge.ts';
import { notDone } from './judge-refusal.ts';
import { DRIVER_REFUSED } from './protocol.ts';
import { createTrial } from './trial.ts';

const kernels = [{ languageFeatures: ['pointer_composite_access'] }];
const device = (languageFeatures) => ({ languages: ['wgsl'], languageFeatures });

test.each([
  ['rejected', [], 'unsupported', undefined],
  ['rejected', ['pointer_composite_access'], 'rejected', undefined],
  ['crash', [], 'crash', [expect.stringMatching(/pointer_composite_access.*but not crash/)]],
  ['crash', ['pointer_composite_access'], 'crash', undefined],
  ['timeout', [], 'timeout', undefined],
])('a language extension that is %s on a device with %j is %s', (kind, advertised, status, notes) => {
  const verdict = notDone({ kind, log: 'no' }, kernels, device(advertised));
  expect([verdict.status, verdict.notes]).toEqual([status, notes]);
});

test('a translator that takes a language extension must write code that compiles', () => {
  const outcome = { kind: 'rejected', log: `${DRIVER_REFUSED}\nno` };
  expect(notDone(outcome, kernels, device([])).status).toBe('rejected');
});

test.each([
  ['abs(sin(x)) > 1e-7', [expect.stringMatching(/^line 3 branches on an inexact value/)]],
  ['k < 3', undefined],
])('the timeout of a loop while %s has the notes %j', async (condition, notes) => {
  const text = `@group(0) @binding(0) var<storage, read_write> x: f32;
    @compute @workgroup_size(1) fn main() {
      for (var k = 0; ${condition}; k++) { x -= sin(x); } }`;
  const hung = { ...(await realBackend('cpu')), run: async () => ({ kind: 'timeout', log: 'no answer' }) };
  const verdict = await judgeCase(createTrial(caseOf(text, { x: floats([0.5]) })), hung, 1000);
  expect([verdict.status, verdict.notes]).toEqual(['timeout', notes]);
});

test.each([
  ['timeout', 'no answer', [expect.stringContaining('--timeout')]],
  ['crash', 'the worker was ended by SIGSEGV', [expect.stringContaining('outside a buffer')]],
  ['crash', 'an assertion failed', undefined],
])('a %s of an emulation with "%s" has the notes %j', (kind, log, notes) => {
  expect(notDone({ kind, log }, [], { api: 'host', languages: ['cuda'] }).notes).toEqual(notes);
});

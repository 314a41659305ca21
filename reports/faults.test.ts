import { expect, test } from 'vitest';
import { faultsOf, suspicionOf } from './faults.ts';
import { columnsOf } from './survey.ts';
import { backendOf, findingOf, resultOf, runOf } from './testing/runs.ts';

const faultsIn = (run) => faultsOf(columnsOf([{ name: 'A', run }])[0]);

test('failures go by their finding, or else by their symptom or family; known ones come last', () => {
  const run = runOf([
    resultOf('programs/**', 'x', 'mismatch', { finding: 'old', known: true, count: 50 }),
    resultOf('builtins/log/f32', 'x', 'mismatch'),
    resultOf('builtins/abs/f32', 'x', 'rejected', { message: 'error: line 3 is bad' }),
    resultOf('programs/2', 'x', 'rejected', { message: 'error: line 7 is bad' }),
    resultOf('programs/3', 'x', 'unsupported'),
  ]);
  expect(faultsIn(run).map(({ title, cases, known }) => [title, cases, known])).toEqual([
    ['error: line N is bad', 2, false],
    ['builtins/log', 1, false],
    ['programs', 50, true],
  ]);
});

test.each([
  ['mismatch pass pass', 'wgpu itself'],
  ['mismatch mismatch pass', 'wgpu, dawn, or their vulkan driver'],
  ['mismatch unsupported pass', 'wgpu or its driver'],
  ['mismatch pass mismatch', 'wgpu, cuda'],
  ['mismatch crash pass', 'wgpu or its driver'],
  ['mismatch mismatch mismatch', 'every backend that ran it'],
  ['mismatch undetermined error', 'wgpu, with nothing to compare'],
  ['error pass pass', 'gpuconform'],
])('%s on wgpu, dawn and cuda points at %s', (statuses, suspect) => {
  const backends = [backendOf('wgpu'), backendOf('dawn'), backendOf('cuda', { api: 'cuda' })];
  const results = statuses.split(' ').map((status, i) => resultOf('a/1', backends[i].id, status));
  expect(suspicionOf(faultsIn(runOf(results, { backends }))[0]).suspect).toBe(suspect);
});

test("a user's hand-written version is suspected before the backend", () => {
  const run = runOf([resultOf('a', 'x', 'drift', { native: true }), resultOf('a', 'y', 'pass')], {
    command: 'check',
  });
  expect(suspicionOf(faultsIn(run)[0]).suspect).toContain('hand-written');
});

test('a backend that is held to another is no more suspected than that one', () => {
  const notes = ['it is held to the output of y, which may be the one that is wrong'];
  const run = runOf([resultOf('a', 'x', 'drift', { native: true, notes })], { command: 'check' });
  expect(suspicionOf(faultsIn(run)[0])).toEqual({
    suspect: 'either of two backends',
    reason: `There is no reference: ${notes[0]}.`,
  });
});

test('a reduced kernel that no other backend can pass leaves the hint to the first case', () => {
  const refusal = resultOf('a', 'x', 'rejected', { finding: 'f' });
  const findings = [findingOf('f', [refusal, resultOf('a', 'y', 'undetermined')])];
  const run = runOf([refusal, resultOf('a', 'y', 'pass')], { findings });
  expect(suspicionOf(faultsIn(run)[0]).suspect).toBe('x itself');
});

test.each([
  ['error', 'x or its driver'],
  ['mismatch', 'x, with nothing to compare'],
])('a result of %s on a backend that was given up points at %s', (status, suspect) => {
  const [fault] = faultsIn(runOf([resultOf('a', 'x', status, { abandoned: true, message: 'it died' })]));
  expect(suspicionOf(fault).suspect).toBe(suspect);
});

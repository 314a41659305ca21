import { expect, test } from 'vitest';
import { terminalReport } from './terminal.ts';
import { resultOf, runOf } from './testing/runs.ts';

test('the table of errors of a case with many buffers is cut short, and counts the rest', () => {
  const errors = Array.from({ length: 100 }, (_, i) => ({ buffer: `layer${i}`, outside: 0, tolerance: {} }));
  const run = runOf([resultOf('net', 'x', 'pass', { errors })], {
    command: 'check',
    cases: [{ id: 'net', tags: [], file: 'net.json' }],
  });
  const text = terminalReport(run, 'out');
  expect(text.match(/layer\d+/g)).toHaveLength(39);
  expect(text).toContain('and 61 more');
});

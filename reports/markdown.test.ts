import { marked } from 'marked';
import { expect, test } from 'vitest';
import { MARKDOWN_LIMIT, markdownReport } from './markdown.ts';
import { columnsOf } from './survey.ts';
import { awkwardRun, backendOf, findingOf, resultOf, runOf } from './testing/runs.ts';

const markdownOf = (run) => markdownReport(columnsOf([{ name: 'A', run }])[0]);

test('it gives the counts, the evidence, the kernel and the replay', () => {
  const failure = resultOf('builtins/clamp', 'x', 'mismatch', { finding: 'f', undetermined: 20 });
  const text = markdownOf(
    runOf([failure, resultOf('builtins/abs', 'x', 'pass')], {
      findings: [findingOf('f', [failure])],
      backends: [backendOf('x', { emulated: true })],
      partial: true,
    }),
  );
  expect(text).toContain('| `builtins` | ❌ 1 fail, 1 pass | 50% of 40 values checked |');
  for (const part of [
    '(emulated)',
    'interrupted',
    'clamp(inp[0]',
    'npx gpuconform run builtins/clamp --backend x',
  ])
    expect(text).toContain(part);
});

test('the heading is red when the gate is, and not for known failures', () => {
  const results = [resultOf('a', 'x', 'crash', { known: true }), resultOf('b', 'x', 'pass')];
  const gated = (...surprises) => markdownOf(runOf(results, { gate: { baseline: 'b', surprises } }));
  expect(gated()).toMatch(/^### 🟡/);
  expect(gated({ kind: 'fixed', backend: 'x', case: 'b', detail: '' })).toMatch(/^### ❌/);
  expect(gated({ kind: 'missing', backend: 'y', detail: '' })).toContain('The run lacks `y`');
});

test("users' text appears only as code", () => {
  const text = markdownOf(awkwardRun());
  const html = marked.parse(text);
  expect(html).toContain('&lt;img src=x');
  expect(html.replace(/<code[^>]*>[^<]*<\/code>/g, '')).not.toMatch(/img|@all|href|<h1/);
  expect(text).not.toContain('\u001b');
});

test('it fits a comment however much is broken, and says what it left out', () => {
  const long = '`'.repeat(9000);
  const results = Array.from({ length: 500 }, (_, i) =>
    resultOf(`${i}${long}`, 'x', 'crash', { finding: `f${i}`, message: long }),
  );
  const findings = results.map((result) =>
    findingOf(result.finding, [result], { title: long, kernels: [long] }),
  );
  const text = markdownOf(runOf(results, { findings }));
  expect(text.length).toBeLessThan(MARKDOWN_LIMIT);
  expect(text).toMatch(/The HTML report has \d+ more.\n$/);
});

test('it says that a case was skipped', () => {
  const run = runOf([resultOf('a', 'x', 'pass')], { cases: [{ id: 'a' }, { id: 'b' }] });
  expect(markdownOf(run)).toContain('> On this backend, the baseline skips 1 case.');
});

test.each([
  ['hunt -- programs', 'hunt --seed 7 -- programs'],
  ['hunt --seed=7', 'hunt --seed=7'],
  ['run --update-baseline --baseline k.json', 'run --baseline k.json'],
])('%s is repeated by %s', (given, repeated) => {
  const argv = given.split(' ');
  const run = runOf([resultOf('a', 'x', 'pass')], { command: argv[0], argv, seed: 7 });
  expect(markdownOf(run)).toContain(`npx gpuconform ${repeated}\n`);
});

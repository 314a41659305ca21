import { marked } from 'marked';
import { expect, test } from 'vitest';
import { annotations, stepSummary } from './github.ts';
import { GATED_RUN } from './testing/gated-run.ts';

const FAILED = { code: 1, reason: '4 differences from the baseline' };

test('a finding is one annotation, on one line whatever its log holds', () => {
  const lines = annotations(GATED_RUN, FAILED, (path) => `ci/${path}`);
  expect(lines.map((line) => line.split('::')[1])).toEqual([
    'error file=ci/known.json,title=b/error on gpu',
    'error file=ci/known.json,title=a/new%2C1 and 1 more on gpu',
    'error file=ci/known.json,title=a/fixed on gpu',
    'error file=ci/known.json,title=all cases on gone',
  ]);
  expect(lines[1]).toContain('100%25%0A::error::forged%0A');
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
});

test('failures that are only reported are warnings', () => {
  expect(annotations(GATED_RUN, { code: 0 }, String)[0]).toMatch(/^::warning /);
});

test('the summary has the verdict, the matrix and the logs, as text', () => {
  const html = marked.parse(stepSummary(GATED_RUN, FAILED));
  expect(html).toContain('<h2>gpuconform run: 4 differences from the baseline</h2>');
  expect(html).toContain('<td>2 pass, 1 mismatch, 2 crash</td>');
  expect(html).toContain('<td><code>&lt;img src=x&gt; | b</code></td>');
  expect(html.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/someone|forged|<b>/);
});

test("a driver's words in the verdict stay text", () => {
  const reason = 'gpu was given up: <b>no</b> [device](https://example.org)';
  expect(marked.parse(stepSummary(GATED_RUN, { code: 125, reason }))).toContain(
    'given up: <code>&lt;b&gt;no&lt;/b&gt; [device](https://example.org)</code></h2>',
  );
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../cli/testing/command.ts';
import { withChromium } from '../testing/browser.ts';
import { AWKWARD, awkwardRun, backendOf, findingOf, resultOf, runOf } from '../testing/runs.ts';
import { htmlReport } from './report.ts';

const openFile = withChromium();

function open(runs, fragment, options) {
  const html = htmlReport(runs.map((run, i) => ({ name: ['old', 'new'][i], run })));
  return openFile(join(workspace({ 'index.html': html }).folder, 'index.html'), fragment, options);
}

const textsOf = async (locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
const shows = (locator) => expect.poll(() => textsOf(locator), { timeout: 20_000 });
const rowNames = (page) => page.locator('.matrix tbody th');

const CLAMP = 'builtins/clamp/i32';
const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const wrong = resultOf(CLAMP, 'wgpu', 'mismatch', {
  finding: 'f1',
  wrong: 1,
  differences: [
    { name: 'outp[0]', type: 'i32', allowed: '2', actual: '7', inputs: [{ name: 'inp[0]', value: '7' }] },
  ],
});
const accuracy = (ulp) => ({
  worstUlp: ulp,
  worstInput: '2',
  histogram: { edges: [], counts: [] },
  curve: [
    { input: 1, ulp: 0, bound: 3 },
    { input: 2, ulp, bound: 3 },
  ],
});
const programs = Array.from({ length: 30 }, (_, i) => `programs/${i}`);
const sample = runOf(
  [
    wrong,
    resultOf(CLAMP, 'dawn', 'pass'),
    resultOf(CLAMP, 'cuda-host', 'unsupported', { message: 'no f16' }),
    resultOf('builtins/log/f32', 'wgpu', 'pass', { output: 'a', undetermined: 10, accuracy: accuracy(1.5) }),
    resultOf('builtins/log/f32', 'dawn', 'pass', { output: 'a' }),
    resultOf('builtins/log/f32', 'cuda-host', 'pass', { output: 'b', accuracy: accuracy(9) }),
    ...programs.flatMap((id) => [resultOf(id, 'wgpu', 'pass'), resultOf(id, 'dawn', 'pass')]),
  ],
  {
    backends: [backendOf('wgpu'), backendOf('dawn'), backendOf('cuda-host', { emulated: true, api: 'cuda' })],
    cases: [
      { id: CLAMP, tags: ['builtin:clamp'] },
      { id: 'programs/3', tags: ['builtin:clamp', 'statement:loop'] },
    ],
    findings: [findingOf('f1', [wrong, resultOf('f1', 'dawn', 'pass')])],
  },
);

test('each cell says in words what happened, how much was checked, and whether it was emulated', async () => {
  const page = await open([sample]);
  await shows(page.locator('.matrix tbody td')).toEqual([
    '1 fail 1 pass 66.6% of 30 values checked',
    '2 pass 20 values checked',
    '1 pass 1 unsupported emulated; 10 values checked',
    '30 pass 300 values checked',
    '30 pass 300 values checked',
    'not run',
  ]);
});

test('clicks lead from the matrix to a case, its finding and its backend, and back', async () => {
  const page = await open([sample]);
  await page.getByRole('button', { name: 'builtins' }).click();
  await page.getByRole('link', { name: 'clamp/i32' }).click();
  await page.getByRole('link', { name: 'i32 clamp' }).click();
  await shows(page.locator('.callout strong')).toEqual(['Points at wgpu itself.']);
  await shows(page.locator('.values tbody tr')).toEqual(['outp[0] i32 inp[0] = 7 2 7']);
  await shows(page.locator('.token-keyword')).toContain('fn');
  await page.getByRole('link', { name: 'cuda-host' }).click();
  await shows(page.locator('main')).toEqual([
    expect.stringMatching(/emulation.*no f16.*npx gpuconform run --seed 1.*maxBindGroups/),
  ]);
  for (let i = 0; i < 3; i++) await page.goBack();
  await shows(rowNames(page)).toEqual(['builtins 2', 'clamp/i32', 'log/f32', 'programs 30']);
});

test('a search holds while the browser refuses to change the URL, as Safari does to a fast typist', async () => {
  const page = await open([sample]);
  await page.evaluate('history.replaceState = () => { throw new Error("too often"); }; 0');
  await page.getByRole('searchbox').fill('clamp');
  await page.getByLabel('Failures only').check();
  await shows(rowNames(page)).toEqual(['builtins 1', 'clamp/i32']);
});

test('the keyboard searches, groups, filters and opens, and a reload keeps the view', async () => {
  const page = await open([sample]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('/', ...'clamp');
  await shows(rowNames(page)).toEqual(['builtins 1', 'clamp/i32', 'programs 1', '3']);
  await press('Tab', 'ArrowDown', 'Tab', 'Space', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
  await shows(rowNames(page)).toEqual(['builtin:clamp 2', CLAMP]);
  await page.reload();
  await shows(rowNames(page)).toEqual(['builtin:clamp 2', CLAMP]);
  await page.getByRole('link', { name: CLAMP }).press('Enter');
  await shows(page.locator('main:focus h1')).toEqual([CLAMP]);
});

test('"differences only" hides what the backends agree on, and leaves the counts whole', async () => {
  const page = await open([sample]);
  await page.getByLabel('Differences only').check();
  await shows(rowNames(page)).toEqual(['builtins 2', 'clamp/i32']);
});

test('accuracy is plotted against its bound, and allowed differences are listed', async () => {
  const page = await open([sample], '#view=accuracy');
  await shows(page.locator('.cell')).toEqual(['1.5 ULP', 'pass', '9 ULP emulated']);
  const counts = ['.bound', '.sample', '.over'].map((name) => page.locator(`.plots ${name}`).count());
  expect(await Promise.all(counts)).toEqual([2, 3, 1]);
  await page.getByRole('link', { name: 'Allowed differences' }).click();
  await shows(page.locator('tbody tr')).toEqual(['builtins/log/f32 A A B']);
});

test('two runs are compared, unless their seeds differ', async () => {
  const before = runOf([resultOf('a/1', 'x', 'pass'), resultOf('a/2', 'x', 'crash')]);
  const after = runOf([resultOf('a/1', 'x', 'timeout'), resultOf('a/2', 'x', 'pass')]);
  const page = await open([before, after], '#view=compare');
  await shows(page.locator('h2, tbody tr')).toEqual([
    'Regressed 1',
    'a/1 x pass timeout',
    'Fixed 1',
    'a/2 x crash pass',
  ]);
  const other = await open([before, { ...after, seed: 2 }], '#view=compare');
  await shows(other.locator('.notice, tbody tr')).toEqual(
    Array(2).fill(expect.stringContaining('cannot be compared')),
  );
  const died = await open(
    [before, runOf(['a/1', 'a/2'].map((id) => resultOf(id, 'x', 'error')))],
    '#view=compare',
  );
  await shows(died.locator('.notice')).toEqual([expect.stringContaining('failed on 2 results')]);
});

test("a user's case shows its error statistics and its images", async () => {
  const picture = { buffer: 'frame', width: 1, height: 1, png: PIXEL };
  const errors = [
    {
      buffer: 'frame',
      against: 'expect',
      tolerance: { abs: 0.5 },
      byDefault: false,
      met: false,
      compared: 4,
      outside: 1,
      maxAbs: 2,
      maxRel: 1,
      nmse: 0.25,
      worst: 'frame[3]',
    },
  ];
  const result = resultOf('lens', 'x', 'drift', {
    errors,
    images: [{ ...picture, difference: PIXEL, scale: 2 }],
  });
  const page = await open(
    [runOf([result], { command: 'check', cases: [{ id: 'lens', tags: [], images: [picture] }] })],
    '#view=case&id=lens',
  );
  await shows(page.locator('tbody tr')).toEqual([
    'frame against expect not met abs 0.5 1 of 4 2 1 not finite 0.25 frame[3]',
  ]);
  await expect
    .poll(() => page.$$eval('img', (all) => all.map((each) => each.naturalWidth)))
    .toEqual([1, 1, 1]);
});

test("on every page, users' text stays text and a narrow screen does not scroll sideways", async () => {
  const page = await open([awkwardRun(), sample], '', { viewport: { width: 360, height: 700 } });
  const fragments = new Set(['#', '#by=feature', '#view=constructor', '#view=case&id=__proto__']);
  for (const fragment of fragments) {
    await page.evaluate((hash) => {
      location.hash = hash;
      return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }, fragment);
    const links = await page.$$eval('a', (all) => all.map((link) => link.getAttribute('href')));
    expect(links.filter((link) => !link.startsWith('#'))).toEqual([]);
    expect(await page.locator('#escaped').count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), fragment).toBe(360);
    for (const link of links) fragments.add(link);
  }
  expect([...fragments].filter((each) => /view=(finding|backend|case)&/.test(each)).length).toBeGreaterThan(
    8,
  );
  await page.evaluate(() => (location.hash = '#view=findings'));
  await shows(page.locator('.faults a')).toContain(AWKWARD.replace('\n', ' '));
});

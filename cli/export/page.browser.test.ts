import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withChromium } from '../../reports/testing/browser.ts';
import { workspace } from '../testing/command.ts';

const PAGE = 'gpuconform-page/index.html';
const SWIFTSHADER = ['--use-webgpu-adapter=swiftshader'];
const PATIENCE = { timeout: 150_000 };

const KERNEL = `@group(0) @binding(0) var<storage, read_write> outp: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { outp[id.x] += 1; }`;
const caseOf = (first) => ({
  version: 1,
  kernel: 'k.wgsl',
  workgroups: [1],
  buffers: { outp: { u32: [5, 5] } },
  expect: { outp: { u32: [first, 5] } },
});

async function exported(args, files) {
  const space = workspace(files);
  const { exitCode, all } = await space.gpuconform('export', ...args);
  expect(exitCode, all).toBe(0);
  return { ...space, file: join(space.folder, PAGE) };
}

async function saved(page, space) {
  const button = page.getByRole('button', { name: 'Save results' });
  await button.waitFor(PATIENCE);
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  await download.saveAs(join(space.folder, 'visitor', download.suggestedFilename()));
  return space.results('visitor');
}

describe('on SwiftShader', () => {
  const open = withChromium(['--enable-unsafe-webgpu', ...SWIFTSHADER]);

  test('it gives the verdicts and the values of the chromium backend, in a file that report accepts', async () => {
    const patterns = [
      'builtins/s*',
      'accuracy/{sin,sqrt}',
      'programs/[12]',
      'workgroups/1',
      'validation/precedence',
      'regressions',
      'native-api',
      'passthrough',
    ];
    const config = { backends: { reference: { runner: 'chromium', flags: SWIFTSHADER } } };
    const space = await exported(patterns, { 'gpuconform.config.json': config });
    const page = await open(space.file);
    await page.getByRole('button', { name: 'Start' }).click();
    const visitor = await saved(page, space);
    await space.gpuconform(
      'run',
      ...patterns,
      '--profile',
      'smoke',
      '--backend',
      'reference',
      '--no-reduce',
      '--jobs',
      '1',
    );
    const verdicts = ({ results }) => results.map(({ backend, finding, message, ...verdict }) => verdict);
    expect(visitor.backends[0].device).toMatch(/swiftshader/i);
    expect(visitor.results.filter(({ status }) => status === 'pass').length).toBeGreaterThan(25);
    expect(verdicts(visitor)).toEqual(verdicts(space.results()));
    expect((await space.gpuconform('report', 'visitor', 'gpuconform-out')).exitCode).toBe(0);
  }, 400_000);

  test("it runs a user's cases from the keyboard, and fails the one that is wrong", async () => {
    const space = await exported(['right.json', 'wrong.json', 'k.wgsl', 'sets.json'], {
      'k.wgsl': KERNEL,
      'sets.json': { ...caseOf(0), expect: undefined, inputSets: 3, buffers: { outp: { random: 2 } } },
      'right.json': caseOf(6),
      'wrong.json': caseOf(7),
    });
    const page = await open(space.file);
    await page.getByRole('button', { name: 'Start' }).waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    const { results, partial } = await saved(page, space);
    expect(partial).toBeUndefined();
    expect(results.map(({ status }) => status)).toEqual(['pass', 'mismatch', 'pass', 'pass']);
    expect(results[3].checked).toBe(3);
    expect(await page.locator('.outcome').innerText()).toContain('1 of 4 cases failed');
    await page.getByRole('link', { name: 'wrong' }).first().click();
    await page.getByText('npx gpuconform export --seed 1 -- wrong.json').waitFor();
  });

  test('a lost device is a crash, and the next case waits for a new one', async () => {
    const space = await exported(['fatal.json', 'right.json'], {
      'fatal.wgsl': `// fatal\n${KERNEL}`,
      'fatal.json': { ...caseOf(6), kernel: 'fatal.wgsl' },
      'k.wgsl': KERNEL,
      'right.json': caseOf(6),
    });
    const page = await open(space.file);
    await page.evaluate(() => {
      let refusals = 0;
      const request = GPU.prototype.requestAdapter;
      GPU.prototype.requestAdapter = async function (options) {
        return refusals-- > 0 ? null : request.call(this, options);
      };
      const create = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function (descriptor) {
        if (descriptor.code.includes('fatal')) {
          this.destroy();
          window.crashes = (window.crashes ?? 0) + 1;
          refusals = 6;
        }
        return create.call(this, descriptor);
      };
    });
    await page.getByRole('button', { name: 'Start' }).click();
    expect((await saved(page, space)).results.map(({ status }) => status)).toEqual(['crash', 'pass']);
    expect(await page.evaluate(() => window.crashes)).toBe(1);
  });

  test('a run that is stopped is partial, and has no verdict', async () => {
    const space = await exported(['programs', '--profile', 'gate']);
    const page = await open(space.file);
    await page.getByRole('button', { name: 'Start' }).click();
    await page.getByRole('progressbar').waitFor();
    await page.getByRole('button', { name: 'Stop' }).click();
    expect((await saved(page, space)).partial).toBe(true);
    expect(await page.locator('.outcome').innerText()).toContain('No verdict');
  });
});

describe('without WebGPU', () => {
  const open = withChromium(['--disable-gpu']);

  test('it says so, and offers nothing to start', async () => {
    const page = await open((await exported(['programs/1'])).file);
    expect(await page.getByRole('alert').innerText()).toContain('Nothing was tested');
    expect(await page.locator('h1').innerText()).toBe('This browser has no WebGPU adapter');
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await page.reload();
    await page.getByRole('heading', { name: 'This browser has no WebGPU', exact: true }).waitFor();
    expect(await page.getByRole('button').count()).toBe(0);
  });
});

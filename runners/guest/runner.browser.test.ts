import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statusesOf, workspace } from '../../cli/testing/command.ts';
import { ROOT } from '../testing/fixtures.ts';

const deno = (name) => ({
  runner: 'deno',
  executable: join(ROOT, 'runners/guest/testing/node_modules', name, 'bin.cjs'),
});

const SWIFTSHADER = process.env.SWIFTSHADER_ICD ?? '/usr/lib/chromium/vk_swiftshader_icd.json';
const backends = {
  swiftshader: { runner: 'dawn', env: { VK_ICD_FILENAMES: SWIFTSHADER } },
  'deno-2.7': deno('deno-2.7'),
  'deno-2.9': deno('deno-2.9'),
  chromium: { runner: 'chromium', api: 'd3d12' },
};

test.each(['deno-2.9', 'chromium'])('%s keeps the contract', async (id) => {
  const { all, exitCode } = await workspace({ 'gpuconform.config.json': { backends } }).gpuconform(
    'contract',
    id,
  );
  expect(exitCode, all).toBe(0);
});

test('Chromium does not test SwiftShader in place of a named driver that is missing', async () => {
  const chromium = { runner: 'chromium', env: { VK_ICD_FILENAMES: './absent.json' } };
  const { gpuconform } = workspace({ 'gpuconform.config.json': { backends: { chromium } } });
  const { all, exitCode } = await gpuconform('doctor', '--backend', 'chromium');
  expect([exitCode, all]).toEqual([125, expect.stringContaining('there is no ./absent.json')]);
});

test('one run compares two drivers under Dawn, two versions of Deno, and Chromium', async () => {
  const { gpuconform, results } = workspace({ 'gpuconform.config.json': { backends } });
  const file = join(ROOT, 'suites/regressions/cases/compound-assign-order.json');
  const ids = 'dawn,swiftshader,deno-2.7,deno-2.9,chromium';
  const { all, exitCode } = await gpuconform('check', file, '--backend', ids, '--no-reduce');
  expect(exitCode, all).toBe(1);
  expect(statusesOf(results())).toMatchObject({
    'compound-assign-order@dawn': 'pass',
    'compound-assign-order@swiftshader': 'pass',
    'compound-assign-order@deno-2.7': 'mismatch',
    'compound-assign-order@deno-2.9': 'pass',
    'compound-assign-order@chromium': 'pass',
  });
  expect(results().backends.find(({ id }) => id === 'swiftshader').device).toContain('SwiftShader');
  expect(results().backends.find(({ id }) => id === 'chromium').api).toBe('vulkan');
});

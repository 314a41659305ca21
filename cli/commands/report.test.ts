import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { awkwardRun, resultOf, runOf } from '../../reports/testing/runs.ts';
import { workspace } from '../testing/command.ts';

test('runs from several machines make one report, which says what cannot be compared', async () => {
  const { gpuconform, folder, read } = workspace({
    'one/out/results.json': runOf([resultOf('a/1', 'dawn', 'pass')]),
    'two/out/results.json': runOf([resultOf('a/1', 'dawn', 'crash')], { seed: 2 }),
    'phone.json': awkwardRun(),
  });
  const { exitCode, all } = await gpuconform(
    'report',
    '*/out',
    'one/out/results.json',
    'phone.json',
    '--out',
    'site',
  );
  expect(exitCode, all).toBe(0);
  expect(all).toContain('one/out and two/out cannot be compared');
  expect(all).not.toContain('\u001b');
  const files = readdirSync(join(folder, 'site'));
  expect(files).toHaveLength(8);
  expect(files).toEqual(expect.arrayContaining(['index.html', 'results.csv', 'dawn.svg', 'dawn-2.svg']));
  expect(read('site/dawn.md')).toContain('1 pass');
  expect(read('site/dawn-2.md')).toContain('1 fail');
});

test('a file that holds no run is named, and nothing is written', async () => {
  const { gpuconform, folder } = workspace({ 'bad.json': { version: 1 } });
  const { exitCode, stderr } = await gpuconform('report', 'bad.json');
  expect([exitCode, readdirSync(folder)]).toEqual([2, ['bad.json']]);
  expect(stderr).toContain('bad.json:1:1');
});

test('its own files are replaced', async () => {
  const { gpuconform, read } = workspace({
    'old.json': runOf([resultOf('a/1', 'dawn', 'pass')]),
    'new.json': runOf([resultOf('a/1', 'dawn', 'crash')]),
  });
  for (const file of ['old.json', 'new.json']) expect((await gpuconform('report', file)).exitCode).toBe(0);
  expect(read('gpuconform-report/dawn.md')).toContain('1 fail');
});

test('the badge of a backend that is gone is kept, with a warning', async () => {
  const { gpuconform, read } = workspace({
    'old.json': runOf([resultOf('a/1', 'dawn', 'pass'), resultOf('a/1', 'cuda', 'pass')]),
    'new.json': runOf([resultOf('a/1', 'dawn', 'pass')]),
    'site/logo.svg': '<svg/>',
  });
  expect((await gpuconform('report', 'old.json', '--out', 'site')).stderr).toBe('');
  const { exitCode, stderr } = await gpuconform('report', 'new.json', '--out', 'site');
  expect([exitCode, stderr]).toEqual([0, 'warning: site keeps badges of an earlier report: cuda.svg']);
  expect(read('site/cuda.svg')).toContain('1 pass');
});

test('a run into the folder of a report warns of its badges', async () => {
  const { gpuconform } = workspace({ 'old.json': runOf([resultOf('a/1', 'dawn', 'pass')]) });
  await gpuconform('report', 'old.json', '--out', 'site');
  const { stderr } = await gpuconform('run', 'programs/1', '--backend', 'cpu', '--out', 'site');
  expect(stderr).toContain('warning: site keeps badges of an earlier report: dawn.svg');
});

test.each(['index.html', 'results.csv', 'dawn.md', 'dawn.svg'])("a user's own %s is kept", async (name) => {
  const mine = 'How we use gpuconform';
  const { gpuconform, folder, read } = workspace({
    'run.json': runOf([resultOf('a/1', 'dawn', 'pass')]),
    [`site/${name}`]: mine,
  });
  const { exitCode, stderr } = await gpuconform('report', 'run.json', '--out', 'site');
  expect([exitCode, readdirSync(join(folder, 'site')), read(`site/${name}`)]).toEqual([2, [name], mine]);
  expect(stderr).toContain(`${name}: gpuconform did not write this file`);
});

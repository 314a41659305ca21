import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../testing/command.ts';

const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
// Every kernel but the proof is refused in the same words, so each shard has the same finding.
const env = { FAULT: 'rewrite', FAULT_WHEN: '^(?![^]*dst\\[i\\])', FAULT_FROM: '^', FAULT_TO: '!' };
const RUN = ['run', 'layout/[0-4]', '--backend', 'faulty,cpu', '--jobs', '1', '--no-reduce'];

test('merge gives the unsharded run, gates it, and names a shard that is wrong', async () => {
  const space = workspace({
    'gpuconform.config.json': { backends: { faulty: { runner: 'webgpu', module, env } } },
  });
  const gate = (file) => ['--baseline', file, '--update-baseline'];
  await Promise.all([
    space.gpuconform(...RUN, '--out', 'whole', ...gate('whole.json')),
    space.gpuconform(...RUN, '--out', 'a', '--shard', '1/2'),
    space.gpuconform(...RUN, '--out', 'b', '--shard=2/2'),
  ]);
  const [a, b, whole] = ['a', 'b', 'whole'].map(space.results);
  expect([a.cases.length, b.cases.length]).toEqual([3, 2]);
  expect(a.findings.map(({ id }) => id)).toEqual([b.findings[0].id]);

  expect((await space.gpuconform('merge', 'b', 'a')).exitCode).toBe(1);
  expect((await space.gpuconform('merge', 'b*', 'a*')).exitCode).toBe(1);
  expect((await space.gpuconform('merge', 'b', 'a', ...gate('merged.json'))).exitCode).toBe(0);
  const merged = space.results();
  for (const key of ['backends', 'cases', 'results', 'findings', 'shard'])
    expect(merged[key]).toEqual(whole[key]);
  expect(space.read('merged.json')).toBe(space.read('whole.json'));
  const { file } = merged.findings[0];
  expect(space.read(`gpuconform-out/${file}`)).toBe(space.read(`whole/${file}`));

  const altered = {
    seed: { seed: 2 },
    driver: { backends: b.backends.map((backend) => ({ ...backend, driver: 'newer' })) },
    cut: { partial: true },
    short: { cases: b.cases.slice(1) },
    moved: { backends: b.backends.map((backend) => ({ ...backend, device: 'another processor' })) },
  };
  const known = [{ backend: 'faulty', device: 'another', cases: { [b.cases[0].id]: 'crash' } }];
  space.write('limited.json', { ...JSON.parse(space.read('whole.json')), known });
  for (const [name, change] of Object.entries(altered))
    space.write(`${name}/results.json`, { ...b, ...change });
  symlinkSync('a', join(space.folder, 'link'));
  symlinkSync('a/results.json', join(space.folder, 'a.json'));
  const refusals = [
    [['a', 'b', '--out', 'link'], /a: the merged run would replace this shard/],
    [['a.json', 'b', '--out', 'a'], /a.json: the merged run would replace this shard/],
    [['a'], /missing: shard 2\/2/],
    [['a', 'b', 'b'], /b: shard 2\/2 is repeated/],
    [['a', 'seed'], /seed: shard 2\/2 does not match shard 1\/2 in a, in its seed: 2, not 1/],
    [['a', 'driver'], /driver: shard 2\/2 does not match .* of faulty/],
    [['a', 'cut'], /cut: shard 2\/2 was interrupted/],
    [['a', 'short'], /short: the shard lacks its case layout\/1/],
    [['a', 'moved', '--baseline', 'limited.json'], /moved: shard 2\/2 ran faulty on another processor/],
    [['a', 'whole'], /whole: it is not a shard/],
    [['a', 'b', '--reduce-budget', '5'], /--reduce-budget needs --reduce/],
  ];
  for (const [folders, message] of refusals) {
    const { exitCode, stderr } = await space.gpuconform('merge', ...folders);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
});

test('merge --reduce gives the findings of the unsharded run, on the same devices only', async () => {
  const config = (flags) => ({ backends: { faulty: { runner: 'webgpu', module, env, flags } } });
  const space = workspace({ 'gpuconform.config.json': config(), 'other.json': config(['verbose=1']) });
  const run = ['run', 'layout/[0-3]', '--backend', 'faulty,cpu', '--jobs', '1'];
  const budget = ['--reduce-budget', '40'];
  const gate = (file) => ['--baseline', file, '--update-baseline'];
  await Promise.all([
    space.gpuconform(...run, ...budget, '--out', 'whole', ...gate('whole.json')),
    space.gpuconform(...run, '--no-reduce', '--out', 'a', '--shard', '1/2'),
    space.gpuconform(...run, '--no-reduce', '--out', 'b', '--shard', '2/2'),
  ]);
  const merge = ['merge', 'a', 'b', '--reduce', ...budget];
  expect((await space.gpuconform(...merge, ...gate('merged.json'))).exitCode).toBe(0);
  const [merged, whole] = [space.results(), space.results('whole')];
  expect(whole.findings[0].attempts).toBeGreaterThan(0);
  for (const key of ['cases', 'results', 'findings', 'partial']) expect(merged[key]).toEqual(whole[key]);
  expect(space.read('merged.json')).toBe(space.read('whole.json'));
  const filesIn = (out) =>
    readdirSync(join(space.folder, out, 'findings'), { recursive: true })
      .filter((name) => name.includes('/'))
      .map((name) => [name, space.read(join(out, 'findings', name))]);
  expect(filesIn('gpuconform-out')).toEqual(filesIn('whole'));

  const other = await space.gpuconform(...merge, '--config', 'other.json');
  expect([other.exitCode, other.stderr]).toEqual([2, expect.stringMatching(/another device.* for faulty/)]);
  expect(other.stderr).toMatch(/unexpected failures?, from layout\/\d on faulty/);
  expect(space.results()).toEqual(merged);

  // With every failure known, it opens no backend.
  space.write('gpuconform.config.json', {});
  expect((await space.gpuconform(...merge, '--baseline', 'whole.json')).exitCode).toBe(0);
  for (const out of ['a', 'b']) {
    const part = space.results(out);
    space.write(`${out}/results.json`, { ...part, shard: { ...part.shard, baseline: 'abc' } });
  }
  expect((await space.gpuconform(...merge)).stderr).toContain('--reduce needs the --baseline');
});

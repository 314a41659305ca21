import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { until } from '../../runners/testing/processes.ts';
import { ROOT, workspace } from '../testing/command.ts';

const CASE = join(ROOT, 'suites/regressions/cases/compound-assign-order.json');
const [RIGHT, WRONG, REFUSED, UNBUILDABLE] = ['', '10u 11u', '10u nonesuch', 'unbuildable'];
const said = (exitCode, text) => ({ exitCode, all: expect.stringMatching(text) });

describe('over backends', () => {
  const module = join(ROOT, 'cli/testing/faulty-provider.mjs');
  const env = { FAULT: 'rewrite', FAULT_WHEN: '10u', FAULT_FROM: '10u', FAULT_TO: '11u' };
  const backends = {
    bad: { runner: 'webgpu', module, env },
    good: { runner: 'cpu' },
    absent: { runner: 'webgpu', module: './absent.mjs' },
  };

  test.each([
    [
      'cpu,good,bad,dawn',
      0,
      /bad: mismatch: outp\[1\] is 13, allowed 12\n\nThe verdict first changes at bad/,
    ],
    ['bad,good,cpu', 0, /first changes at good, from mismatch to pass/],
    ['cpu,good', 1, /does not change/],
    ['cpu,absent,bad', 125, /at bad.*Not tested: absent/],
    ['cpu', 2, /two or more backends/],
  ])('%s exits %i', async (list, code, text) => {
    const space = workspace({ 'gpuconform.config.json': { backends } });
    expect(await space.gpuconform('bisect', CASE, '--backend', list)).toMatchObject(said(code, text));
  });

  test("its own answer is replaced, and a user's bisect.json is not", async () => {
    const { gpuconform, read } = workspace({
      'gpuconform.config.json': { backends },
      'mine/bisect.json': '{}',
    });
    const exitInto = async (out) =>
      (await gpuconform('bisect', CASE, '--backend=cpu,good', '--out', out)).exitCode;
    expect([await exitInto('out'), await exitInto('out'), await exitInto('mine')]).toEqual([1, 1, 2]);
    expect(read('mine/bisect.json')).toBe('{}');
  });
});

describe('over commits', () => {
  const BUILD = `! grep -q ${UNBUILDABLE} source && cp source built && echo touched >> count`;

  const IDENTITY = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'].flatMap(
    (setting) => ['-c', setting],
  );

  /** A repository with a commit for each version of a compiler's `source`. */
  function repository(...versions) {
    const module = join(ROOT, 'cli/testing/built-provider.mjs');
    const space = workspace({
      'gpuconform.config.json': { backends: { gpu: { runner: 'webgpu', module } } },
    });
    const git = (...args) => execaSync('git', [...IDENTITY, ...args], { cwd: space.folder }).stdout;
    git('init', '--initial-branch=work');
    versions.forEach((source, i) => {
      space.write('source', source);
      space.write('count', String(i));
      git('add', 'source', 'count');
      git('commit', '-m', `version ${i}`);
    });
    return {
      ...space,
      git,
      state: () => git('status', '--short', '--branch', '--untracked-files=no'),
      bisect: (build = BUILD, range = `HEAD~${versions.length - 1}..HEAD`) =>
        space.gpuconform('bisect', CASE, '--backend', 'gpu', '--git', range, '--build', build),
    };
  }

  test('the config may be in a folder that the older end lacks', async () => {
    const repo = repository(RIGHT, WRONG);
    const { gpu } = JSON.parse(repo.read('gpuconform.config.json')).backends;
    repo.write('up.mjs', `process.chdir('..'); export const { create } = await import('${gpu.module}');`);
    repo.write('conf/config.json', { backends: { gpu: { ...gpu, module: join(repo.folder, 'up.mjs') } } });
    repo.git('add', 'conf');
    repo.git('commit', '--amend', '--no-edit');
    const args = [
      '--config=conf/config.json',
      '--backend=gpu',
      '--git=HEAD~..HEAD',
      '--build=cp source built',
    ];
    expect(await repo.gpuconform('bisect', CASE, ...args)).toMatchObject(said(0, /at \w+ version 1$/));
  });

  test('failed builds and other failures are skipped, and the checkout is put back', async () => {
    const repo = repository(RIGHT, RIGHT, UNBUILDABLE, REFUSED, RIGHT, WRONG, WRONG);
    const outcome = await repo.bisect();
    expect(outcome).toMatchObject(said(0, /from pass to mismatch, at \w+ version 5$/));
    expect(outcome.all).toMatch(/version 3: rejected/);
    expect(JSON.parse(repo.read('gpuconform-out/bisect.json')).suspects).toEqual([
      repo.git('rev-parse', 'HEAD~'),
    ]);
    expect(repo.state()).toBe('## work');
  });

  test('a fix behind a failed build has several suspects', async () => {
    const { all, exitCode } = await repository(WRONG, UNBUILDABLE, RIGHT).bisect();
    expect(all).toMatch(/version 1: the build failed/);
    expect([
      exitCode,
      all
        .split('at one of:')[1]
        .match(/version \d/g)
        .sort(),
    ]).toEqual([125, ['version 1', 'version 2']]);
  });

  /** Merges a branch, forked at `fork`, that has a commit for each of `versions`. */
  function mergeBranch(repo, fork, ...versions) {
    const side = `side-${repo.git('rev-parse', 'HEAD')}`;
    repo.git('switch', '--create', side, fork);
    versions.forEach((source, i) => {
      repo.write('source', source);
      repo.git('commit', '--all', '--allow-empty', '-m', `side ${i}`);
    });
    repo.git('switch', 'work');
    repo.git('merge', '--no-ff', '-m', 'merge', '--strategy-option=theirs', side);
  }

  test('a branch that never had the bug is not taken for its fix', async () => {
    const repo = repository(RIGHT, WRONG, WRONG, RIGHT);
    mergeBranch(repo, 'HEAD~3', ...Array(6).fill(RIGHT));
    mergeBranch(repo, 'HEAD~2', WRONG, WRONG);
    const outcome = await repo.bisect(BUILD, 'HEAD~4..HEAD');
    expect(outcome).toMatchObject(said(0, /from mismatch to pass, at \w+ version 3$/));
  });

  test('a bug is followed into a branch that forked before the older end', async () => {
    const repo = repository(RIGHT, RIGHT, RIGHT);
    mergeBranch(repo, 'HEAD~2', WRONG, WRONG);
    expect(await repo.bisect()).toMatchObject(said(0, /from pass to mismatch, at \w+ side 0$/));
  });

  test('a branch whose fork point does not build leaves its merge a suspect too', async () => {
    const repo = repository(UNBUILDABLE, RIGHT, RIGHT);
    mergeBranch(repo, 'HEAD~2', WRONG);
    expect(await repo.bisect()).toMatchObject(said(125, /at one of:\s+\w+ side 0\s+\w+ merge$/));
  });

  test('a merge that a build leaves open is undone', async () => {
    const repo = repository(RIGHT, WRONG);
    repo.git('switch', '--create', 'hot', 'HEAD~');
    repo.write('fix', '');
    repo.git('add', 'fix');
    repo.git('commit', '-m', 'hot fix');
    repo.git('switch', 'work');
    const merge = `git ${IDENTITY.join(' ')} merge --no-commit --no-ff hot`;
    expect(await repo.bisect(`${merge} && ${BUILD}`)).toMatchObject(said(0, /at \w+ version 1$/));
    expect([existsSync(join(repo.folder, 'fix')), repo.state()]).toEqual([false, '## work']);
  });

  test("a build's daemon is not waited for, and an edit that git overlooks is kept", async () => {
    const repo = repository(RIGHT, WRONG);
    repo.write('settings', 'theirs');
    repo.git('add', 'settings');
    repo.git('commit', '-m', 'settings');
    repo.write('source', RIGHT);
    repo.git('commit', '--all', '-m', 'fix');
    repo.git('update-index', '--assume-unchanged', 'settings');
    repo.write('settings', 'mine');
    const daemon = '(while [ -e settings -a ! -e over ]; do sleep 1; done &)';
    expect(await repo.bisect(`${daemon}; ${BUILD}`)).toMatchObject(said(0, /at \w+ fix$/));
    repo.write('over', '');
    expect([repo.read('settings'), repo.state()]).toEqual(['mine', '## work']);
  });

  test('a checkout that cannot be put back does not lose the answer', async () => {
    const repo = repository(RIGHT, RIGHT);
    repo.write('source', WRONG);
    repo.write('built', WRONG);
    repo.git('add', 'source', 'built');
    repo.git('commit', '-m', 'culprit');
    const outcome = await repo.bisect();
    expect(outcome).toMatchObject(said(2, /go back with: git switch work/));
    expect(outcome.stdout).toMatch(/at \w+ culprit$/);
  });

  test('a checkout with changes is refused and left alone', async () => {
    const repo = repository(RIGHT, WRONG);
    repo.write('source', 'my work');
    repo.write('gpuconform-out/bisect.json', '{ "version": 1, "suspects": [], "steps": [] }');
    expect(await repo.bisect()).toMatchObject(said(2, /has changes/));
    expect(existsSync(join(repo.folder, 'gpuconform-out/bisect.json'))).toBe(false);
    expect(repo.read('source')).toBe('my work');
  });

  test('an untracked file that an older commit has is not overwritten', async () => {
    const repo = repository(RIGHT, RIGHT);
    repo.git('rm', '--cached', 'source');
    repo.git('commit', '-m', 'untrack');
    repo.write('source', 'my work');
    expect(await repo.bisect('false')).toMatchObject(said(2, /would be overwritten/));
    expect([repo.read('source'), repo.state()]).toEqual(['my work', '## work']);
  });

  test('an interruption ends the build and puts the checkout back', async () => {
    const repo = repository(RIGHT, WRONG);
    const running = repo.bisect('echo touched >> count; touch started; sleep 600');
    await until(() => existsSync(join(repo.folder, 'started')));
    running.kill('SIGINT');
    expect(await running).toMatchObject(said(125, /Interrupted/));
    expect(repo.state()).toBe('## work');
  });
});

import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../runners/testing/fixtures.ts';
import { removeStaleFindings, writeFinding } from './out-folder.ts';

test('a finding that is written again replaces our files, and keeps those that were edited', () => {
  const out = folderWith();
  const folder = join(out, 'findings/id');
  const write = (text) =>
    writeFinding(out, 'id', new Map(['case.wgsl', 'log.txt'].map((name) => [name, text])));
  write('first');
  writeFileSync(join(folder, 'case.wgsl'), 'mine');
  write('mine');
  write('second');
  expect(readdirSync(folder).map((name) => `${name} ${readFileSync(join(folder, name))}`)).toEqual([
    'case.wgsl second',
    expect.stringMatching(/^edited-\w{8}-case.wgsl mine$/),
    'log.txt second',
  ]);
});

test("an earlier run's findings are removed only by a run that has results", () => {
  const out = folderWith();
  writeFinding(out, 'id', new Map([['case.wgsl', 'text']]));
  const leftBy = (results) => {
    removeStaleFindings(out, { findings: [], results });
    return readdirSync(join(out, 'findings'));
  };
  expect([leftBy([]), leftBy([{}])]).toEqual([['id'], []]);
});

test('findings are kept by a run that read one, through whatever link', () => {
  const [out, link] = [folderWith(), join(folderWith(), 'link')];
  symlinkSync(out, link);
  writeFinding(out, 'id', new Map([['case.wgsl', 'text']]));
  const run = { findings: [], results: [{}] };
  removeStaleFindings(link, run, [join(out, 'findings/id/case.wgsl')]);
  removeStaleFindings(out, run, [join(link, 'findings/id/case.wgsl')]);
  expect(readdirSync(join(out, 'findings/id'))).toEqual(['case.wgsl']);
});

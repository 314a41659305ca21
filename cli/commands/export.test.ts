import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { generateCase } from '../../harness/engine/suite.ts';
import { unpackAssignment } from '../export/assignment.ts';
import { suiteOf } from '../suites.ts';
import { ROOT, workspace } from '../testing/command.ts';

const INCREMENT =
  '@group(0) @binding(0) var<storage, read_write> a: array<u32>; @compute @workgroup_size(1) fn f() { a[0]++; }';

function payloadOf(read) {
  const packed = /id="payload"[^>]*>([^<]*)/.exec(read('gpuconform-page/index.html'))[1];
  return gunzipSync(Buffer.from(packed, 'base64')).toString();
}

test('generated cases travel as ids, and those from files as data, with no path of this machine', async () => {
  const { gpuconform, read } = workspace();
  const id = 'regressions/loop-var-not-rezeroed';
  expect((await gpuconform('export', 'programs/1', id, '--seed', '7')).exitCode).toBe(0);
  const json = payloadOf(read);
  const [generated, embedded] = unpackAssignment(json).tasks;
  expect(generated.planned).toMatchObject({ wanted: ['programs/1'], seed: 7 });
  expect(embedded.sets[0].buffers).toEqual(generateCase(suiteOf(id), [id], 7).buffers);
  expect(json).not.toContain(`${ROOT}/suites`);
});

test('the page has no source that a browser cannot run, and what prepare wrote gets a warning', async () => {
  const { gpuconform, read } = workspace({
    'k.wgsl': INCREMENT,
    'k.cl': 'kernel void entry(global uint *a) { a[0] += SECRET; }',
    'make.cjs': "require('fs').writeFileSync(process.argv[2], Buffer.of(7, 0, 0, 0));",
    'c.json': {
      version: 1,
      kernel: 'k.wgsl',
      workgroups: [1],
      prepare: [process.execPath, 'make.cjs', '{prepared}/a.bin'],
      buffers: { a: { file: '{prepared}/a.bin' } },
      native: { opencl: { file: 'k.cl', options: ['-DSECRET=1'] } },
    },
  });
  const { exitCode, all } = await gpuconform('export', 'c.json', '--allow-commands');
  expect(exitCode, all).toBe(0);
  const json = payloadOf(read);
  expect([...unpackAssignment(json).tasks[0].sets[0].buffers[0].bytes]).toEqual([7, 0, 0, 0]);
  expect(json).not.toContain('SECRET');
  expect(all).toMatch(/does not need gpuconform-page.prepared/);
});

test.each([[['a/case.json', 'b/case.json']], [['*/case.json']]])(
  'files of one name are told apart by their folders, as in check: %j',
  async (paths) => {
    const file = { version: 1, kernel: '../k.wgsl', workgroups: [1], buffers: { a: { u32: [1] } } };
    const { gpuconform, read } = workspace({ 'k.wgsl': INCREMENT, 'a/case.json': file, 'b/case.json': file });
    expect((await gpuconform('export', ...paths)).exitCode).toBe(0);
    expect(unpackAssignment(payloadOf(read)).tasks.map(({ sets }) => sets[0].id)).toEqual([
      'a/case',
      'b/case',
    ]);
  },
);

test.each([
  [['k.wgsl'], 'k.wgsl:1:'],
  [['programs', 'k.wgsl'], 'either files or patterns'],
  [['sets.json'], 'past the limit'],
  [['programs', '!programs'], 'no case'],
  [['programs/1', '--out', 'site'], 'did not write this file'],
])('export %j is refused', async (args, message) => {
  const { exitCode, stderr } = await workspace({
    'k.wgsl': 'fn (',
    'site/index.html': 'How we use gpuconform',
    'a.wgsl': INCREMENT,
    'sets.json': {
      version: 1,
      kernel: 'a.wgsl',
      workgroups: [1],
      inputSets: 1000,
      buffers: { a: { random: 40_000 } },
    },
  }).gpuconform('export', ...args);
  expect(exitCode).toBe(2);
  expect(stderr).toContain(message);
});

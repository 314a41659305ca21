import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimFolder, writeFinding } from '../out-folder.ts';
import { statusesOf, workspace } from '../testing/command.ts';

const kernel = (body) => `struct Particle { pos: vec3f, vel: vec3f }
@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  ${body}
}
`;
const DOUBLE = kernel('particles[id.x].vel *= 2;');
const particle = (x) => ({ pos: [0, 0, 0], vel: [x, 1, 1] });
const caseFile = (more = {}) => ({
  version: 1,
  kernel: 'k.wgsl',
  workgroups: [1],
  buffers: { particles: { value: [1, 2, 3, 4].map(particle) } },
  ...more,
});
const check = (space, ...args) => space.gpuconform('check', '--no-reduce', ...args);

const twin = (factor) => `__kernel void advance(uint count, __global float *p) {
  uint i = get_global_id(0);
  if (i < count) for (int k = 4; k < 7; k++) p[8 * i + k] *= i == 2 && k == 4 ? ${factor} : 2;
}`;
const native = { opencl: { file: 'k.cl', entryPoint: 'advance', arguments: [{ u32: [4] }, 'particles'] } };

test('a hand-written version that drifts from the WGSL is shown by name and type', async () => {
  const space = workspace({ 'k.wgsl': DOUBLE, 'k.cl': twin(2), 'step.json': caseFile({ native }) });
  expect((await check(space, 'step.json', '--backend', 'dawn,opencl')).exitCode).toBe(0);
  space.write('k.cl', twin(3));
  const { exitCode, stdout } = await check(space, 'step.json', '--backend', 'dawn,opencl');
  expect(exitCode).toBe(1);
  expect(statusesOf(space.results())).toEqual({ 'step@dawn': 'pass', 'step@opencl': 'mismatch' });
  expect(stdout).toMatch(/particles\[2\]\.vel\.x: f32[\s\S]*allowed +6.*\n +actual +9/);
});

test('an expectation that conflicts with the reference fails cpu', async () => {
  const expected = { particles: { value: [1, 2, 3, 4].map(particle) } };
  const space = workspace({ 'k.wgsl': DOUBLE, 'c.json': caseFile({ expect: expected }) });
  expect((await check(space, 'c.json', '--backend', 'cpu')).exitCode).toBe(1);
  expect(statusesOf(space.results())).toEqual({ 'c@cpu': 'mismatch' });
});

test.each([
  ['race', 'particles[0].pos.x = f32(id.x);'],
  ['out-of-bounds', 'particles[id.x + 1].pos.x = 1;'],
])('a kernel with a %s is told its line, and does not pass', async (kind, body) => {
  const space = workspace({
    'k.wgsl': kernel(body),
    'c.json': caseFile(),
    'expect.json': caseFile({ expect: caseFile().buffers }),
    'tolerance.json': caseFile({ tolerance: { particles: { abs: 100 } } }),
  });
  const { exitCode, stdout } = await check(
    space,
    'c.json',
    'expect.json',
    'tolerance.json',
    '--backend',
    'dawn',
  );
  expect(exitCode).toBe(125);
  expect(space.results().results.map(({ status }) => status)).toEqual(new Array(3).fill('undetermined'));
  expect(stdout).toMatch(new RegExp(`k.wgsl:5:\\d+: ${kind}: `));
  expect(stdout).toMatch(/values checked +0 \(0%\)/);
});

test('a bare kernel gets inputs, takes flags, and saves a case that gives the same result', async () => {
  const space = workspace({ 'k.wgsl': DOUBLE });
  const flags = ['--workgroups', '2', '--length', 'particles=9', '--save', 'saved'];
  const { exitCode, stderr } = await check(space, 'k.wgsl', '--backend', 'dawn', ...flags);
  expect(exitCode).toBe(0);
  expect(stderr).toContain('2x1x1 workgroups on particles[9]');
  const { results } = space.results();
  expect(results[0].checked + results[0].undetermined).toBe(24);
  await check(space, 'saved/k.json', '--backend', 'dawn');
  expect(space.results().results).toEqual(results);
  expect((await check(space, 'k.wgsl', '--backend', 'dawn', '--save', 'saved')).stderr).toMatch(
    /would overwrite/,
  );
});

test('a byte-order mark, CRLF, Unicode names and spaces in paths change nothing', async () => {
  const saved = (text) => `\ufeff${text.replaceAll('particles', '粒子').replaceAll('\n', '\r\n')}`;
  const space = workspace({
    'k.wgsl': DOUBLE,
    'plain.json': caseFile(),
    'mes cas/é k.wgsl': saved(DOUBLE),
    'mes cas/un été.json': saved(JSON.stringify(caseFile({ kernel: 'é k.wgsl' }), undefined, 2)),
  });
  expect((await check(space, 'plain.json', 'mes cas/un été.json', '--backend', 'dawn,opencl')).exitCode).toBe(
    0,
  );
  expect(
    space.results().results.map((result) => `${result.case} ${result.status} ${result.checked}`),
  ).toEqual(['plain pass 12', 'plain pass 12', 'un été pass 12', 'un été pass 12']);
});

test('a bad file exits 2 with its place and cause, and the good ones still run', async () => {
  const space = workspace({
    'k.wgsl': DOUBLE,
    'good.json': caseFile(),
    'typo.wgsl': kernel('particles[id.x].vell *= 2;'),
    'broken.json': '{\n  "version": 1,\n}',
    'endless.wgsl': kernel('while id.x < 9 {}'),
    'endless.json': caseFile({ kernel: 'endless.wgsl', buffers: {} }),
  });
  const { exitCode, stderr } = await check(
    space,
    'typo.wgsl',
    'good.json',
    'broken.json',
    'gone.json',
    'endless.json',
    '--backend',
    'cpu',
  );
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/typo.wgsl:5:\d+: .*vell/);
  expect(stderr).toMatch(/broken.json:3:1: not valid JSON/);
  expect(stderr).toMatch(/gone.json: cannot read it: no such file/);
  expect(stderr).toMatch(/endless.wgsl:5:\d+: .*step/);
  expect(statusesOf(space.results())).toEqual({ 'good@cpu': 'pass' });
  expect(space.results().unusable.map(({ file }) => file)).toEqual([
    'typo.wgsl',
    'broken.json',
    'gone.json',
    'endless.wgsl',
  ]);
});

test('files of one name are told apart by their folders, if those differ', async () => {
  const files = { 'k.wgsl': DOUBLE, 'b/case.wgsl': DOUBLE };
  for (const name of ['a/case', 'b/case', 'b/other'])
    files[`${name}.json`] = caseFile({ kernel: '../k.wgsl' });
  const space = workspace(files);
  const paths = ['a/case.json', 'b/case.json', 'b/other.json', 'b/case.wgsl'];
  const { exitCode, stderr } = await check(space, ...paths, '--backend', 'cpu');
  expect(space.results().results.map((result) => result.case)).toEqual(['a/case', 'b/case', 'other']);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/b\/case.wgsl: .* same name .* b\/case.json/),
  ]);
});

test('an invalid kernel passes when it is refused', async () => {
  const invalid = { version: 1, kernel: 'k.wgsl', entryPoint: 'main', invalid: true };
  const space = workspace({ 'k.wgsl': kernel('_ = id.x / 0u;'), 'c.json': invalid });
  await check(space, 'c.json', '--backend', 'dawn,wgpu-native,opencl');
  expect(statusesOf(space.results())).toEqual({
    'c@dawn': 'pass',
    'c@wgpu-native': 'accepted',
    'c@opencl': 'unsupported',
  });
});

test('a kernel that writes nothing is told so', async () => {
  const space = workspace({ 'k.wgsl': kernel('_ = particles[id.x];') });
  const { exitCode, stdout } = await check(space, 'k.wgsl', '--backend', 'cpu');
  expect(exitCode).toBe(125);
  expect(stdout).toContain('the kernel writes to no buffer');
});

test.each([
  ['is not valid', 'out/findings/id/case.json', 2],
  ["is named by the user's own case", 'mine.json', 0],
])('a finding is kept if its kernel %s', async (_, file, exitCode) => {
  const space = workspace({
    'k.wgsl': DOUBLE,
    'sound.json': caseFile(),
    'mine.json': caseFile({ kernel: 'out/findings/id/k.wgsl' }),
  });
  const files = { 'case.json': JSON.stringify(caseFile()), 'k.wgsl': exitCode === 0 ? DOUBLE : 'oops' };
  const out = join(space.folder, 'out');
  claimFolder(out);
  writeFinding(out, 'id', new Map(Object.entries(files)));
  expect((await check(space, 'sound.json', file, '--backend', 'cpu', '--out', 'out')).exitCode).toBe(
    exitCode,
  );
  expect(space.read('out/findings/id/case.json')).toBe(files['case.json']);
});

import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { ROOT, workspace } from './testing/command.ts';

const TESTS = `import fc from 'fast-check';
import { createCase } from 'gpuconform';
import { conformance } from 'gpuconform/vitest';

const kernel = (body: string) =>
  \`@group(0) @binding(0) var<storage, read_write> x: f32; @compute @workgroup_size(1) fn main() { \${body} }\`;
const caseOf = (id: string, body: string, x: number, wanted?: number) =>
  createCase({
    id,
    wgsl: kernel(body),
    workgroups: [1],
    buffers: { x: Float32Array.of(x) },
    expect: wanted === undefined ? {} : { x: { f32: [wanted] } },
  });

const gpu = await conformance({ backends: ['cpu'] });
gpu.suites(['regressions/{int-div-edge,empty-if-arms,long-loop}'], { baseline: 'known.json' });
gpu.suites(['operators/add/i32/storage'], { baseline: 'empty.json' });
gpu.cases('absent.json', caseOf('right', 'x *= 2;', 2), caseOf('unknowable', 'x = 1 / x;', 0));
// @ts-expect-error: this is an option of conformance
gpu.property('holds', fc.nat(99).map((x) => caseOf('a', 'x *= 2;', x, 2 * x)), { numRuns: 3, minChecked: 1 });
gpu.property('fails', fc.nat(99).map((x) => caseOf('b', 'x = min(x, 50);', x, x)));
const large = createCase({
  wgsl: kernel('x = 0;'),
  workgroups: [1],
  buffers: { x: new Float32Array(2000).fill(1) },
  expect: { x: new Float32Array(2000).fill(1) },
});
gpu.property('fails on much data', fc.constant(large));
const racing = (groups: number) =>
  createCase({ wgsl: kernel('x += 1;'), workgroups: [groups], buffers: { x: Float32Array.of(1) } });
gpu.property('races at times', fc.constantFrom(1, 2).map(racing), { numRuns: 9 });
gpu.cases(new URL('file:///absent.json'));

const strict = await conformance({ backends: ['cpu'], minChecked: 0.75 });
const inverse = (id: string, ...x: number[]) =>
  createCase({
    id,
    wgsl: kernel('x = 1 / x;').replace('f32', 'vec4f'),
    workgroups: [1],
    buffers: { x: Float32Array.from(x) },
    defaultTolerance: false,
  });
const [most, half] = [inverse('most', 1, 1, 1, 0), inverse('half', 1, 1, 0, 0)];
strict.cases(most, half, caseOf('idle', '_ = x;', 0));
strict.cases(createCase({ id: 'invalid', wgsl: kernel('x = true;'), invalid: true }));
strict.property('half of all', fc.constant(half), { numRuns: 2 });
strict.property('races, strictly', fc.constantFrom(1, 2).map(racing), { numRuns: 9 });
// @ts-expect-error: there is no such profile
() => gpu.suites([], { profile: 'huge' });
`;

test("in a user's project, the types resolve and each verdict is a test's", async () => {
  const cases = { 'regressions/empty-if-arms': 'crash', 'regressions/long-loop': 'skip' };
  const { folder: cwd, read } = workspace({
    'package.json': { type: 'module' },
    'gpu.test.ts': TESTS,
    'known.json': {
      version: 1,
      generator: GENERATOR_VERSION,
      seed: 1,
      known: [{ backend: 'cpu', cases }],
      passed: {},
    },
    'empty.json': { version: 1, generator: GENERATOR_VERSION, seed: 1, known: [], passed: {} },
    'vitest.config.js': 'export default { test: { server: { deps: { external: [/dist/] } } } };',
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/gpuconform'));
  for (const name of ['vitest', 'fast-check'])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  const run = execa({ cwd, preferLocal: true, localDir: ROOT, reject: false, all: true });

  const types = await run`tsc --noEmit --strict --skipLibCheck --module nodenext --target es2023 gpu.test.ts`;
  expect([types.exitCode, types.all]).toEqual([0, '']);

  const { all } = await run`vitest run --reporter=default --reporter=json --outputFile=tests.json`;
  expect(all.match(/\w+.json has no record of \w+/g)).toEqual(['empty.json has no record of cpu']);
  expect(all.match(/\w+\(\) ignores the option \S+/g)).toEqual([
    'property() ignores the option "minChecked".',
  ]);
  const [{ assertionResults }] = JSON.parse(read('tests.json')).testResults;
  const outcomes = assertionResults.map((each) => [each.title, `${each.status} ${each.failureMessages}`]);
  expect(Object.fromEntries(outcomes)).toEqual({
    'regressions/int-div-edge': 'passed ',
    'regressions/empty-if-arms': expect.stringMatching(/^failed .*fixed against the baseline/s),
    'regressions/long-loop': 'skipped ',
    'operators/add/i32/storage': 'passed ',
    'absent.json': expect.stringMatching(/^failed .*cannot read it/),
    right: 'passed ',
    unknowable: 'skipped ',
    holds: 'passed ',
    'fails on much data': expect.stringContaining(
      `in base64:\n${Buffer.from(new Float32Array(2000).fill(1).buffer).toString('base64')}`,
    ),
    'races at times': 'skipped ',
    'file:///absent.json': expect.stringMatching(/^failed .*cannot read it/),
    most: 'passed ',
    invalid: 'passed ',
    half: expect.stringMatching(/^failed .*only 2 of 4 values/),
    idle: expect.stringMatching(/^failed .*only 0 of 0 values/),
    'half of all': expect.stringMatching(/^failed .*only 4 of 8 values/),
    'races, strictly': expect.stringMatching(/^failed .*data race/s),
    fails: expect.stringMatching(/^failed .*mismatch: b on cpu.*allowed +51\n +actual +50.*case.json/s),
  });
});

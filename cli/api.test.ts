import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { unrulySpec } from '../runners/testing/fixtures.ts';
import { CannotTestError, createCase, InputError, isFailure, loadCase, openTesters } from './api.ts';
import { ROOT, workspace } from './testing/command.ts';

const wgsl = `@group(0) @binding(0) var<storage, read_write> x: array<u32>;
@compute @workgroup_size(1) fn main() {
  let unused = x[0] + 1u;
  x[0] = min(x[0], 1000u);
}`;
const caseWith = (values, more) =>
  createCase({ wgsl, workgroups: [1], buffers: { x: Uint32Array.from(values) }, ...more });
const inputs = fc.array(fc.nat(), { minLength: 1 });

const [cpu] = await openTesters({ backends: ['cpu'] });
afterAll(() => cpu.close());

async function testerOf(entry) {
  const { folder } = workspace({ 'config.json': { backends: { gpu: entry } } });
  return (await openTesters({ backends: ['gpu'], config: join(folder, 'config.json') }))[0];
}

test('cases and suites are judged, also when calls overlap', async () => {
  const [wrong, right, suite] = await Promise.all([
    cpu.check(caseWith([7], { id: 'mine', expect: { x: Buffer.of(8, 0, 0, 0) } })),
    cpu.check(caseWith([7])),
    cpu.run(['regressions/int-div-edge']),
  ]);
  expect(wrong).toMatchObject({
    case: 'mine',
    status: 'mismatch',
    differences: [{ actual: '7', allowed: '8' }],
  });
  expect([right.status, suite.map(({ status }) => status)]).toEqual(['pass', ['pass']]);
  expect([wrong, right, wrong.status, right.status].map(isFailure)).toEqual([true, false, true, false]);
});

test('a property shrinks the inputs, and then the kernel', async () => {
  const env = {
    FAULT: 'rewrite',
    FAULT_WHEN: 'min',
    FAULT_FROM: 'min(\\(.*\\))',
    FAULT_TO: '(min$1 % 512u)',
  };
  const gpu = await testerOf({
    runner: 'webgpu',
    module: join(ROOT, 'cli/testing/faulty-provider.mjs'),
    env,
  });
  const { counterexample } = await gpu.checkProperty(inputs.map((values) => caseWith(values)));
  await gpu.close();
  expect(counterexample.result.differences).toMatchObject([{ allowed: '512', actual: '0' }]);
  expect(counterexample.subject.dispatches[0].kernel.text).not.toContain('unused');
});

test('a property that holds gives every result, and a case that is not valid is no counterexample', async () => {
  const outcome = await cpu.checkProperty(
    inputs.map((values) => caseWith(values)),
    { numRuns: 5 },
  );
  expect([outcome.counterexample, outcome.results.length]).toEqual([undefined, 5]);
  await expect(cpu.checkProperty(fc.constant({ ...caseWith([1]), buffers: [] }))).rejects.toThrow(InputError);
});

test.each([
  ['timeout', 0],
  ['interruptAfterTimeLimit', 0],
  ['skipAllAfterTimeLimit', 0],
  ['plugins', [fc.timeout(0)]],
  ['examples', [[1]]],
])("fast-check's global %s does not cut a property short", async (setting, value) => {
  fc.configureGlobal({ [setting]: value });
  onTestFinished(() => fc.resetConfigureGlobal());
  const wrong = fc.constant(caseWith([7], { expect: { x: Uint32Array.of(8) } }));
  const { results, counterexample } = await cpu.checkProperty(wrong);
  expect([results.length, counterexample.result.status]).toEqual([1, 'mismatch']);
});

test('a failure stands when the arbitrary shrinks to what is no case', async () => {
  const cases = fc
    .integer({ min: 0, max: 50_000 })
    .map((groups) => caseWith([7], { workgroups: [Math.min(groups, 1)], expect: { x: Uint32Array.of(8) } }));
  const { counterexample } = await cpu.checkProperty(cases);
  expect(counterexample.result.status).toBe('mismatch');
  const none = fc.constant(0).map((groups) => caseWith([7], { workgroups: [groups] }));
  await expect(cpu.checkProperty(none)).rejects.toThrow('workgroups[0]');
});

test('an option that a call does not take gets a warning', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const [tester] = await openTesters({ backends: ['cpu'], timeOut: 1, unset: undefined });
  await tester.run(['regressions/int-div-edge'], { seed: 2, baseline: 'known.json' });
  await tester.checkProperty(fc.constant(caseWith([1])), { numRuns: 1, minChecked: 1 });
  await tester.close();
  expect(printed.mock.calls.flat()).toEqual([
    'warning: openTesters() ignores the option "timeOut". It takes backends, config, timeout',
    'warning: run() ignores the option "baseline". It takes profile, seed',
    'warning: checkProperty() ignores the option "minChecked". It takes numRuns, seed, shrinkBudget',
  ]);
});

test('a case file is found by its URL', () => {
  const { folder } = workspace({
    'clamp.wgsl': wgsl,
    'clamp.json': { version: 1, kernel: 'clamp.wgsl', workgroups: [1], buffers: { x: { u32: [7] } } },
  });
  const path = join(folder, 'clamp.json');
  expect(loadCase(pathToFileURL(path))).toEqual(loadCase(path));
});

test('bad input and a missing backend are errors', async () => {
  expect(() => createCase({ kernel: 'clamp.wgsl', workgroups: [1] })).toThrow(/^createCase\(\): wgsl: /);
  expect(() => caseWith([1], { wgsl: 'fn f( {' })).toThrow(/^kernel.wgsl:1:7: /);
  expect(() => caseWith([1], { workgroups: [0] })).toThrow(/^createCase\(\): workgroups\[0\]/);
  expect(() => caseWith([1], { buffers: { x: { f32: [-0] } } })).toThrow(/typed array/);
  expect(() => caseWith([1], { buffers: { x: Float64Array.of(1) } })).toThrow(/x: WGSL has no 64-bit floats/);
  await expect(testerOf({ runner: 'webgpu', module: './absent.mjs' })).rejects.toThrow(CannotTestError);
});

test.each([
  [{ expect: Promise.resolve({ x: Uint32Array.of(7) }) }, /expect: .* Promise/],
  [{ expect: new Map([['x', Uint32Array.of(7)]]) }, /expect: .* Map/],
  [{ expect: { x: () => Uint32Array.of(7) } }, /x: .* Function/],
  [{ expect: new Map([['x', Uint32Array.of(7)]]).entries() }, /expect: .* Map Iterator/],
  [{ expect: { x: undefined } }, /expect.x is undefined/],
  [{ buffers: { x: { u32: [7n] } } }, /BigInt/],
  [{ wgsl: { default: wgsl } }, /wgsl: expected/],
])('createCase names what is not plain data in %o', (given, reason) => {
  expect(() => caseWith([1], given)).toThrow(InputError);
  expect(() => caseWith([1], given)).toThrow(reason);
});

test.each([
  [{ backend: ['cuda'] }, 'the option is "backends"'],
  [['cpu'], 'not a list'],
  [{ backends: 'cpu' }, 'backends: expected a list'],
  [{ backends: ['cpu'], timeout: 0 }, 'timeout: expected a positive number'],
  [{ backends: ['cpu'], timeout: '30s' }, 'timeout: expected a positive number'],
])('no tester is opened with %j', async (options, reason) => {
  await expect(openTesters(options)).rejects.toThrow(reason);
});

test('a string is not taken for a case or a list of patterns', async () => {
  await expect(cpu.check('sum.json')).rejects.toThrow('expected a case');
  await expect(cpu.checkProperty(fc.constant('sum.json'))).rejects.toThrow('expected a case');
  await expect(cpu.run('programs/0')).rejects.toThrow('patterns: expected a list');
});

test('exclusions that leave no case are an error', async () => {
  await expect(cpu.run(['programs/0', '!programs'])).rejects.toThrow('leave no case');
});

test.each([
  [{ profile: 'Full' }, 'profile: expected one of smoke, gate, full'],
  [{ seed: Number.NaN }, 'seed: expected a number'],
])('no suite is run with %o', async (options, reason) => {
  await expect(cpu.run(['programs/0'], options)).rejects.toThrow(reason);
});

test('an expected Float32Array says that integers hold floats', () => {
  const { buffers } = caseWith([0], { expect: { x: Float32Array.of(1) }, tolerance: { x: { rel: 0.1 } } });
  expect(buffers[0].element).toBe('f32');
});

test('a backend that dies on everything is given up', async () => {
  const { id: _, ...entry } = unrulySpec();
  const tester = await testerOf(entry);
  const results = await tester.run(['layout/{1..6}']);
  await tester.close();
  expect(results.at(-1)).toMatchObject({
    status: 'error',
    message: expect.stringContaining('however plain'),
  });
});

import { expect, test } from 'vitest';
import { saveCase } from '../../harness/results/save-case.ts';
import { loadCaseFile, openVariant } from './load.ts';
import { variantsOf } from './variants.ts';

const filesOf = (contents) => ({
  read: (path) =>
    typeof contents[path] === 'string' ? new TextEncoder().encode(contents[path]) : contents[path],
  resolve: (_from, name) => name,
});
const KERNEL = `struct P { mass: f32, id: u32 } @group(0) @binding(0) var<storage, read_write> p: array<P>;
  @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { p[i].mass *= 2; }`;
const withCase = (more) =>
  filesOf({
    'k.wgsl': KERNEL,
    'c.json': JSON.stringify({ version: 1, kernel: 'k.wgsl', workgroups: [1], ...more }),
  });

test('variants fill in values and keys, keep their types, and have ids in a fixed order', () => {
  const variants = { T: ['a"b'], N: [1, 2], size: { small: { W: 8 } } };
  const found = variantsOf(withCase({ variants, x: { '{N}': ['{N}', '{T}.{W}', '{other}'] } }), 'c.json');
  expect(found.map(({ id }) => id)).toEqual(['c/N=1,T=a"b,size=small', 'c/N=2,T=a"b,size=small']);
  expect(JSON.parse(found[1].text).x).toEqual({ 2: [2, 'a"b.8', '{other}'] });
});

test.each([
  [{ variants: { A: new Array(40).fill(1), B: new Array(40).fill(1) } }, /1600 variants is past the limit/],
  [{ variants: { N: [1, 2] } }, /c.json:1:\d+: variants: "\{N\}" stands nowhere in the file/],
  [{ variants: { size: { a: { N: 1, M: 2 } } }, workgroups: ['{N}'] }, /"\{M\}" stands nowhere/],
  [{ variants: { N: [1], size: { a: { N: 3 } } }, workgroups: ['{N}'] }, /two axes set "N"/],
  [{ variants: { size: { a: { N: 1 }, b: {} } }, workgroups: ['{N}'] }, /size=b does not set "N"/],
  [{ variants: { N: [4, 4] }, workgroups: ['{N}'] }, /N=4 is listed twice/],
  [{ prepare: 'make kernels' }, /prepare: expected a list/],
  [{ inputSets: 2, buffers: { p: { bytes: 16 } } }, /inputSets: no buffer is "random"/],
  [{ opaque: true, entryPoint: 'main', buffers: { p: { bytes: 16 } } }, /bindings: this key is required/],
  [{ buffers: { p: { bytes: 16, image: { width: 3, height: 2, format: 'r32float' } } } }, /needs 24 bytes/],
])('refuses %#', (more, message) => {
  const files = withCase(more);
  expect(() => openVariant(files, variantsOf(files, 'c.json')[0]).inputSet(0)).toThrow(message);
});

test('a file with a command is not loaded as if it had none', () => {
  expect(() => loadCaseFile(withCase({ twin: ['x'] }), 'c.json')).toThrow(/twin: only the check command/);
});

test.each([
  [true, false],
  [{ fields: { id: [0, 9] } }, false],
  [{ fields: { mass: [1, 2] } }, true],
])('with random %j the default tolerance is %s, and stays so once saved', (random, held) => {
  const subject = loadCaseFile(withCase({ buffers: { p: { random } } }), 'c.json');
  expect(subject.defaultTolerance).toBe(held);
  expect(loadCaseFile(filesOf(Object.fromEntries(saveCase(subject))), 'case.json').defaultTolerance).toBe(
    held,
  );
});

test.each([
  ['out = inp;', true],
  ['out += inp;', false],
  ['let p = &out; out = inp + *p;', false],
])('edge values in the output of %s leave the default tolerance %s', (body, held) => {
  const files = filesOf({
    'k.wgsl': `@group(0) @binding(0) var<storage> inp: f32; @group(0) @binding(1) var<storage, read_write> out: f32;
      @compute @workgroup_size(1) fn main() { ${body} }`,
    'c.json': JSON.stringify({
      version: 1,
      kernel: 'k.wgsl',
      workgroups: [1],
      bind: { out: 'result' },
      buffers: { inp: { f32: [1] }, result: { random: true } },
    }),
  });
  expect(loadCaseFile(files, 'c.json').defaultTolerance).toBe(held);
});

test('every input set has the kernel that the first had', () => {
  const buffers = { p: { random: { count: 2 } } };
  const text = JSON.stringify({
    version: 1,
    kernel: 'k.wgsl',
    workgroups: [1],
    inputSets: 2,
    prepare: ['make'],
    buffers,
  });
  const contents = { 'k.wgsl': KERNEL };
  const { inputSet } = openVariant(filesOf(contents), { id: 'c', path: 'c.json', text });
  inputSet(0);
  contents['k.wgsl'] = KERNEL.replace('*= 2', '*= 3');
  expect(inputSet(1).dispatches[0].kernel.text).toBe(KERNEL);
});

test('a row may lack a name that only a command gets', () => {
  const files = withCase({ variants: { mode: { a: { N: 1 }, b: {} } }, prepare: ['make', '{N}'] });
  expect(variantsOf(files, 'c.json').map(({ id }) => id)).toEqual(['c/mode=a', 'c/mode=b']);
});

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { wordsOf } from '../../harness/reference/testing/kernels.ts';
import { isRunning } from '../../runners/testing/processes.ts';
import { loadCase } from '../library/cases.ts';
import { statusesOf, workspace } from '../testing/command.ts';

const kernel = (body, type = 'f32') => `@group(0) @binding(0) var<storage> inp: array<${type}>;
@group(0) @binding(1) var<storage, read_write> outp: array<${type}>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  ${body}
}`;
const caseFile = (more) => ({
  version: 1,
  kernel: 'k.wgsl',
  workgroups: [1],
  buffers: { inp: { f32: [1, 2, 3, 4] }, outp: { bytes: 16 } },
  ...more,
});
const check = (space, ...args) => space.gpuconform('check', '--jobs', '1', ...args);

const TWIN = `import { readFileSync, writeFileSync } from 'node:fs';
const [inp, outp, factor] = process.argv.slice(2);
const values = new Float32Array(Uint8Array.from(readFileSync(inp)).buffer);
writeFileSync(outp, values.map((x) => x * (x === 3 ? factor : 2)));`;

const FILL = `const [a, x, b, y] = process.argv.slice(1);
fs.writeFileSync(a, new Float32Array(4).fill(x));
fs.writeFileSync(b, new Float32Array(4).fill(y));`;

test('commands run only with the flag, with no shell; a twin is judged, with images and what never ran', async () => {
  const image = { width: 2, height: 2, format: 'r32float' };
  const space = workspace({
    'twin.mjs': TWIN,
    'k.wgsl': kernel('if i > 9 { return; }\n  outp[i] = 2 * inp[i];'),
    'c.json': caseFile({
      variants: { F: [2, 2.5] },
      prepare: ['node', '-e', 'fs.writeFileSync(process.argv[1], "")', '$HOME; {F}'],
      twin: ['node', 'twin.mjs', '{inp}', '{outp}', '{F}'],
      buffers: { inp: { f32: [1, 2, 3, 4] }, outp: { bytes: 16, image } },
    }),
  });
  const refused = await check(space, 'c.json', '--backend', 'cpu');
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toMatch(/c.json:\d+:3: prepare: .*--allow-commands/);
  expect(existsSync(join(space.folder, '$HOME; 2'))).toBe(false);

  const { exitCode, stdout } = await check(space, 'c.json', '--backend', 'twin', '--allow-commands');
  expect(existsSync(join(space.folder, '$HOME; 2'))).toBe(true);
  const run = space.results();
  expect(statusesOf(run)).toEqual({
    'c/F=2@cpu': 'pass',
    'c/F=2@twin': 'pass',
    'c/F=2.5@cpu': 'pass',
    'c/F=2.5@twin': 'mismatch',
  });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/never executed: k.wgsl, at 4:14\n/);
  expect(stdout).toMatch(/outp +twin +1.5 +0.25 .* outp\[2\] +default/);
  const [{ difference, scale }] = run.results.find(({ status }) => status === 'mismatch').images;
  expect([scale, ...decode(Buffer.from(difference.split(',')[1], 'base64')).data]).toEqual([
    1.5, 0, 0, 255, 0,
  ]);
});

test('the summary names the floats that edge values leave with no tolerance', async () => {
  const withInput = (random) => caseFile({ buffers: { inp: { random }, outp: { bytes: 16 } } });
  const space = workspace({
    'k.wgsl': kernel('outp[i] = inp[i];'),
    'open.json': withInput(4),
    'ranged.json': withInput({ count: 4, range: [0, 1] }),
  });
  const { stdout } = await check(space, 'open.json', 'ranged.json', '--backend', 'cpu');
  expect(stdout).toContain("no tolerance, so held only to WGSL's bounds: outp\n");
  expect(space.results().cases.map(({ boundsOnly }) => boundsOnly)).toEqual([['outp'], undefined]);
});

test('the summary names floats that are held as integers, which have no default tolerance', async () => {
  const withOutput = (outp, tolerance) =>
    caseFile({ buffers: { inp: { u32: [1, 2, 3, 4] }, outp: { bytes: 16, ...outp } }, tolerance });
  const files = {
    'bits.json': withOutput({ element: 'f32' }),
    'halves.json': withOutput({ image: { width: 2, height: 1, format: 'rgba16float' } }),
    'bytes.json': withOutput({ image: { width: 2, height: 2, format: 'rgba8unorm' } }),
    'stated.json': withOutput({ element: 'f32' }, { outp: { rel: 1e-5 } }),
    'integers.json': withOutput({}),
    'exact.json': { ...withOutput({ element: 'f32' }), kernel: 'copy.wgsl' },
  };
  const space = workspace({
    'k.wgsl': kernel('outp[i] = bitcast<u32>(f32(inp[i]));', 'u32'),
    'copy.wgsl': kernel('outp[i] = inp[i];', 'u32'),
    ...files,
  });
  await check(space, ...Object.keys(files), '--backend', 'cpu');
  const named = space.results().cases.map(({ boundsOnly }) => boundsOnly);
  expect(named).toEqual([['outp'], ['outp'], ['outp'], undefined, undefined, undefined]);
});

test('a pass names an output in which no value is checked', async () => {
  const buffers = { inp: { f32: [1, 2, 3, 4] }, outp: { bytes: 16 } };
  const space = workspace({
    'k.wgsl': kernel('outp[i] = sin(inp[i] + 9);'),
    'open.json': caseFile({ buffers, defaultTolerance: false }),
    'held.json': caseFile({ buffers }),
    'k.cl': 'kernel void entry(global const float *inp, global float *outp) {}',
    'native.json': caseFile({ kernel: 'k.cl', entryPoint: 'entry', workgroupSize: [4] }),
  });
  const { stdout } = await check(space, 'open.json', 'held.json', 'native.json', '--backend', 'cpu');
  expect(stdout).toMatch(/no value is checked: outp\n.*but a whole output is unchecked in 1 case/s);
  expect(space.results().cases.map(({ unchecked }) => unchecked)).toEqual([['outp'], undefined, undefined]);
});

test('a pass names an unchecked list that shares a buffer with its counter', async () => {
  const space = workspace({
    'k.wgsl': `struct Out { count: atomic<u32>, own: array<u32, 4>, idle: array<u32, 2>, near: array<f32, 4>, items: array<u32> }
      @group(0) @binding(0) var<storage, read_write> outp: Out;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
        outp.own[i] = i;
        outp.near[i] = sin(f32(i) + 9);
        outp.items[atomicAdd(&outp.count, 1)] = i;
      }`,
    'c.json': caseFile({ buffers: { outp: { bytes: 256 + 60, offset: 256, size: 60 } } }),
  });
  const { stdout } = await check(space, 'c.json', '--backend', 'cpu');
  expect(stdout).toMatch(/no value is checked: outp.items\n.*but a whole output is unchecked in 1 case/s);
});

test('a twin may leave out a scratch buffer but no output, and a version that nothing runs is told', async () => {
  const twoPasses = (...twin) =>
    caseFile({
      dispatches: [{ bind: { outp: 'mid' } }, { bind: { inp: 'mid' } }],
      buffers: { inp: { f32: [1, 1, 1, 1] }, mid: { bytes: 16 }, outp: { bytes: 16 } },
      native: { cuda: 'k.cu' },
      twin: ['node', '-e', FILL, ...twin],
    });
  const space = workspace({
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'k.cu': 'never compiled',
    'right.json': twoPasses('{inp}', '1', '{outp}', '4'),
    'wrong.json': twoPasses('{inp}', '1', '{outp}', '5'),
    'idle.json': twoPasses('{inp}', '1', '{inp}', '1'),
    'typo.json': twoPasses('{mid}', '2', 'stray', '4'),
  });
  const files = ['right.json', 'wrong.json', 'idle.json', 'typo.json'];
  const { stdout, stderr } = await check(space, ...files, '--backend', 'twin', '--allow-commands');
  const twins = space.results().results.filter(({ backend }) => backend === 'twin');
  expect(twins.map(({ status, checked }) => [status, checked])).toEqual([
    ['pass', 4],
    ['mismatch', 4],
    ['mismatch', 8],
    ['mismatch', 8],
  ]);
  expect(stdout).toContain('twin: not given, and so not judged: mid\n');
  expect(stderr.match(/warning: .* did not run/g)).toEqual(['warning: k.cu did not run']);
  expect(stderr).not.toContain('Reducing');
});

test('a case file is not silently checked without the twin or the seed that was asked for', async () => {
  const space = workspace({ 'k.wgsl': kernel('outp[i] = inp[i];'), 'c.json': caseFile() });
  const { exitCode, stderr } = await check(space, 'c.json', '--backend', 'twin', '--seed', '7');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('none of these cases has a twin')]);
  expect(stderr).toContain('warning: --seed and --save are for a bare .wgsl file');
});

test('the input set that fails is shrunk within its ranges, and its finding fails again', async () => {
  const space = workspace({
    'k.wgsl': kernel('outp[i] = inp[i] + 1;', 'u32'),
    'k.cl': `__kernel void entry(__global uint *inp, __global uint *outp) {
      size_t i = get_global_id(0); outp[i] = inp[i] + (inp[i] != 17); }`,
    'c.json': caseFile({
      inputSets: 100,
      native: { opencl: 'k.cl' },
      buffers: { inp: { random: { range: [5, 20] } }, outp: { bytes: 16 } },
    }),
  });
  expect((await check(space, 'c.json', '--backend', 'opencl')).exitCode).toBe(1);
  const { results, findings } = space.results();
  expect(results[0].notes).toEqual([expect.stringMatching(/input set ([2-9]|\d\d);/)]);
  const saved = loadCase(join(space.folder, 'gpuconform-out', findings[0].file));
  expect(wordsOf(saved.buffers[0].bytes).sort((a, b) => a - b)).toEqual([5, 5, 5, 17]);
  expect(findings[0].results[0].status).toBe('mismatch');
});

test.each([
  [3, [undefined, 2], true],
  [1, [undefined, undefined], false],
])("a pass says when another backend's failure ends its %i input sets", async (inputSets, unrun, isCut) => {
  const space = workspace({
    'k.wgsl': kernel('outp[i] = inp[i] + 1;', 'u32'),
    'k.cl': '__kernel void entry(__global uint *inp, __global uint *outp) {}',
    'c.json': caseFile({
      inputSets,
      native: { opencl: 'k.cl' },
      buffers: { inp: { random: { range: [5, 20] } }, outp: { bytes: 16 } },
    }),
  });
  const { stdout } = await check(space, 'c.json', '--backend', 'opencl,cpu', '--no-reduce', '--report-only');
  expect(space.results().results.map(({ unrunSets }) => unrunSets)).toEqual(unrun);
  expect(stdout.includes('another backend cut the input sets short in 1 case')).toBe(isCut);
  const junit = readFileSync(join(space.folder, 'gpuconform-out/junit.xml'), 'utf8');
  expect(junit.includes('<skipped message="another backend left 2 input sets unrun"')).toBe(isCut);
});

test('opaque WGSL is judged by expect, or with a tolerance by the first backend', async () => {
  const opaque = {
    opaque: true,
    entryPoint: 'main',
    bindings: {
      inp: { group: 0, binding: 0, usage: 'read' },
      outp: { group: 0, binding: 1, usage: 'read_write' },
    },
    buffers: { inp: { f32: [1, 2, 3, 4] }, outp: { bytes: 16, element: 'f32' } },
  };
  const twin = (factor) => ({
    twin: ['node', 'twin.mjs', '{inp}', '{outp}', factor],
    tolerance: { outp: { abs: 0.1 } },
  });
  const space = workspace({
    'twin.mjs': TWIN,
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'right.json': caseFile({ ...opaque, expect: { outp: { f32: [2, 4, 6, 8] } } }),
    'wrong.json': caseFile({ ...opaque, expect: { outp: { f32: [2, 4, 6, 9] } } }),
    'near.json': caseFile({ ...opaque, ...twin(2.01) }),
    'far.json': caseFile({ ...opaque, ...twin(2.1) }),
  });
  const files = ['right.json', 'wrong.json', 'near.json', 'far.json'];
  const { stdout } = await check(space, ...files, '--backend', 'dawn,cpu', '--allow-commands');
  expect(stdout).toMatch(/replay: .* far.json --backend twin,dawn /);
  expect(stdout).not.toContain('not held to it');
  expect(statusesOf(space.results())).toMatchObject({
    'right@dawn': 'pass',
    'right@cpu': 'unsupported',
    'wrong@dawn': 'mismatch',
    'near@twin': 'undetermined',
    'near@dawn': 'pass',
    'far@dawn': 'drift',
  });
  const { file } = space.results().findings.find(({ status }) => status === 'drift');
  const { dispatches, buffers } = loadCase(join(space.folder, 'gpuconform-out', file));
  expect(dispatches[0].native[0].arguments[0].slot).toEqual(opaque.bindings.inp);
  expect(buffers.map(({ element }) => element)).toEqual(['f32', 'f32']);
  expect(readFileSync(join(space.folder, 'gpuconform-out', file, '../report.md'), 'utf8')).toMatch(
    /hand-written kernel of far.*## Kernel.*2 \* inp\[i\].*held to the output of twin/s,
  );
});

test('after an ordinary dispatch, an opaque one is held to the first backend that is not seen to be wrong', async () => {
  const bindings = {
    inp: { group: 0, binding: 0, usage: 'read' },
    outp: { group: 0, binding: 1, usage: 'read_write' },
  };
  const mixed = (first, last) =>
    caseFile({
      dispatches: [
        { bind: { outp: 'mid' } },
        { opaque: true, entryPoint: 'main', bindings, bind: { inp: 'mid' } },
      ],
      buffers: { inp: { f32: [1, 1, 1, 1] }, mid: { bytes: 16 }, outp: { bytes: 16, element: 'f32' } },
      tolerance: { outp: { abs: 0.1 } },
      twin: ['node', '-e', FILL, '{mid}', first, '{outp}', last],
    });
  const space = workspace({
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'right.json': mixed('2', '4.01'),
    'far.json': mixed('2', '5'),
    'unfit.json': mixed('3', '5'),
    'short.json': { ...mixed('2', '5'), twin: ['node', '-e', FILL, 'stray', '0', '{outp}', '5'] },
  });
  const options = ['--backend', 'dawn', '--allow-commands', '--no-reduce', '--min-checked', '100%'];
  await check(space, 'right.json', 'far.json', 'unfit.json', 'short.json', ...options);
  expect(statusesOf(space.results())).toEqual({
    'right@twin': 'pass',
    'right@dawn': 'pass',
    'far@twin': 'pass',
    'far@dawn': 'drift',
    'short@twin': 'undetermined',
    'short@dawn': 'drift',
    'unfit@twin': 'mismatch',
    'unfit@dawn': 'pass',
  });
});

test('--min-checked fails a kernel that writes nothing, and one that no other backend is held to', async () => {
  const space = workspace({
    'k.wgsl': kernel('if i > 9 { outp[i] = inp[i]; }'),
    'idle.json': caseFile(),
    'k.cl': 'kernel void entry(global float *inp, global float *outp) { outp[0] = 1; }',
    'alone.json': caseFile({ kernel: 'k.cl', workgroupSize: [1], tolerance: { inp: { abs: 0.1 } } }),
  });
  const { exitCode } = await check(
    space,
    'idle.json',
    'alone.json',
    '--backend',
    'opencl',
    '--min-checked',
    '1%',
  );
  expect([exitCode, ...space.results().results.map(({ tooLittle }) => tooLittle)]).toEqual([1, true, true]);
});

test('Ctrl-C during one prepare command ends the check, and begins no other', async () => {
  const space = workspace({
    'k.wgsl': kernel('outp[i] = inp[i];'),
    'c.json': caseFile({ prepare: ['sh', '-c', 'kill -INT $PPID $$'] }),
    'd.json': caseFile({ prepare: ['touch', 'begun'] }),
  });
  const { signal } = await check(space, 'c.json', 'd.json', '--backend', 'cpu', '--allow-commands');
  expect([signal, existsSync(join(space.folder, 'begun'))]).toEqual(['SIGINT', false]);
});

test('a prepare command is not done while its child is at work', async () => {
  const space = workspace({
    'later.wgsl': kernel('outp[i] = inp[i];'),
    'c.json': caseFile({ prepare: ['sh', '-c', '(sleep 1.5; cp later.wgsl k.wgsl) &'] }),
  });
  expect((await check(space, 'c.json', '--backend', 'cpu', '--allow-commands')).exitCode).toBe(0);
});

/** A check whose prepare command runs `script`, and then waits for longer than any test. */
async function checkPreparedBy(script, ...args) {
  const space = workspace({
    'k.wgsl': kernel('outp[i] = inp[i];'),
    'c.json': caseFile({ prepare: ['sh', '-c', `echo $$ > pid; ${script}; exec sleep 600`] }),
  });
  const ending = await check(space, 'c.json', '--backend', 'cpu', '--allow-commands', ...args);
  return { ...ending, outlived: isRunning(Number(space.read('pid'))) };
}

test('a signal to gpuconform alone ends its prepare command first, and waits for no child of that', async () => {
  const child = '(while echo; do sleep 0.1; done) &';
  const ending = await checkPreparedBy(`${child} kill -TERM $PPID`, '--timeout', '10m');
  expect(ending).toMatchObject({ signal: 'SIGTERM', outlived: false });
});

test('a prepare command that ignores SIGTERM does not outlast its time limit', async () => {
  expect(await checkPreparedBy('trap "" TERM', '--timeout', '2s')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/c.json:\d+:3: prepare: it did not end within 2 s/),
    outlived: false,
  });
});

test('a twin that names no buffer, or that a later variant has replaced, is refused', async () => {
  const space = workspace({
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'typo.json': caseFile({ twin: ['true', '{inp}', '{out}'] }),
    'shared.json': caseFile({
      variants: { V: ['a', 'b'] },
      prepare: ['sh', '-c', 'echo "# {V}" > twin.sh'],
      twin: ['sh', 'twin.sh', '{outp}', 'print(f"{x}")', '--format={message}'],
    }),
  });
  const { exitCode, stderr } = await check(
    space,
    'typo.json',
    'shared.json',
    '--backend',
    'twin',
    '--allow-commands',
  );
  expect([exitCode, space.results().cases.map(({ id }) => id)]).toEqual([2, ['shared/V=b']]);
  expect(stderr).toMatch(/typo.json:.* twin: there is no buffer "out"/);
  expect(stderr).toMatch(/^warning: .* its twin has \{message\}/m);
  expect(stderr).toMatch(/replaced the twin.sh of shared\/V=a/);
});

test('a constant of the top level that no dispatch takes gets a warning', async () => {
  const text = `override A: f32; override B: f32; ${kernel('outp[i] = A * B * inp[i];')}`;
  const space = workspace({
    'other.wgsl': text,
    'c.json': caseFile({
      constants: { A: 1, TYPO: 2 },
      dispatches: [{ kernel: 'other.wgsl', constants: { B: 1 } }],
    }),
  });
  const { stderr } = await check(space, 'c.json', '--backend', 'cpu');
  expect(stderr.match(/^warning: .*/gm)).toEqual(['warning: c: no dispatch takes "TYPO" of the top level']);
});

test('a tolerance for a buffer that no dispatch can write gets a warning', async () => {
  const tolerance = { inp: { ulp: 1 }, outp: { ulp: 1 } };
  const space = workspace({
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'k.cl': '',
    'input.json': caseFile({ tolerance }),
    'swapped.json': caseFile({ tolerance, dispatches: [{}, { bind: { inp: 'outp', outp: 'inp' } }] }),
    'native.json': caseFile({
      tolerance,
      dispatches: [{}, { kernel: 'k.cl', workgroupSize: [4] }],
    }),
  });
  const { stderr } = await check(space, 'input.json', 'swapped.json', 'native.json', '--backend', 'cpu');
  expect(space.results().cases).toHaveLength(3);
  expect(stderr.match(/^warning: .*tolerance.*/gm)).toEqual([
    'warning: input: "inp" has a tolerance, but no dispatch can write to it',
  ]);
});

test('an element that a declared float overrules gets a warning', async () => {
  const withElement = (kernel, element) =>
    caseFile({ kernel, buffers: { inp: { bytes: 16 }, outp: { bytes: 16, element } } });
  const space = workspace({
    'floats.wgsl': kernel('outp[i] = inp[i];'),
    'integers.wgsl': kernel('outp[i] = inp[i];', 'u32'),
    'halves.json': withElement('floats.wgsl', 'f16'),
    'same.json': withElement('floats.wgsl', 'f32'),
    'packed.json': withElement('integers.wgsl', 'f16'),
  });
  const { stderr } = await check(space, 'halves.json', 'same.json', 'packed.json', '--backend', 'cpu');
  expect(space.results().cases).toHaveLength(3);
  expect(stderr.match(/^warning: .*/gm)).toEqual([
    'warning: halves: "outp" is declared as floats, so its "element" of f16 has no effect',
  ]);
});

test('a hand-written version whose arguments `bind` does not move gets a warning', async () => {
  const pingPong = (opencl) =>
    caseFile({
      native: { opencl },
      buffers: { a: { f32: [1, 2, 3, 4] }, b: { bytes: 16 } },
      dispatches: [{ bind: { inp: 'a', outp: 'b' } }, { bind: { inp: 'b', outp: 'a' } }],
    });
  const space = workspace({
    'k.wgsl': kernel('outp[i] = 2 * inp[i];'),
    'k.cl': '',
    'listed.json': pingPong('k.cl'),
    'named.json': pingPong({ file: 'k.cl', arguments: ['inp', 'outp'] }),
  });
  const { stderr } = await check(space, 'listed.json', 'named.json', '--backend', 'cpu');
  expect(stderr.match(/\w+(?=: k.cl gets the same buffers)/g)).toEqual(['listed']);
});

test('a kernel that `native` displaces, and a version with no workgroup size, get warnings', async () => {
  const bindings = { outp: { group: 0, binding: 1, usage: 'read_write' } };
  const opaque = (opencl) => caseFile({ opaque: true, entryPoint: 'main', bindings, native: { opencl } });
  const inOpenCl = (opencl) => caseFile({ kernel: 'k.cl', workgroupSize: [4], native: { opencl } });
  const cases = {
    'unsized.json': opaque('k.cl'),
    'sized.json': opaque({ file: 'k.cl', workgroupSize: [1] }),
    'displaced.json': inOpenCl('other/k.cl'),
    'restated.json': inOpenCl('./k.cl'),
  };
  const space = workspace({ 'k.wgsl': kernel('outp[i] = 1;'), 'k.cl': '', 'other/k.cl': '', ...cases });
  const { stderr } = await check(space, ...Object.keys(cases), '--backend', 'cpu');
  expect(stderr.match(/\w+: k.cl (gets workgroups of one|is never run)/g)).toEqual([
    'unsized: k.cl gets workgroups of one',
    'displaced: k.cl is never run',
  ]);
});

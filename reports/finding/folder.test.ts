import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa, execaNode } from 'execa';
import { Lexer, walkTokens } from 'marked';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compileJob, runJob } from '../../harness/engine/job.ts';
import { judgeCase } from '../../harness/engine/judge.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { prefixOf } from '../../runners/setup/packages.ts';
import { realBackend } from '../../runners/testing/backends.ts';
import { findingFiles } from './folder.ts';

const { resolve } = createRequire(import.meta.url);
// biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text in a template literal
const HOSTILE = 'é "\\ ``` ${x} </script><!-- ??/ %s @someone <b> | */';
const bytesOf = (values, Type = Uint32Array) => new Uint8Array(Type.from(values).buffer);
const wgsl = (text) => ({ language: 'wgsl', text });
const caseOf = (text, buffers, more = {}) => ({
  id: HOSTILE,
  tags: [],
  buffers,
  dispatches: [{ kernel: wgsl(text), workgroups: [1, 1, 1] }],
  ...more,
});

const SUMS = `// ${HOSTILE}
override step: u32;
@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(2) @binding(3) var<storage, read_write> outp: array<u32>;
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) { outp[id.x] += inp[id.x] ^ (step + arrayLength(&inp)); }`;

/** Two dispatches with overrides, an offset, skipped groups and, once lowered, lengths by value. */
const sums = caseOf(
  SUMS,
  [
    { name: 'inp', bytes: bytesOf([...Array(64).fill(9), 16, 3, 9]), offset: 256, size: 8 },
    { name: 'outp', bytes: bytesOf([100, 200, 300]) },
  ],
  { dispatches: [1, 4].map((step) => ({ kernel: wgsl(SUMS), constants: { step }, workgroups: [2, 1, 1] })) },
);

/** The files for what a real backend makes of a case after `sabotage` of the source that it is given. */
async function filesFor(id, subject, sabotage, info = {}) {
  const backend = await realBackend(id);
  const spoilt = (job) => ({
    ...job,
    modules: job.modules.map((module) => ({ ...module, source: sabotage(module.source) })),
  });
  const trial = createTrial(subject);
  const faulty = { info: backend.info, run: (job, limit) => backend.run(spoilt(job), limit) };
  const result = { ...(await judgeCase(trial, faulty, 120_000)), case: 'id', backend: id };
  const device = { ...backend.info, ...info };
  const [{ kernel }] = subject.dispatches;
  const job = subject.invalid ? compileJob(subject, kernel, device) : runJob(trial.subject, device);
  const files = (sent) =>
    findingFiles({
      trial,
      job: sent,
      device,
      finding: {
        backend: id,
        status: result.status,
        title: HOSTILE,
        case: subject.id,
        attempts: 0,
        kernels: [kernel.text],
        sources: sent.modules.map(({ language, source }) => ({ language, text: source })),
        results: [result, { backend: 'other', status: 'crash', message: HOSTILE }],
      },
    });
  return { status: result.status, broken: files(spoilt(job)), mended: files(job) };
}

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'gpuconform-repro-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs the page's script, as far as an HTML parser would take it, on Dawn. */
async function runPage(files, prelude = '') {
  const [, script] = /<script type="module">(.*?)(<\/script|<!--)/is.exec(files.get('repro.html'));
  const path = join(scratch(), 'page.mjs');
  writeFileSync(
    path,
    `import { create, globals } from '${pathToFileURL(resolve('webgpu'))}';
    import { prepareVulkan } from '${pathToFileURL(resolve('#root/dist/runners/vulkan.js'))}';
    prepareVulkan({}, 'open');
    Object.assign(globalThis, globals);
    Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]) } });
    ${prelude}
    ${script}`,
  );
  return execaNode(path, { reject: false, nodeOptions: [] });
}

async function runProgram(files, libraries, env, ...args) {
  const cwd = scratch();
  writeFileSync(join(cwd, 'repro.c'), files.get('repro.c'));
  await execa('cc', ['-std=c11', '-Wall', '-Werror', 'repro.c', '-o', 'repro', ...libraries], { cwd });
  const own = { POCL_CACHE_DIR: cwd, TRACE: join(cwd, 'trace') };
  return execa('./repro', args, { cwd, reject: false, env: { ...env, ...own } });
}

function runOnPocl(files, ...args) {
  const pocl = prefixOf('pocl');
  const env = {
    OCL_ICD_VENDORS: join(pocl, 'etc/OpenCL/vendors'),
    PATH: [process.env.PATH, join(pocl, 'bin')].join(delimiter),
  };
  return runProgram(files, [`-L${pocl}/lib`, `-Wl,-rpath,${pocl}/lib`, '-lOpenCL'], env, ...args);
}

const said = (exitCode, text) => ({ exitCode, stdout: expect.stringMatching(text) });

describe.each([
  ['dawn', runPage],
  ['opencl', runOnPocl],
])('the reproducer for %s', (id, run) => {
  test('fails on a wrong value, and passes once the fault is mended', async () => {
    const { status, broken, mended } = await filesFor(id, sums, (source) => source.replace(' ^ ', ' | '));
    expect(status).toBe('mismatch');
    expect(await run(broken)).toMatchObject(
      said(1, /WRONG outp\[1\]: actual 210, allowed 205\nok +outp\[0\]: actual 141, allowed 141\nFAIL/),
    );
    expect(await run(mended)).toMatchObject(said(0, /PASS/));
  });

  test('holds values to an infinity and a NaN that are expected, and lists no value that is near enough', async () => {
    const wanted = bytesOf([-Infinity, Number.NaN, 1], Float32Array);
    const subject = caseOf(
      `@group(0) @binding(0) var<storage, read_write> x: array<f32, 3>;
      @compute @workgroup_size(1) fn main() { x[0] *= 3; x[1] = x[0] - x[0]; x[2] += 0.0009765625; }`,
      [{ name: 'x', bytes: bytesOf([-3e38, 0, 1], Float32Array), expect: wanted, tolerance: { rel: 0.01 } }],
    );
    const { status, broken, mended } = await filesFor(id, subject, (source) =>
      source.replace('*= 3', '*= 0').replace('* 3', '* 0'),
    );
    expect([status, broken.get('log.txt').includes('x[2]')]).toEqual(['drift', false]);
    expect(await run(broken)).toMatchObject(
      said(1, /WRONG x\[0\].*allowed -Infinity\nWRONG x\[1\].*allowed NaN/),
    );
    expect((await run(mended)).stdout).toMatch(/ok +x\[0\]/);
  });

  test('fails on a refusal, with the log', async () => {
    const { broken } = await filesFor(id, sums, (source) => source.replace(' ^ ', ' ^ nonesuch + '));
    expect(await run(broken)).toMatchObject(said(1, /nonesuch.*FAIL: a valid kernel was refused/s));
  });

  test('tells an invalid kernel that is accepted from one that is refused', async () => {
    const [language, text] =
      id === 'dawn'
        ? ['wgsl', '@compute @workgroup_size(1) fn main() { ? }']
        : ['opencl', 'kernel void main_() { ? }'];
    const dispatches = [{ kernel: { language, text }, workgroups: [1, 1, 1] }];
    const subject = caseOf(text, [], { dispatches, invalid: true });
    const { broken, mended } = await filesFor(id, subject, (source) => source.replace('?', ''));
    expect(await run(broken)).toMatchObject(said(1, /FAIL: an invalid kernel was accepted/));
    expect(await run(mended)).toMatchObject(said(0, /PASS: the invalid kernel was refused/));
    expect(/## Why it is invalid\n\n```text\n1:41: /.test(broken.get('report.md'))).toBe(id === 'dawn');
  });
});

const floats = (type, body, buffer = {}) =>
  caseOf(
    `/* not at the start of a line */ enable f16;
    @group(0) @binding(0) var<storage, read_write> x: array<${type}>;
    @compute @workgroup_size(1) fn main() { ${body} }`,
    [{ name: 'x', bytes: bytesOf([0xc2003c00, 0x40400000, 0]), ...buffer }],
  );

test.each([
  [
    'a range of f32',
    floats('f32', 'x[2] = 1 / x[1];'),
    ['1 /', '1.00001 /'],
    /x\[2\]: .*allowed 0.333\d+ to 0.333/,
  ],
  [
    'an f16',
    floats('f16', 'x[0] = x[1] * 0.5;'),
    ['0.5', '0.25'],
    /WRONG x\[0\]: actual -0.75, allowed -1.5/,
  ],
  [
    'a stray write',
    floats('u32', 'x[0] = 1;'),
    ['= 1;', '= 1; x[2] = 7;'],
    /WRONG x, byte 8: actual 7, allowed 0/,
  ],
  [
    'a tolerance',
    floats('f32', 'x[2] = sin(x[1] + x[1]);', { tolerance: { abs: 0.01 } }),
    ['sin', '0.1 + sin'],
    /WRONG x\[2\]: actual -0.179\d+, allowed -0.289\d+ to -0.269/,
  ],
  [
    'a tolerance on packed halves',
    floats('u32', 'x[2] = pack2x16float(vec2(sin(bitcast<f32>(x[1]) * 2), 2));', {
      element: 'f16',
      tolerance: { abs: 0.25 },
    }),
    [', 2)', ', 4)'],
    /WRONG x\[2\]: actual 4, allowed 1.75 to 2.25/,
  ],
])('the page checks %s', async (_, subject, [from, to], line) => {
  const { broken, mended } = await filesFor('dawn', subject, (source) => source.replace(from, to));
  expect(await runPage(broken)).toMatchObject(said(1, line));
  expect(await runPage(mended)).toMatchObject(said(0, /PASS/));
});

test('the page cannot run where a kernel is refused for lack of a language extension', async () => {
  const subject = floats('u32', 'x[0] = dot4U8Packed(x[0], x[1]);');
  const { broken, mended } = await filesFor('dawn', subject, (source) => source.replace('dot4', 'nonesuch'));
  const lacking = "Object.defineProperty(navigator.gpu, 'wgslLanguageFeatures', { value: new Set() });";
  expect(await runPage(broken)).toMatchObject(said(1, /FAIL: a valid kernel was refused/));
  expect(await runPage(broken, lacking)).toMatchObject(
    said(2, /CANNOT RUN: .* packed_4x8_integer_dot_product/),
  );
  expect(await runPage(mended, lacking)).toMatchObject(said(0, /PASS/));
});

test.each([
  ['maxComputeWorkgroupStorageSize of 20000', 'var<workgroup> w: array<u32, 5000>;', {}],
  ['minStorageBufferOffsetAlignment of 32', 'var<private> w: array<u32, 1>;', { offset: 96 }],
])('the page cannot run on a device without a %s', async (need, variable, range) => {
  const subject = caseOf(
    `${variable} @group(0) @binding(0) var<storage, read_write> x: array<u32>;
    @compute @workgroup_size(1) fn main() { x[0] = w[0] + 1; }`,
    [{ name: 'x', bytes: new Uint8Array(128), ...range }],
  );
  const { broken } = await filesFor('dawn', subject, (source) => source.replace('+ 1', '+ 2'));
  const modest = `const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function () { return requestDevice.call(this); };`;
  expect(await runPage(broken)).toMatchObject(said(1, /FAIL: a value is wrong/));
  expect(await runPage(broken, modest)).toMatchObject(said(2, `CANNOT RUN: this needs a ${need}`));
});

test('the page counts a refusal only where the control is accepted', async () => {
  const text = '@compute @workgroup_size(1) fn main() { let x = 1h; }';
  const subject = caseOf(text, [], { invalid: true, control: wgsl(`enable f16; ${text}`) });
  const { status, mended } = await filesFor('dawn', subject, (source) => source.replace('1h', '1f'));
  const refusingAll = `const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function () { return createShaderModule.call(this, { code: '?' }); };`;
  expect(status).toBe('accepted');
  expect(await runPage(mended)).toMatchObject(said(0, /PASS: the invalid kernel was refused/));
  expect(await runPage(mended, refusingAll)).toMatchObject(said(2, /CANNOT RUN: the valid control/));
});

test('no reproducer is written that could not fail', async () => {
  const subject = floats('f32', 'x[2] = sin(x[1] + x[1]);', { tolerance: { nmse: 1e-6 } });
  const { status, broken } = await filesFor('dawn', subject, (source) => source.replace('sin', 'cos'));
  expect([status, broken.has('repro.html')]).toEqual(['drift', false]);
  expect(broken.get('report.md')).toContain('There is no stand-alone reproducer');
});

function handWritten(options = []) {
  const subject = floats('u32', 'x[0] = x[1];');
  const source = { language: 'opencl', text: 'kernel void entry(global uint *x) { x[0] = x[1]; }' };
  subject.dispatches[0].native = [{ source, entryPoint: 'entry', arguments: [{ buffer: 'x' }], options }];
  return subject;
}

test('a report does not pass off `expect` as what the WGSL gives', async () => {
  const subject = handWritten();
  subject.buffers[0].expect = subject.buffers[0].bytes;
  const { broken } = await filesFor('opencl', subject, (text) => text.replace('[1]', '[1] + 1'));
  expect(broken.get('report.md')).toContain("allowed values are those of the case's `expect`");
});

test.each([
  ['load', '= x[-1];', /WRONG x\[0\]: actual 3250700737/],
  ['store', '= x[1]; x[-1] = 0;', /WRONG x: a store to byte -4,/],
])("the program shows a hand-written kernel's stray %s", async (_, stray, line) => {
  const { broken, mended } = await filesFor('opencl', handWritten(), (text) =>
    text.replace('= x[1];', stray),
  );
  expect(await runOnPocl(broken)).toMatchObject(said(1, line));
  expect(await runOnPocl(mended)).toMatchObject(said(0, /PASS/));
});

test.each([
  [['-I', 'headers'], false],
  [['-I', tmpdir()], true],
])('a kernel with the options %j has a program: %s', async (options, has) => {
  const { broken } = await filesFor('opencl', handWritten(options), (text) => text.replace('[1]', '[1] + 1'));
  expect(broken.has('repro.c')).toBe(has);
});

test('a program with no device to run on, or the wrong driver, does not claim the fault', async () => {
  const { broken } = await filesFor('opencl', sums, (source) => source.replace(' ^ ', ' | '), {
    flags: ['-cl-nv-verbose'],
  });
  expect(await runOnPocl(broken)).toMatchObject(said(2, /does not know an option/));
  expect(await runOnPocl(broken, 'no such name')).toMatchObject(
    said(2, /CANNOT RUN: there is no such device/),
  );
});

const integers = (body, range = {}) =>
  caseOf(
    `@group(0) @binding(0) var<storage, read_write> x: array<i32>;
    @compute @workgroup_size(1) fn main() { ${body} }`,
    [{ name: 'x', bytes: new Uint8Array(128), ...range }],
  );

test.each([
  ['cl_khr_fp16', floats('f16', 'x[0] = 1;')],
  ['a minStorageBufferOffsetAlignment of 32', integers('x[0] = 1;', { offset: 96 })],
])('the program cannot run on a device without %s', async (need, subject) => {
  const able = { languages: ['opencl'], features: ['shader-f16'], limits: {} };
  const { mended } = await filesFor('dawn', subject, (source) => source.replace('= 1', '= 2'), able);
  expect(await runOnPocl(mended)).toMatchObject(said(2, `CANNOT RUN: this needs ${need}`));
});

test("a hand-written kernel's program needs room for its local memory, but not for its margins", async () => {
  const subject = handWritten();
  const [version] = subject.dispatches[0].native;
  version.arguments[0].slot = { group: 0, binding: 0, usage: 'uniform' };
  version.source.text =
    'kernel void entry(global uint *x) { volatile local uint t[1]; x[0] = t[x[2]] = x[1] + 1; }';
  const { mended } = await filesFor('opencl', subject, (text) => text);
  const program = mended.get('repro.c');
  expect(program).toContain('maxUniformBufferBindingSize of 12"');
  mended.set('repro.c', program.replace('t[1]', 't[1 << 24]'));
  expect(await runOnPocl(mended)).toMatchObject(said(2, 'CANNOT RUN: this needs more local memory'));
});

test("a program's checks mean the same in every C, or it is not built", async () => {
  const subject = integers('x[0] += -2147483648;');
  const { broken } = await filesFor('opencl', subject, (source) => source.replace(' + ', ' & '));
  expect(broken.get('repro.c')).toContain('v == -2.147483648e+9');
  await expect(runProgram(broken, ['-ffast-math'])).rejects.toThrow('without -ffast-math');
});

test('the CUDA program compiles with NVRTC, and launches on a stand-in driver that adds its third argument', async () => {
  const text = '__global__ void entry(const unsigned *src, unsigned *dst, unsigned k) { *dst = *src + k; }';
  const nvrtc = join(prefixOf('nvrtc'), 'lib');
  const libraries = [resolve('#root/runners/cuda/testing/stand-in.c'), `-L${nvrtc}`, '-l:libnvrtc.so.13'];
  const run = async (k, source = text, env = {}, options = []) => {
    const subject = floats('u32', 'x[0] = x[1] + 2;');
    const args = [{ buffer: 'inp' }, { buffer: 'x' }, { value: bytesOf([k]) }];
    subject.dispatches[0].native = [
      { source: { language: 'cuda', text: source }, entryPoint: 'entry', arguments: args, options },
    ];
    subject.buffers.push({ name: 'inp', bytes: bytesOf([0, 0, 0, 0, 0x40400000]), offset: 16 });
    const cuda = {
      languages: ['cuda'],
      limits: {},
      emulated: true,
      flags: ['-fno-exceptions', '-D', 'ONE=1'],
    };
    const { mended } = await filesFor('dawn', subject, (kernel) => kernel.replace('+ 2', '+ 3'), cuda);
    expect(mended.get('report.md')).toContain(`arguments: inp, x, [${k}] by value`);
    return runProgram(mended, libraries, { LD_LIBRARY_PATH: nvrtc, ...env });
  };
  expect(await run(2)).toMatchObject(said(0, /sm_86.*PASS/s));
  expect(await run(2, text.replace('+ k', '+ k * ONE'))).toMatchObject(said(0, /PASS/));
  expect(await run(3)).toMatchObject(said(1, /WRONG x\[0\]: actual 1077936131, allowed 1077936130/));
  expect(await run(0)).toMatchObject(said(1, /cuCtxSynchronize gave 700/));
  expect(await run(2, text.replace('+ k', '+ nonesuch'))).toMatchObject(said(1, /nonesuch.*was refused/s));
  const unknown = { ARCHITECTURE: '990' };
  expect(await run(2, text, unknown)).toMatchObject(said(2, /CANNOT RUN/));
  expect(await run(2, text, unknown, ['-arch=sm_90a'])).toMatchObject(said(0, /PASS/));
});

test("the bug report has the facts, and others' text only as code", async () => {
  const info = { device: HOSTILE, driver: `${HOSTILE}\n# two` };
  const { broken } = await filesFor('dawn', sums, (source) => source.replace(' ^ ', ' | '), info);
  const tokens = [];
  walkTokens(Lexer.lex(broken.get('report.md')), (token) => tokens.push(token));
  const texts = (...types) => tokens.filter(({ type }) => types.includes(type)).map(({ text }) => text);
  expect(texts('html', 'link')).toEqual([]);
  expect(texts('text').join()).not.toMatch(/someone|two/);
  const { version } = JSON.parse(readFileSync(resolve('webgpu/package.json'), 'utf8'));
  expect(texts('codespan')).toEqual(
    expect.arrayContaining([HOSTILE, version, 'outp[1]: u32', '205', '210', 'other']),
  );
  expect(texts('code')).toEqual([
    SUMS,
    expect.stringMatching(
      /main: 2 x 1 x 1 workgroups of 1 x 1 x 1, step = 4\n.*outp \(12 bytes\) = \[100, 200, 300\]/s,
    ),
    'npx gpuconform check case.json --backend dawn',
  ]);
});

test.each([
  ['', /^# Valid kernel refused(?!.*does not check)/s],
  ['@fragment fn shade() {}', /^# Kernel refused.*gpuconform does not check shade\n/s],
])('a refusal is laid to the backend alone only if all the file was checked: %j', async (more, report) => {
  const subject = caseOf(`@compute @workgroup_size(1) fn main() {} ${more}`, []);
  const { broken } = await filesFor('dawn', subject, (source) => `${source} }`);
  expect(broken.get('report.md')).toMatch(report);
});

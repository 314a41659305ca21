import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { knownJob } from '../known-kernels.ts';
import { openBackend } from '../session.ts';
import { prefixOf } from '../setup/packages.ts';
import { realBackend } from '../testing/backends.ts';
import { copyJob, folderWith } from '../testing/fixtures.ts';
import { readHeader } from './header.ts';
import { WebGpuLibrary } from './library.ts';
import { Marshal } from './marshal.ts';

const LIBRARY = join(prefixOf('wgpu-native'), 'lib/libwgpu_native.so');
const HEADER = join(prefixOf('wgpu-native'), 'include/webgpu.h');

// WEBGPU_H=path checks another header, such as the newest upstream one.
test('the C compiler agrees with every derived layout, constant and signature', async () => {
  const file = process.env.WEBGPU_H ?? HEADER;
  const header = readHeader(file);
  const marshal = new Marshal(header);
  const claims = [];
  for (const type of header.structs.keys()) {
    const { size, alignment, members } = marshal.typeOf({ type, pointer: false });
    claims.push(`sizeof(${type}) == ${size}`, `alignof(${type}) == ${alignment}`);
    for (const { name, offset } of Object.values(members))
      claims.push(`offsetof(${type}, ${name}) == ${offset}`);
  }
  for (const [type, values] of header.constants) {
    for (const [name, value] of values) {
      if (!Number.isNaN(value))
        claims.push(`${name.startsWith('WGPU') ? name : `${type}_${name}`} == ${value}`);
    }
  }
  for (const [name, { parameters }] of header.functions) {
    const sizes = parameters.reduce((sum, parameter) => sum * 3 + marshal.typeOf(parameter).size, 0);
    claims.push(`sizes(${name}) == ${sizes}`);
  }
  expect(claims.length).toBeGreaterThan(1000);

  const input = `#include "${file}"
    #if __has_include("${join(file, '../wgpu.h')}")
    #include "${join(file, '../wgpu.h')}"
    #endif
    template <class R, class... A> constexpr size_t sizes(R (*)(A...)) {
      size_t sum = 0;
      return ((sum = sum * 3 + sizeof(A)), ..., sum);
    }
    ${claims.map((claim) => `static_assert(${claim});`).join('\n')}`;
  const { stderr, exitCode } = await execa('c++', ['-std=c++17', '-fsyntax-only', '-w', '-xc++', '-'], {
    input,
    reject: false,
  });
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
});

test.each([
  ['another header', () => 'int main();', /does not declare wgpuCreateInstance/],
  ['a header before string views', (text) => text.replaceAll('WGPUStringView', 'Text'), /too old/],
  [
    'a header with nested limits',
    (text) => `${text}struct WGPUSupportedLimits { WGPULimits limits; };`,
    /too old/,
  ],
  [
    'a later generation',
    (text) => text.replaceAll('GetInstanceCapabilities', 'GetInstanceLimits'),
    /layouts of wgpu-native 29 and later, and .* those of wgpu-native 24 to 27/,
  ],
  [
    'a member that cannot be laid out',
    (text) => text.replace('WGPUBool timedWaitAnyEnable;', 'int bits : 3;'),
    /does not define the type `int bits : 3`/,
  ],
])('%s does not fit', (_, edit, cause) => {
  const header = join(folderWith({ 'webgpu.h': edit(readFileSync(HEADER, 'utf8')) }), 'webgpu.h');
  expect(() => new WebGpuLibrary(LIBRARY, header).call('wgpuCreateInstance', {})).toThrow(cause);
});

test('a library that writes past a struct of the header is refused', async () => {
  const text = readFileSync(HEADER, 'utf8').replace(/uint32_t vendorID;\s*uint32_t deviceID;/, '');
  const header = join(folderWith({ 'webgpu.h': text }), 'webgpu.h');
  await expect(openBackend({ id: 'mine', runner: 'webgpu-h', library: LIBRARY, header })).rejects.toThrow(
    /does not fit: .* has a larger WGPUAdapterInfo/,
  );
});

test("the standard header alone, without wgpu-native's extensions, is enough", async () => {
  const header = join(folderWith({ 'webgpu.h': readFileSync(HEADER, 'utf8') }), 'webgpu.h');
  const backend = await realBackend({ id: 'mine', runner: 'webgpu-h', library: LIBRARY, header });
  expect((await backend.run(copyJob(), 120_000)).kind).toBe('done');
  await backend.close();
});

test('a killed question about language extensions is not taken for an answer', async () => {
  const folder = folderWith({
    'webgpu.h': readFileSync(HEADER, 'utf8'),
    'kill.cjs': "if (/language-features/.test(process.argv[1])) process.kill(process.pid, 'SIGKILL');",
  });
  const env = { NODE_OPTIONS: `--require "${join(folder, 'kill.cjs')}"` };
  const spec = { id: 'mine', runner: 'webgpu-h', library: LIBRARY, header: join(folder, 'webgpu.h'), env };
  await expect(openBackend(spec)).rejects.toThrow(/language extensions failed: SIGKILL/);
  await expect(openBackend(spec)).rejects.toThrow(/language extensions failed: SIGKILL/);
});

function panickingJob() {
  const job = knownJob('wgsl', 'var a = array(1u, 2u); set_one(&a[src[i] & 1]); dst[i] = a[0]', [1, 2, 3, 4]);
  const source = `fn set_one(p: ptr<function, u32>) { *p = 1; }\n${job.modules[0].source}`;
  return { ...job, modules: [{ language: 'wgsl', source }] };
}

test('a panic in naga is a crash with its text, and the next job runs', async () => {
  const backend = await realBackend('wgpu-native');
  const outcome = await backend.run(panickingJob(), 120_000);
  expect(outcome).toEqual({ kind: 'crash', log: expect.stringMatching(/SIGABRT[\s\S]*panicked at/) });
  expect((await backend.run(copyJob(), 120_000)).kind).toBe('done');
});

test('a panic has the same text, with its backtrace, in every worker', async () => {
  const backend = await realBackend({ id: 'traced', runner: 'wgpu-native', env: { RUST_BACKTRACE: 'full' } });
  const outcome = await backend.run(panickingJob(), 120_000);
  expect(outcome.log).toMatch(/^ +\d+: naga::back::spv/m);
  expect(await backend.run(panickingJob(), 120_000)).toEqual(outcome);
  await backend.close();
});

test('a device that wgpu loses unannounced is a crash, and does not reject the next job', async () => {
  const backend = await realBackend('wgpu-native');
  const job = knownJob('wgsl', 'let a = vec4i(vec2i(), vec2i())', [1, 2, 3, 4]);
  expect(await backend.run(job, 120_000)).toEqual({
    kind: 'crash',
    log: expect.stringMatching(/device was lost/),
  });
  expect((await backend.run(copyJob(), 120_000)).kind).toBe('done');
});

import { expect, it } from 'vitest';
import { workspace } from '../testing/command.ts';

const KERNEL = `struct Point { at: vec3f, @align(32) weight: f32 }
struct Cloud { count: u32, points: array<Point> }
override lanes = 8u;
@group(0) @binding(3) var<storage, read_write> cloud: Cloud;
@compute @workgroup_size(lanes) fn first() { cloud.points[0].weight = 1; }
@compute @workgroup_size(2) fn second() { cloud.count = 2; }`;

it('writes the source and its description, and replaces no hand-written file', async () => {
  const { gpuconform, read, write } = workspace({ 'my cloud.wgsl': KERNEL, 'my cloud.cu': '// mine' });
  const args = [
    'translate',
    'my cloud.wgsl',
    '--to=cuda',
    '--entry=first',
    '--constant=lanes=32',
    '--name=weigh',
  ];
  expect(await gpuconform(...args, '--out=out')).toMatchObject({ exitCode: 0, stdout: '' });
  expect(read('out/my cloud.cu')).toContain('__launch_bounds__(32) weigh(');
  expect(JSON.parse(read('out/my cloud.cu.json'))).toMatchObject({
    entryPoint: 'weigh',
    wgslEntryPoint: 'first',
    workgroupSize: [32, 1, 1],
    overrides: [{ name: 'lanes', type: 'u32', value: 32 }],
    arguments: [
      { kind: 'buffer', name: 'cloud', binding: 3, usage: 'read_write', type: 'Cloud', size: 96, align: 32 },
      { kind: 'length', buffer: 'cloud', offset: 32, stride: 64 },
    ],
    structs: [
      { name: 'Cloud', members: [{ offset: 0 }, { name: 'points', offset: 32, stride: 64 }] },
      { name: 'Point', size: 64, members: [{ size: 12 }, { name: 'weight', offset: 32 }] },
    ],
  });
  expect((await gpuconform(...args, '--out=.')).exitCode).toBe(2);
  write('my cloud.cu.json', '{}');
  expect((await gpuconform(...args, '--out=.')).exitCode).toBe(2);
  expect([read('my cloud.cu'), read('my cloud.cu.json')]).toEqual(['// mine', '{}']);
  expect((await gpuconform(...args, '--out=out')).stderr).not.toContain('warning');
  const other = await gpuconform('translate', 'my cloud.wgsl', '--to=cuda', '--entry=second', '--out=out');
  expect(other.stderr).toContain('held another entry point');
});

it("takes a case file's entry point", async () => {
  const dispatches = ['first', 'second'].map((entryPoint) => ({ entryPoint, workgroups: [1, 1, 1] }));
  const { gpuconform } = workspace({
    'cloud.wgsl': KERNEL,
    'case.json': { version: 1, kernel: 'cloud.wgsl', dispatches, buffers: { cloud: { bytes: 96 } } },
  });
  const { stdout } = await gpuconform('translate', 'case.json', '--to=opencl', '--dispatch=2');
  expect(stdout).toMatch(/reqd_work_group_size\(2, 1, 1\).*cloud->count = 2u;\n\}$/s);
  expect(await gpuconform('translate', 'case.json', '--to=opencl')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('choose one with --dispatch'),
  });
});

it.each([
  ['bad WGSL', '@compute @workgroup_size(1)\nfn main() { let x = y; }', /k\.wgsl:2:21: .*'y'/],
  [
    'what the target lacks',
    'enable subgroups;\n@compute @workgroup_size(1) fn main() { _ = subgroupElect(); }',
    /k\.wgsl:2:45: OpenCL/,
  ],
])('exits 2 on %s, with its place', async (_, text, message) => {
  const { gpuconform } = workspace({ 'k.wgsl': text });
  expect(await gpuconform('translate', 'k.wgsl', '--to=opencl')).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

it('takes a case file with input sets and a twin, and runs no command', async () => {
  const buffers = { cloud: { random: 1 } };
  const file = {
    version: 1,
    kernel: 'k.wgsl',
    entryPoint: 'second',
    workgroups: [1],
    buffers,
    inputSets: 5,
    twin: ['false'],
  };
  const { gpuconform } = workspace({ 'k.wgsl': KERNEL, 'c.json': file });
  const stdout = expect.stringContaining('__launch_bounds__(2)');
  expect(await gpuconform('translate', 'c.json', '--to=cuda')).toMatchObject({ exitCode: 0, stdout });
});

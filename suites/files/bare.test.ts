import { expect, test } from 'vitest';
import { createTrial } from '../../harness/engine/trial.ts';
import { bareCases } from './bare.ts';

const GLOBAL_ID = '@builtin(global_invocation_id) id: vec3u';

function generate(body, { type = 'array<u32>', parameter = GLOBAL_ID, size = '64', ...options } = {}) {
  const text = `@group(0) @binding(0) var<storage, read_write> data: ${type};
@group(0) @binding(1) var<uniform> count: u32;
struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32 }
var<workgroup> tile: array<u32, 64>; @compute @workgroup_size(${size}) fn main(${parameter}) {
  ${body}
}`;
  const files = { read: () => new TextEncoder().encode(text), resolve: (_, name) => name };
  const [{ subject, account, avoided }] = bareCases(files, 'k.wgsl', { seed: 1, ...options });
  const { defects } = createTrial(subject).prediction();
  const others = avoided.map(({ line, message, inputs }) => `line ${line}: ${message} (${inputs})`);
  return { account: [...account, ...others], defects: defects.map(({ kind }) => kind) };
}

test('workgroups that cannot tell themselves apart are not set to race', () => {
  expect(generate('data[i] *= 3;', { parameter: '@builtin(local_invocation_index) i: u32' })).toEqual({
    account: ['1x1x1 workgroups on data[64]; values are edge-heavy'],
    defects: [],
  });
});

test('stated random contents follow the seed, and other contents take no length', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> data: array<u32>; @compute @workgroup_size(1) fn main() { data[0]++; }`;
  const files = { read: () => new TextEncoder().encode(text), resolve: (_, name) => name };
  const bytesOf = (seed, contents) =>
    bareCases(files, 'k.wgsl', {
      seed,
      contents: new Map([['data', contents]]),
      lengths: new Map([['data', 9]]),
    })[0].subject.buffers[0].bytes;
  expect(bytesOf(1, { random: true })).not.toEqual(bytesOf(2, { random: true }));
  expect(bytesOf(1, { random: { seed: 2 } })).toEqual(bytesOf(2, { random: true }));
  expect(() => bytesOf(1, { bytes: 8 })).toThrow('a length of their own');
});

test('an entry point that needs a texture is named, and the others still run', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> data: u32; @group(0) @binding(1) var image: texture_2d<u32>;
    @compute @workgroup_size(1) fn draw() { data = textureDimensions(image).x; }
    @compute @workgroup_size(1) fn step() { data++; }`;
  const files = { read: () => new TextEncoder().encode(text), resolve: (_, name) => name };
  const warnings = [];
  const cases = bareCases(files, 'k.wgsl', { seed: 1 }, (warning) => warnings.push(warning));
  expect(cases.map(({ subject }) => subject.id)).toEqual(['k/step']);
  expect(warnings).toEqual([expect.stringMatching(/'draw' is left out: .*texture/i)]);
  expect(() => bareCases(files, 'k.wgsl', { seed: 1, entryPoint: 'draw' })).toThrow("'draw' needs it");
});

test('inputs on which a kernel writes nothing are the last choice', () => {
  const body = 'if count < 5 { data[id.x] = sin(f32(id.x) + 9); }';
  expect(generate(body, { type: 'array<f32>' }).account[0]).toContain('integers outside arrays are 4');
});

test('longer arrays are tried before inputs on which a product of sizes wraps to zero', () => {
  const body = 'if id.x < count * count * count * count { data[2 * id.x + 1] = 1; }';
  expect(generate(body).account).toEqual([expect.stringContaining('data[512]')]);
});

test('a kernel that writes on no inputs gets advice, and no defect from a test of its guard', () => {
  expect(generate('if count == 254 { data[id.x] = 1; }').account).toEqual([
    expect.stringContaining('data[256]'),
    expect.stringContaining('no inputs were found on which it writes'),
  ]);
});

test('built-in values in a struct count as read', () => {
  const { account } = generate('data[ids.group.x * 64 + ids.local] *= 3;', { parameter: 'ids: Ids' });
  expect(account).toEqual(['4x1x1 workgroups on data[256]; values are edge-heavy']);
});

test.each([
  ['data[ids.group.x * 64 + ids.local] *= 3;', '2x1x1'],
  ['data[ids.group.y * 64 + ids.local] *= 3;', '1x2x1'],
  ['data[ids.group.yx[1] * 64 + ids.local] *= 3;', '2x1x1'],
  ['data[ids.local] *= 3;', '1x1x1'],
  ['let at = ids.group; data[(at.y * 2 + at.x) * 64 + ids.local] *= 3;', '2x2x1'],
  ['let all = ids; data[(all.group.y * 2 + all.group.x) * 64 + ids.local] *= 3;', '2x2x1'],
])('only an axis that is read gets several workgroups: %s', (body, launch) => {
  expect(generate(body, { parameter: 'ids: Ids', size: '8, 8' })).toEqual({
    account: [expect.stringContaining(`${launch} workgroups`)],
    defects: [],
  });
});

test('a race between workgroups is still reported', () => {
  expect(generate('data[id.x % 64] = id.x;').defects).toEqual(['race']);
});

test('an array of a fixed size gets a dispatch that fits, unless one is stated', () => {
  const type = 'array<u32, 64>';
  expect(generate('data[id.x] *= 3;', { type })).toEqual({
    account: [
      expect.stringMatching(/^1x1x1 /),
      expect.stringMatching(/line 5:.*index 64, length 64 \(4x1x1 /),
    ],
    defects: [],
  });
  expect(generate('data[id.x] *= 3;', { type, workgroups: [2, 1, 1] }).defects).toContain('out-of-bounds');
});

test.each(['arrayLength(&data)', 'count'])('a guard on %s is met, and told if it is off by one', (length) => {
  const guarded = (operator) => generate(`if id.x ${operator} ${length} { data[id.x] *= 3; }`).account;
  expect(guarded('<')).toEqual([expect.stringContaining('on data[254]')]);
  expect(guarded('<=')[1]).toMatch(/line 5:.*index 254, length 254/);
});

test('the account speaks only of values that the kernel has', () => {
  expect(generate('data[0] = id.x;').account).toEqual([
    '4x1x1 workgroups on data[256]; values are edge-heavy',
    expect.stringContaining('no inputs were found without a defect'),
  ]);
});

test.each([
  [
    'for (var t = 0u; t < count; t += 16) { tile[id.x % 64] = t; workgroupBarrier(); data[id.x] = tile[0]; }',
    /race on tile/,
  ],
  ['data[id.x] = tile[u32(64 * saturate(floats[id.x]))];', /tile is read out of bounds: index 64/],
  ['if id.x < count { data[id.x + 1] = 1; }', /data is written out of bounds: index 256/],
])('a defect on inputs that were passed over is told: %s', (body, told) => {
  const { account, defects } = generate(
    `${body} } @group(0) @binding(2) var<storage> floats: array<f32>; fn f() {`,
  );
  expect([defects, account.slice(1)]).toEqual([[], [expect.stringMatching(told)]]);
});

test('sizes that merely do not fit an image are not told as a defect', () => {
  const body = 'if id.x < count && id.y < count { data[id.y * count + id.x] = 1; }';
  expect(generate(body, { size: '8, 8' }).account).toEqual([expect.stringMatching(/^2x2x1 /)]);
});

test('rows of workgroups that write to the same places are a race', () => {
  expect(generate('data[id.y % 8 * 16 + id.x] = id.y;', { size: '8, 8' }).defects).toEqual(['race']);
});

test('several sizes that do not fit together are not told as a defect', () => {
  const body =
    'if id.x < count { data[id.x * rows] = 1; } } @group(0) @binding(2) var<uniform> rows: u32; fn f() {';
  expect(generate(body).account).toHaveLength(1);
});

test('an integer that is stated hides no overrun', () => {
  const body =
    'if id.x < count { data[id.x + 1] = salt; } } @group(0) @binding(2) var<uniform> salt: u32; fn f() {';
  const { account } = generate(body, { contents: new Map([['salt', { value: 3 }]]) });
  expect(account[1]).toMatch(/index 256, length 256/);
});

test.each([
  ['tile[0] = id.x; _ = data[id.x / 64 * count];', ['race']],
  ['_ = data[4 * count]; tile[0] = id.x;', ['race']],
  ['tile[0] = id.x; data[arrayLength(&data) + id.x] = 1;', ['out-of-bounds', 'race']],
  ['tile[0] = id.x;\n if id.x < count { data[id.x % 64] = data[4 * count]; }', ['race', 'race']],
])('a race comes with no overrun that other sizes avoid: %s', (body, kinds) => {
  expect(generate(body).defects.sort()).toEqual(kinds);
});

test.each([
  [{ type: 'array<u32, 400000000>' }, 'k.wgsl: data: 1600000000 bytes is past the limit'],
  [{ contents: new Map([['data', { value: [1, -1] }]]) }, 'k.wgsl: data.value[1]: -1 is not a value of u32'],
  [
    { contents: new Map([['data', { value: 1 }]]) },
    'k.wgsl: data.value: expected an array of at least 1 element',
  ],
  [{ contents: new Map([['data', { bytes: 6 }]]) }, 'k.wgsl: "data" binds 6 bytes'],
  [{ lengths: new Map([['count', 4]]) }, 'k.wgsl: "count" has no runtime-sized array'],
])('a buffer that cannot be made is named with its file: %#', (options, message) => {
  expect(() => generate('data[id.x] = count;', options)).toThrow(message);
});

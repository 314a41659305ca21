import { describe, expect, test } from 'vitest';
import { InputError } from '../../harness/kernel/errors.ts';
import { digest } from '../../harness/kernel/hash.ts';
import { saveCase } from '../../harness/results/save-case.ts';
import { loadCaseFile } from './load.ts';

const KERNEL = `enable f16;
struct Particle { pos: vec3f, id: i32, @size(8) half: f16, spin: mat2x2f }
@group(0) @binding(0) var<storage> inp: array<Particle>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;
override scale = 1u;
@compute @workgroup_size(2) fn main() { _ = &inp; outp[0] = scale; }
`;
const PARTICLE = {
  pos: [1, 2, '0x7fc00001'],
  id: -1,
  half: 1.5,
  spin: [
    [1, 0],
    [0, -2],
  ],
};
const BASE = {
  version: 1,
  kernel: 'k.wgsl',
  workgroups: [3],
  buffers: { inp: { bytes: 48 }, outp: { bytes: 8 } },
};

const NATIVE = { kernel: 'k.cl', workgroupSize: [1] };

function loadFrom(entries) {
  const stored = new Map(entries);
  const read = (path) => {
    if (!stored.has(path)) throw new InputError('cannot read it: no such file', path);
    return typeof stored.get(path) === 'string'
      ? new TextEncoder().encode(stored.get(path))
      : stored.get(path);
  };
  return loadCaseFile({ read, resolve: (_from, name) => name }, 'case.json');
}

const load = (changes, files = {}) =>
  loadFrom(
    Object.entries({
      'case.json': JSON.stringify({ ...BASE, ...changes }, undefined, 1),
      'k.wgsl': KERNEL,
      ...files,
    }),
  );
const withBuffers = (buffers) => ({ buffers: { ...BASE.buffers, ...buffers } });
const words = (bytes) => [...new Uint32Array(bytes.slice().buffer)];

function npy(descr, shape, data, order = 'False') {
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': ${shape}, }\n`;
  return Uint8Array.of(
    0x93,
    ...new TextEncoder().encode('NUMPY'),
    1,
    0,
    header.length,
    0,
    ...new TextEncoder().encode(header),
    ...data,
  );
}

describe('contents', () => {
  test.each([
    [{ u32: [1, 4294967295] }, [1, 0xffffffff]],
    [{ i32: [-2] }, [0xfffffffe]],
    [{ f32: [1, '0x7fc00001'] }, [0x3f800000, 0x7fc00001]],
    [{ f16: [1, '0x7e01'] }, [0x7e013c00]],
    [{ u16: [1, 2] }, [0x20001]],
    [{ u8: [1, 2, 3, 4] }, [0x04030201]],
    [{ bytes: 8 }, [0, 0]],
    [{ value: [7, 8] }, [7, 8]],
    [{ file: 'raw.bin' }, [9]],
    [{ file: 'a.npy' }, [5, 6]],
  ])('%j', (outp, expected) => {
    const files = {
      'raw.bin': Uint8Array.of(9, 0, 0, 0),
      'a.npy': npy('<u4', '(2, 1)', [5, 0, 0, 0, 6, 0, 0, 0]),
    };
    expect(words(load(withBuffers({ outp }), files).buffers[1].bytes)).toEqual(expected);
  });

  test('a value follows the declared layout', () => {
    const { bytes } = load(withBuffers({ inp: { value: [PARTICLE] } })).buffers[0];
    expect(words(bytes)).toEqual([
      0x3f800000, 0x40000000, 0x7fc00001, 0xffffffff, 0x3e00, 0, 0x3f800000, 0, 0, 0xc0000000, 0, 0,
    ]);
  });

  test('an expected value keeps the padding and guards of its buffer', () => {
    const inp = { u8: Array(52).fill(0xaa), offset: 4 };
    const expected = words(
      load({ ...withBuffers({ inp }), expect: { inp: { value: [PARTICLE] } } }).buffers[0].expect,
    );
    expect([expected[0], expected[5], expected[6], expected[12]]).toEqual([
      0xaaaaaaaa, 0xaaaa3e00, 0xaaaaaaaa, 0xaaaaaaaa,
    ]);
  });

  test('random contents keep to the ranges of their fields', () => {
    const random = { count: 50, fields: { pos: [1, 2], 'pos.y': [-4, -3], id: [7, 7] } };
    const { bytes } = load(withBuffers({ inp: { random } })).buffers[0];
    const floats = new Float32Array(bytes.buffer);
    expect(bytes).toHaveLength(50 * 48);
    for (let at = 0; at < floats.length; at += 12) {
      expect([Math.floor(floats[at]), Math.floor(floats[at + 1]), bytes[4 * at + 12]]).toEqual([1, -4, 7]);
    }
  });

  test('random contents are part of the format, so they never change', () => {
    const { buffers } = load({
      buffers: { inp: { random: true }, outp: { random: { range: [0, 99], seed: 4 } } },
    });
    expect(buffers.map(({ bytes }) => [bytes.length, digest(bytes)])).toMatchInlineSnapshot(`
      [
        [
          288,
          "15d4be4a",
        ],
        [
          24,
          "85fbb4cf",
        ],
      ]
    `);
  });
});

test.each([
  [{ version: 2 }, /case.json:2:2: version: this release reads/],
  [{ workgroup: [1] }, /case.json:\d+:2: .*"workgroup"/],
  [{ workgroups: undefined }, /workgroups: this key is required/],
  [{ kernel: 'gone.wgsl' }, /case.json:3:2: kernel: gone.wgsl: cannot read it/],
  [{ entryPoint: 'other' }, /other/],
  [{ constants: { size: 1 } }, /size/],
  [{ constants: { scale: 1 }, entryPoint: 'mian' }, /: entryPoint: .*no compute entry point 'mian'/],
  [{ constants: { scale: -1 } }, /case.json:\d+:2: constants: k.wgsl:5:1: the value -1/],
  [{ buffers: { inp: { bytes: 48 } } }, /case.json:7:2: the kernel uses the buffer "outp"/],
  [withBuffers({ out: { bytes: 4 } }), /buffers.out: the kernel declares no such buffer; it has: inp, outp/],
  [
    withBuffers({ inp: { bytes: 16 } }),
    /case.json:8:3: "inp" binds 16 bytes, but array<Particle> needs at least 48/,
  ],
  [withBuffers({ outp: { u32: [1, -1] } }), /buffers.outp.u32\[1\]/],
  [withBuffers({ outp: { f16: [1, 1e6] } }), /buffers.outp.f16\[1\]: 1000000 is not a value of f16/],
  [withBuffers({ outp: { u32: [1], bytes: 4 } }), /exactly one of/],
  [withBuffers({ outp: { u8: [1] } }), /multiple of 4/],
  [withBuffers({ outp: { bytes: 2 ** 40 } }), /past the limit/],
  [withBuffers({ inp: { random: 2 ** 27 } }), /past the limit/],
  [withBuffers({ outp: { bytes: 8, offset: 8 } }), /"offset" and "size"/],
  [
    withBuffers({ inp: { value: [{ ...PARTICLE, id: 1.5 }] } }),
    /buffers.inp.value\[0\].id: 1.5 is not a value of i32/,
  ],
  [withBuffers({ inp: { value: [{ ...PARTICLE, pos: [1, 2] }] } }), /value\[0\].pos: expected an array of 3/],
  [withBuffers({ inp: { value: [{ ...PARTICLE, vel: 1 }] } }), /there is no "vel"/],
  [
    withBuffers({ inp: { random: { fields: { vel: [0, 1] } } } }),
    /random.fields.vel: there is no such field/,
  ],
  [withBuffers({ outp: { file: 'f8.npy' } }), /its elements are <f8; convert/],
  [withBuffers({ outp: { file: 'fortran.npy' } }), /Fortran order/],
  [withBuffers({ outp: { random: { fields: { x: [0, 1] } } } }), /no such field; the buffer has none/],
  [{ expect: { outp: { u32: [1] } } }, /expect.outp: it has 4 bytes, but the buffer has 8/],
  [{ tolerance: { out: { abs: 1 } } }, /there is no buffer "out"/],
  [{ bind: { inp: 'outp' }, buffers: { outp: { bytes: 48 } } }, /bound to both inp and outp/],
  [
    { native: { cuda: { file: 'k.wgsl', arguments: ['nope'] } } },
    /native.cuda.arguments\[0\]: there is no buffer/,
  ],
  [{ kernel: 'k.cl' }, /workgroupSize: this key is required for/],
  [{ ...NATIVE, constants: { scale: 2 } }, /constants: only a WGSL kernel has overrides/],
  [{ ...NATIVE, tolerance: { outp: { rel: 0.01 } } }, /tolerance.outp: nothing says what "outp" holds/],
  [{ ...NATIVE, tolerance: { outp: { abs: 0.5 } } }, /give the buffer an "element"/],
  [{ native: { opencl: 'k.cl' }, dispatches: [{ native: { cuda: 'k.cl' } }] }, /native: no dispatch takes/],
  [
    { ...withBuffers({ inp: { bytes: 48, element: 'f32' } }), tolerance: { inp: { abs: 1 } } },
    /both floats and integers/,
  ],
  [{ invalid: true, dispatches: [{}, {}] }, /dispatches: an "invalid" case has one kernel/],
  [{ invalid: true, constants: { scal: 1 } }, /constants: the kernel has no "scal"/],
  [{ invalid: true, kernel: 'k.cl', entryPoint: 'entyr' }, /the kernel has no "entyr"/],
  [{ invalid: true, entryPoint: 'mai' }, /entryPoint: the kernel has no "mai"/],
  [{ invalid: true, kernel: 'noted.wgsl', entryPoint: 'old' }, /the kernel has no "old"/],
  [{ invalid: true, kernel: 'noted.wgsl', entryPoint: 'older' }, /the kernel has no "older"/],
  [{ native: { opencl: 'k.cl' }, dispatches: [NATIVE] }, /native: no dispatch takes this key/],
  [{ variants: { N: [1] }, constants: { scale: '{N}' } }, /variants: only the check command/],
])('%j is refused with its place and cause', (changes, message) => {
  const files = {
    'k.cl': '',
    'noted.wgsl': `// fn old() {}\n/* fn\n older() {} */ ${KERNEL}`,
    'f8.npy': npy('<f8', '(1,)', Array(8).fill(0)),
    'fortran.npy': npy('<f4', '(1, 1)', [0, 0, 0, 0], 'True'),
  };
  expect(() => load(changes, files)).toThrow(InputError);
  expect(() => load(changes, files)).toThrow(message);
  expect(() => load(changes, files)).toThrow(/^[\w.]+:\d+:\d+: /);
});

test.each(['/* never closed\n', '// ends at a form feed\f', '/* // */'])(
  'an invalid kernel has the entry point that follows %j',
  (start) => {
    const files = { 'k.wgsl': `${start} @compute @workgroup_size(0) fn main() {}` };
    expect(load({ invalid: true, entryPoint: 'main' }, files).dispatches[0].entryPoint).toBe('main');
  },
);

describe('a .npy file for a buffer of floats', () => {
  const loadAs = (type, code, key = 'buffers') =>
    load(
      { buffers: { outp: { bytes: 8 } }, [key]: { outp: { file: 'a.npy' } } },
      {
        'k.wgsl': `enable f16; struct Mixed { a: f32, n: u32 }
          @group(0) @binding(0) var<storage, read_write> outp: array<${type}>;
          @compute @workgroup_size(1) fn main() { _ = &outp; }`,
        'a.npy': npy(code, `(${8 / code.at(-1)},)`, Array(8).fill(1)),
      },
    );

  test.each([
    ['f32', '<i4', 'buffers', /buffers.outp.file: .*elements are i32, but "outp" holds f32; .*float32/],
    ['vec2f', '|u1', 'buffers', /holds f32/],
    ['f32', '<f2', 'expect', /expect.outp.file: .*holds f32/],
    ['f16', '<f4', 'buffers', /holds f16; .*float16/],
  ])('of %s is refused if it has %s', (type, code, key, message) => {
    expect(() => loadAs(type, code, key)).toThrow(message);
  });

  test.each([
    ['vec2f', '<f4'],
    ['f16', '<f2'],
    ['Mixed', '<u4'],
    ['u32', '<f2'],
  ])('of %s may have %s', (type, code) => {
    expect([...loadAs(type, code).buffers[0].bytes]).toEqual(Array(8).fill(1));
  });
});

test('rows of three are not read as an array of vec3', () => {
  const loadShape = (shape) =>
    load(withBuffers({ outp: { file: 'a.npy' } }), {
      'k.wgsl': KERNEL.replace('array<u32>', 'array<vec3u>').replace('outp[0]', 'outp[0].x'),
      'a.npy': npy('<u4', shape, Array(48).fill(0)),
    });
  expect(() => loadShape('(4, 3)')).toThrow(/its rows have 3 elements/);
  expect(loadShape('(3, 4)').buffers[1].bytes).toHaveLength(48);
});

describe('a data file', () => {
  const loadAs = (type, file, bytes) =>
    load(
      { buffers: { outp: { file } } },
      {
        'k.wgsl': `struct Pair { pos: vec3f, vel: vec3f } struct Points { all: array<vec3f> }
          struct Light { power: f32, colour: vec3f }
          @group(0) @binding(0) var<storage, read_write> outp: ${type};
          @compute @workgroup_size(1) fn main() { _ = &outp; }`,
        [file]: bytes,
      },
    ).buffers[0].bytes;
  const floats = (...shape) =>
    npy('<f4', `(${shape.join(', ')},)`, Array(shape.reduce((bytes, n) => bytes * n, 4)).fill(0));
  const text = new TextEncoder().encode('1,2\n3,4\n');

  test.each([
    ['array<Pair>', 'a.npy', floats(4, 6), /rows have 6 elements, .* the room of 8/],
    ['array<Pair>', 'a.npy', floats(4, 2, 3), /rows have 6 elements/],
    ['Points', 'a.npy', floats(2, 2, 3), /rows have 3 elements/],
    ['array<mat3x3f>', 'a.npy', floats(4, 3, 3), /rows have 9 elements, .* the room of 12/],
    ['array<f32>', 'a.bin', floats(4), /end its name with .npy/],
    ['array<u32>', 'a.npz', text, /archive of arrays/],
    ['array<f32>', 'a.CSV', text, /not read from text/],
    ['array<i32>', 'a.txt', text, /not read from text/],
    ['array<f32>', 'a.json', text, /not read from text/],
  ])('that %s would misread is refused: %s, %#', (type, file, bytes, message) => {
    expect(() => loadAs(type, file, bytes)).toThrow(message);
  });

  test.each([
    ['array<Pair>', 'a.npy', floats(4, 2, 4), 128],
    ['array<mat3x3f>', 'a.npy', floats(4, 3, 4), 192],
    ['array<Light>', 'a.npy', floats(4, 4), 64],
    ['array<vec2f>', 'a.npy', floats(4, 2), 32],
    ['Points', 'a.npy', floats(12), 48],
    ['array<u32>', 'a.txt', text, 8],
    ['array<f32>', 'a.bin', text, 8],
  ])('that suits %s is read whole: %s', (type, file, bytes, length) => {
    expect(loadAs(type, file, bytes)).toHaveLength(length);
  });
});

test('a dispatch adds to those constants and binds of the top level that its kernel has', () => {
  const text = `${KERNEL} override more = 0;`;
  const own = { constants: { more: 5 }, bind: { inp: 'inp' } };
  const { dispatches } = load(
    {
      ...withBuffers({ other: { bytes: 8 } }),
      constants: { scale: 2, more: 1 },
      bind: { outp: 'other' },
      dispatches: [own, { kernel: 'second.wgsl', ...own }, { constants: {}, bind: {} }],
    },
    { 'k.wgsl': text, 'second.wgsl': text.replaceAll('scale', 'factor') },
  );
  const bind = { inp: 'inp', outp: 'other' };
  expect(dispatches.map((each) => [each.constants, Object.fromEntries(each.bind)])).toEqual([
    [{ scale: 2, more: 5 }, bind],
    [{ more: 5 }, bind],
    [{}, {}],
  ]);
});

test('a buffer goes by value only until a dispatch can have written to it', () => {
  const passing = (byValue) => ({ native: { opencl: { file: 'k.cl', arguments: [{ byValue }] } } });
  const loadWith = (...dispatches) => load({ dispatches }, { 'k.cl': '' });
  expect(loadWith(passing('outp'), passing('inp')).dispatches).toHaveLength(2);
  expect(() => loadWith({}, passing('outp'))).toThrow(/dispatches\[1\].native: .*"outp" starts with/);
});

test('UTF-16 is refused by name', () => {
  expect(() => load({}, { 'k.wgsl': Uint8Array.of(0xff, 0xfe, 0x66, 0) })).toThrow(
    /k.wgsl: the file is not UTF-8/,
  );
});

test.each([
  ['opencl', '#define T unsigned int\n#line 1\ntext', ['-DQ="a b"']],
  ['cuda', 'text', ['-DT=unsigned int', '-DQ="a b"']],
])('a define with a space reaches %s whole', (language, text, options) => {
  const native = { [language]: { file: 'k.c', defines: { T: 'unsigned int', Q: '"a b"' } } };
  const [version] = load({ native }, { 'k.c': 'text' }).dispatches[0].native;
  expect(version).toMatchObject({ source: { text }, options });
});

test('a saved case loads as the same case', () => {
  const native = {
    cuda: {
      file: 'k.cu',
      entryPoint: 'go',
      arguments: ['outp', { u32: [3] }],
      defines: { N: 2 },
      writesPadding: true,
    },
  };
  const changes = {
    ...withBuffers({ inp: { random: 100 }, outp: { u32: [1, 2, 3], offset: 4, size: 4 } }),
    dispatches: [{ constants: { scale: 2 }, native }, { workgroups: [1, 2] }],
    expect: { outp: { u32: [5] } },
    tolerance: { outp: { abs: 1 } },
  };
  const subject = load(changes, { 'k.cu': 'cuda text' });
  const withoutFiles = (each) =>
    JSON.stringify(each, (key, value) => (['file', 'element', 'plainest'].includes(key) ? undefined : value));
  expect(withoutFiles(loadFrom(saveCase(subject)))).toBe(withoutFiles(subject));
});

test('a control is refused where it would be ignored', () => {
  expect(() => load({ control: 'k.wgsl' })).toThrow(/case.json:\d+:\d+: control: .*only for an "invalid"/);
});

test('hand-written versions at the top level are for the kernel that all dispatches name', () => {
  const dispatches = [{ kernel: 'k.wgsl' }, { kernel: 'k.wgsl' }];
  const subject = load({ kernel: undefined, native: { opencl: 'k.cl' }, dispatches }, { 'k.cl': 'mine' });
  expect(subject.dispatches.map(({ native }) => native[0]?.source.text)).toEqual(['mine', 'mine']);
});

test.each([
  ['f32', { bytes: 8 }, { file: 'a.npy' }],
  ['f32', { file: 'a.npy' }],
  ['f16', { u32: [1, 2], image: { width: 1, height: 1, format: 'rgba16float' } }],
  ['u32', { bytes: 8, element: 'u32' }, { file: 'a.npy' }],
])('a tolerance is about %s for %j, also once the case is saved', (element, outp, expected) => {
  const changes = {
    ...NATIVE,
    ...withBuffers({ outp }),
    expect: expected && { outp: expected },
    tolerance: { outp: { rel: 0.1 } },
  };
  const subject = load(changes, { 'k.cl': '', 'a.npy': npy('<f4', '(2,)', Array(8).fill(0)) });
  expect([subject, loadFrom(saveCase(subject))].map(({ buffers }) => buffers[1].element)).toEqual([
    element,
    element,
  ]);
});

test("a version that restates a kernel has the kernel's entry point, and is the one that is saved", () => {
  const opencl = { file: 'k.cl', arguments: [{ u32: [7] }], defines: { FAST: 1 } };
  const subject = load(
    { ...NATIVE, entryPoint: 'step', native: { opencl, cuda: 'k.cu' } },
    { 'k.cl': 'a', 'k.cu': 'b' },
  );
  for (const { dispatches } of [subject, loadFrom(saveCase(subject))])
    expect(dispatches[0].native).toMatchObject([
      { entryPoint: 'step', options: ['-DFAST=1'], arguments: [{ value: Uint8Array.of(7, 0, 0, 0) }] },
      { entryPoint: 'entry' },
    ]);
});

test('constants that only some dispatches take survive saving', () => {
  const subject = load({ constants: { scale: 2 }, dispatches: [{}, NATIVE] }, { 'k.cl': '' });
  expect(loadFrom(saveCase(subject)).dispatches[0].constants).toEqual({ scale: 2 });
});

test('floats that a buffer of integers starts with do not make its output floats', () => {
  const changes = { ...withBuffers({ outp: { f32: [1, 2] } }), tolerance: { outp: { abs: 1 } } };
  expect(load(changes).buffers[1].element).toBeUndefined();
});

test('a tolerance may be for a buffer that this entry point does not use', () => {
  const files = { 'k.wgsl': KERNEL.replace('_ = &inp;', '') };
  expect(load({ tolerance: { inp: { rel: 0.1 } } }, files).buffers[0].tolerance).toEqual({ rel: 0.1 });
});

test('headers are written out, unless the compiler is told where they are', () => {
  const textWith = (options) =>
    load({ native: { opencl: { file: 'k.cl', options } } }, { 'k.cl': '#include "a.h"', 'a.h': 'int a;' })
      .dispatches[0].native[0].source.text;
  expect([textWith([]), textWith(['-I/headers'])]).toEqual([
    expect.stringContaining('int a;'),
    '#include "a.h"',
  ]);
});

test('another kernel takes just the constants that it declares', () => {
  const other = `override step = 1u; @id(2) override byId = 1u; @group(0) @binding(0) var<storage, read_write> outp: u32;
    @compute @workgroup_size(1) fn main() { let scale = step + byId; outp = scale; }`;
  const { dispatches } = load(
    {
      constants: { scale: 2, 0: 2, 2: 5 },
      dispatches: [{ kernel: 'other.wgsl', constants: { step: 3 } }],
      buffers: { outp: { bytes: 4 } },
    },
    { 'other.wgsl': other },
  );
  expect(dispatches[0].constants).toEqual({ 2: 5, step: 3 });
});

test('an image of packed pixels needs integers to lie in', () => {
  const buffers = {
    inp: { bytes: 48 },
    outp: { bytes: 8, image: { width: 2, height: 1, format: 'rgba8unorm' } },
  };
  expect(load({ buffers }).buffers[1].image.format).toBe('rgba8unorm');
  const ofFloats = KERNEL.replace('array<u32>', 'array<f32>').replace('= scale;', '= f32(scale);');
  expect(() => load({ buffers }, { 'k.wgsl': ofFloats })).toThrow(
    /buffers.outp.image: rgba8unorm is packed in integers/,
  );
  const loading =
    (...dispatches) =>
    () =>
      load({ buffers, dispatches }, { 'floats.wgsl': ofFloats });
  const floats = { kernel: 'floats.wgsl' };
  const opaqueOn = (name, usage = 'read_write') => ({
    opaque: true,
    entryPoint: 'main',
    bindings: { [name]: { group: 0, binding: 0, usage } },
  });
  for (const packing of [{}, opaqueOn('outp')]) {
    expect(loading(floats, packing)().dispatches).toHaveLength(2);
    expect(loading(packing, floats)).toThrow(/packed in integers/);
  }
  for (const idle of [opaqueOn('inp'), opaqueOn('outp', 'read')])
    expect(loading(floats, idle)).toThrow(/packed in integers/);
});

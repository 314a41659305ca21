import { describe, expect, it } from 'vitest';
import { compare } from './compare.ts';
import { predict } from './predict.ts';
import { caseOf, floats, words } from './testing/kernels.ts';

/** Compares the nominal result, with some words of some buffers replaced. */
function judged(subject, changes = {}) {
  const prediction = predict(subject);
  const allocations = prediction.nominal.map((bytes, i) => {
    const copy = new Uint32Array(bytes.slice().buffer);
    Object.assign(copy, changes[subject.buffers[i].name]);
    return new Uint8Array(copy.buffer);
  });
  return compare(subject, prediction, allocations);
}

const bitsOf = (value) => new Uint32Array(floats([value]).buffer)[0];

describe('a single case', () => {
  const text = `struct P { id: u32, vel: vec2f }
    @group(0) @binding(0) var<uniform> scale: f32; @group(0) @binding(1) var<storage, read_write> particles: array<P>;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { particles[i].vel = vec2(scale, f32(i)); }`;
  const subject = caseOf(text, {
    scale: floats([0.5]),
    particles: { bytes: words(new Array(9).fill(7)), size: 32 },
  });
  const one = (changes) => judged(subject, changes).get('test');

  it('counts only what the kernel writes', () => {
    expect(one()).toEqual({
      checked: 4,
      undetermined: 0,
      wrong: 0,
      differences: [],
      output: expect.any(String),
    });
  });

  it('names a wrong value and its inputs', () => {
    expect(one({ particles: { 6: bitsOf(2) } }).differences).toEqual([
      {
        name: 'particles[1].vel.x',
        type: 'f32',
        allowed: '0.5',
        actual: '2 (0x40000000)',
        inputs: [{ name: 'scale', value: '0.5' }],
      },
    ]);
  });

  it('allows a zero of either sign, and sees that the output differs', () => {
    const negative = one({ particles: { 3: 0x80000000 } });
    expect(negative.wrong).toBe(0);
    expect(negative.output).not.toBe(one().output);
  });

  it.each([
    [{ particles: { 2: 7 } }, 'particles[0].vel.x', 'never written'],
    [{ particles: { 0: 1 } }, 'particles[0].id', 'changed, though the kernel does not write it'],
    [{ particles: { 1: 1 } }, 'particles, bytes 4 to 7', 'padding changed'],
    [{ particles: { 8: 1 } }, 'particles, bytes 32 to 35', 'changed outside the bound range'],
    [{ scale: { 0: 1 } }, 'scale', 'changed, though the kernel does not write it'],
  ])('fails %j', (changes, name, remark) => {
    expect(one(changes)).toMatchObject({ checked: 4, wrong: 1, differences: [{ name, remark }] });
  });

  it('has a digest for each way of being wrong', () => {
    const digests = [{ 2: 1 }, { 2: 2 }, { 6: 1 }, { 2: 1, 6: 1 }].map(
      (particles) => one({ particles }).digest,
    );
    expect(new Set(digests).size).toBe(4);
  });
});

describe('a batch', () => {
  const EXPRESSIONS = { a: 'inp[i] + 1', b: 'array(1u, 2u)[inp[i]]' };
  function batchOf(members, pattern) {
    const text = `struct Row { ${members.map((name) => `@size(8) ${name}: u32`)} }
      @group(0) @binding(0) var<storage> inp: array<u32>; @group(0) @binding(1) var<storage, read_write> outp: array<Row>;
      @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
        ${members.map((name) => `outp[i].${name} = ${EXPRESSIONS[name]};`).join('')} }`;
    const parts = members.length > 1 ? members.map((id) => ({ id, tags: [], members: [id] })) : undefined;
    const buffers = { inp: words([0, 1, 2]), outp: words(new Array(6 * members.length).fill(pattern)) };
    return caseOf(text, buffers, [{}], { rows: ['inp', 'outp'], parts });
  }

  it('judges each part on its own, with the inputs of the row', () => {
    const comparisons = judged(batchOf(['a', 'b'], 77), { outp: { 6: 5 } });
    expect([...comparisons.keys()]).toEqual(['a', 'b']);
    expect(comparisons.get('a')).toMatchObject({ checked: 3, wrong: 0 });
    expect(comparisons.get('b')).toMatchObject({ checked: 2, undetermined: 1, wrong: 1 });
    expect(comparisons.get('b').differences).toMatchObject([
      { name: 'outp[1].b', inputs: [{ name: 'inp[1]', value: '1' }] },
    ]);
  });

  it.each([
    ['+= 1', [{ name: 'outp[1]', value: '7' }]],
    ['= 1', []],
  ])('shows what a row began with only if the kernel reads it: %s', (store, inputs) => {
    const text = `@group(0) @binding(0) var<storage, read_write> outp: array<u32>;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { outp[i] ${store}; }`;
    const subject = caseOf(text, { outp: words([6, 7]) }, [{}], { rows: ['outp'] });
    expect(judged(subject, { outp: { 1: 5 } }).get('test').differences).toMatchObject([{ inputs }]);
  });

  it('gives a part the digest and output that it has alone', () => {
    const { digest, output } = judged(batchOf(['a', 'b'], 77), { outp: { 2: 77, 6: 5 } }).get('b');
    expect(judged(batchOf(['b'], 88), { outp: { 0: 88, 2: 5 } }).get('test')).toMatchObject({
      digest,
      output,
    });
  });

  it('leaves undetermined values out of the digest', () => {
    const [first, second] = [3, 4].map((garbage) =>
      judged(batchOf(['b'], 88), { outp: { 2: 5, 4: garbage } }).get('test'),
    );
    expect(first.digest).toBe(second.digest);
    expect(first.output).not.toBe(second.output);
  });

  it('puts damage that belongs to no part under its own id', () => {
    const comparisons = judged(batchOf(['a', 'b'], 77), { outp: { 1: 0 } });
    expect([...comparisons].map(([id, { wrong }]) => [id, wrong])).toEqual([
      ['a', 0],
      ['b', 0],
      ['test', 1],
    ]);
  });
});

describe('expect', () => {
  const text = `@group(0) @binding(0) var<storage> x: f32; @group(0) @binding(1) var<storage, read_write> outp: vec3f;
    @compute @workgroup_size(1) fn main() { outp = vec3(x, 1 / x, sin(x * 100)); }`;
  const third = bitsOf(1 / 3);
  const sine = Math.sin(300);
  const one = (expected, outp, tolerance) =>
    judged(
      caseOf(text, {
        x: floats([3]),
        outp: { bytes: floats([9, 9, 9]), expect: floats(expected), tolerance },
      }),
      { outp },
    ).get('test');

  it('raises no alarm on an allowed value next to the expected one', () => {
    expect(one([3, 1 / 3, sine], { 1: third + 1 })).toMatchObject({ checked: 3, undetermined: 0, wrong: 0 });
    expect(one([3, 1 / 3, sine], { 1: third + 9 }).wrong).toBe(1);
  });

  it('decides where the reference cannot, unless a tolerance does', () => {
    expect(one([3, 1 / 3, sine], { 2: bitsOf(sine) + 1 }).differences).toMatchObject([{ name: 'outp.z' }]);
    expect(one([3, 1 / 3, sine], { 2: bitsOf(sine) + 1 }, { ulp: 2 }).wrong).toBe(0);
  });

  it('fails the nominal result where it conflicts with the reference', () => {
    expect(one([4, 1 / 3, sine]).differences).toMatchObject([
      { name: 'outp.x', allowed: '4', remark: '"expect" conflicts with the reference, which allows 3' },
    ]);
  });

  it('is said to conflict in padding', () => {
    const padded = text.replace('outp: vec3f', 'outp: array<vec3f, 1>').replace('outp =', 'outp[0] =');
    const outp = { bytes: floats([9, 9, 9, 9]), expect: floats([3, 1 / 3, sine, 1]) };
    const subject = caseOf(padded, { x: floats([3]), outp });
    expect(judged(subject).get('test').differences).toMatchObject([
      { remark: expect.stringMatching(/^"expect" conflicts.*it is padding/) },
    ]);
  });

  it('is said to be one of many where the order of atomics decides', () => {
    const append = `struct Out { count: atomic<u32>, items: array<u32, 2> }
      @group(0) @binding(0) var<storage, read_write> outp: Out;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
        outp.items[atomicAdd(&outp.count, 1)] = i + 1;
      }`;
    const subject = caseOf(append, { outp: { bytes: words([0, 0, 0]), expect: words([2, 1, 2]) } });
    expect(judged(subject, { outp: { 1: 2, 2: 1 } }).get('test').differences[0].remark).toBe(
      '"expect" may be one of many right values: the order of atomic operations',
    );
  });

  it('is all that a kernel with no WGSL version is checked by', () => {
    const native = [
      {
        source: { language: 'opencl', text: '' },
        entryPoint: 'entry',
        arguments: [{ buffer: 'a' }, { buffer: 'b' }],
      },
    ];
    const buffers = { a: { bytes: words([0, 0]), expect: words([1, 2]) }, b: words([0]) };
    const subject = caseOf('', buffers, [{ kernel: undefined, native }]);
    expect(judged(subject, { a: [1, 2], b: [5] }).get('test')).toMatchObject({
      checked: 2,
      undetermined: 1,
      wrong: 0,
    });
    expect(judged(subject, { a: [1, 3] }).get('test').differences).toMatchObject([
      { name: 'a[1]', allowed: '2', actual: '3' },
    ]);
  });
});

it.each([
  [-0, undefined, 0],
  [1e-9, undefined, 1],
  [1e-9, { abs: 1e-3 }, 0],
  [0.5, { abs: 1e-3 }, 1],
  [0.5, { nmse: 1 }, 1],
])(
  'a zero that nothing writes, with an expect of %d and a tolerance of %j, has %i wrong',
  (expected, tolerance, wrong) => {
    const text = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>;
    @compute @workgroup_size(1) fn main() { outp[0] = 1; }`;
    const subject = caseOf(text, {
      outp: { bytes: floats([0, 0]), expect: floats([1, expected]), tolerance },
    });
    expect(judged(subject).get('test').wrong).toBe(wrong);
    expect(judged(subject, { outp: { 1: bitsOf(1e-6) } }).get('test').wrong).toBe(1);
  },
);

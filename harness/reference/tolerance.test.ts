import { expect, it } from 'vitest';
import { predict } from './predict.ts';
import { caseOf, floats, words } from './testing/kernels.ts';
import { measureDrift } from './tolerance.ts';

const COPY = `@group(0) @binding(0) var<storage> inp: vec4f; @group(0) @binding(1) var<storage, read_write> outp: vec4f;
  @compute @workgroup_size(1) fn main() { outp = inp; }`;

function drift(actual, outp, defaultTolerance) {
  const inp = floats([0, 1, 2, 1000]);
  const subject = caseOf(COPY, { inp, outp: { bytes: floats([9, 9, 9, 9]), ...outp } }, [{}], {
    defaultTolerance,
  });
  return measureDrift(subject, predict(subject), [inp, floats(actual)])[0];
}

it.each([
  [{ abs: 0.5 }, false],
  [{ rel: 0.01 }, false],
  [{ abs: 0.5, rel: 0.01 }, true],
  [{ abs: 0.5, ulp: 2 ** 14 }, true],
  [{ abs: 0.5, ulp: 2 ** 14 - 1 }, false],
  [{ abs: 0.5, outliers: 1 }, true],
  [{ abs: 0.1, outliers: 0.25 }, false],
  [{ abs: 0.1, outliers: 0.5 }, true],
  [{ nmse: 2e-6 }, true],
  [{ nmse: 1e-6 }, false],
  [{ abs: 2, nmse: 1e-6 }, false],
])('holds values to %j', (tolerance, met) => {
  expect(drift([0.25, 1, 2, 1001], { tolerance }).met).toBe(met);
});

it('gives statistics, and the worst values by name', () => {
  const measured = drift([0, 1.5, 2, 1001], { tolerance: { rel: 0.01 } });
  expect(measured).toMatchObject({
    buffer: 'outp',
    against: 'nominal',
    compared: 4,
    outside: 1,
    maxAbs: 1,
    maxRel: 0.5,
    maxUlp: 2 ** 22,
  });
  expect(measured.nmse).toBeCloseTo(1.25 / 1_000_005, 12);
  expect(measured.worst.map(({ name, allowed }) => [name, allowed])).toEqual([['outp.y', 'about 1']]);
});

it('lets no integer hide the error of a float from nmse', () => {
  const source = `struct Hit { id: u32, score: f32 } @group(0) @binding(0) var<storage, read_write> outp: Hit;
    @compute @workgroup_size(1) fn main() { outp = Hit(100000, 0.5); }`;
  const subject = caseOf(source, { outp: { bytes: words([0, 0]), tolerance: { nmse: 1e-6 } } });
  const actual = Uint8Array.of(...words([100000]), ...floats([1]));
  expect(measureDrift(subject, predict(subject), [actual])).toMatchObject([{ met: false, nmse: 1 }]);
});

it('lets no tolerance pass a NaN', () => {
  for (const tolerance of [{ abs: 1e30 }, { nmse: 1e30 }])
    expect(drift([0, NaN, 2, 1000], { tolerance }).met).toBe(false);
});

it('goes by expect where there is one', () => {
  const measured = drift([0, 1, 2, 1000], { tolerance: { abs: 0.5 }, expect: floats([0, 1, 3, 1000]) });
  expect(measured).toMatchObject({ against: 'expect', met: false, worst: [{ name: 'outp.z' }] });
});

it('has a default for floats, used only on request', () => {
  expect(drift([0, 2, 2, 1000], {})).toBeUndefined();
  expect(drift([0, 2, 2, 1000], {}, true)).toMatchObject({
    met: false,
    tolerance: { rel: 2e-5, abs: 0.00502 },
  });
  expect(drift([0.005, 1, 2, 1000.01], {}, true).met).toBe(true);
});

it('holds a packed image channel by channel', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: u32;
    @compute @workgroup_size(1) fn main() { outp = 0x10203040; }`;
  const image = { width: 1, height: 1, format: 'rgba8unorm' };
  const subject = caseOf(text, { outp: { bytes: words([0]), image, tolerance: { abs: 1 } } });
  const met = (word) => measureDrift(subject, predict(subject), [words([word])])[0].met;
  expect([met(0x111f3041), met(0x10203042)]).toEqual([true, false]);
});

it.each([
  [{ rel: 0.1 }, 0xff3200d2, { met: false, compared: 1, outside: 1 }],
  [{ abs: 1 }, 0, { outside: 1, worst: [{ remark: 'a channel is off by 255' }] }],
  [{ nmse: 1e-5 }, 0xff320ac8, { met: true }],
])('holds every channel of a pixel to %j', (tolerance, word, drift) => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: u32;
    @compute @workgroup_size(1) fn main() { outp = 0xff3209c8; }`;
  const image = { width: 1, height: 1, format: 'rgba8unorm' };
  const subject = caseOf(text, { outp: { bytes: words([0]), image, tolerance } });
  expect(measureDrift(subject, predict(subject), [words([word])])).toMatchObject([drift]);
});

it('passes over values whose nominal result is just one order of many', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>; var<workgroup> next: atomic<u32>;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { outp[i] = f32(atomicAdd(&next, 1)); }`;
  const subject = caseOf(text, { outp: { bytes: words([0, 0]), tolerance: { abs: 0 } } });
  expect(measureDrift(subject, predict(subject), [floats([1, 0])])).toEqual([]);
});

it.each([
  ['cos(angle) * f32(atomicAdd(&next, 1))', 0],
  ['dot(vec2(cos(angle)), vec2(f32(atomicAdd(&next, 1))))', 0],
  ['later(cos(angle) < 2)', 0],
  ['cos(angle); atomicAdd(&next, 1)', 2],
])('where a float is unbounded first, %s has %i values to hold', (value, held) => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: array<f32>; var<workgroup> next: atomic<u32>;
    fn later(unsure: bool) -> f32 { if unsure { if atomicAdd(&next, 1) == 1 { return 1; } } return 0; }
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { let angle = f32(i + 5); outp[i] = ${value}; }`;
  const subject = caseOf(text, { outp: { bytes: words([0, 0]), tolerance: { abs: 0.01 } } });
  expect(measureDrift(subject, predict(subject), [floats([9, 9])])[0]?.compared ?? 0).toBe(held);
});

it.each([
  ['f32', 'bitcast<u32>(96.0f)', floats([96.5]), floats([192])],
  ['f16', 'pack2x16float(vec2(1, 2))', words([0x40003c01]), words([0x40004400])],
])('holds integers that stand for %s as those floats', (element, value, near, far) => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: u32;
    @compute @workgroup_size(1) fn main() { outp = ${value}; }`;
  const subject = caseOf(text, { outp: { bytes: words([0]), element, tolerance: { rel: 0.01 } } });
  const [one, other] = [near, far].map((actual) => measureDrift(subject, predict(subject), [actual])[0]);
  expect([one.met, other.met, other.worst[0].type]).toEqual([true, false, element]);
});

it('holds a sum of floats in an atomic to the nominal result', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: atomic<u32>;
    @compute @workgroup_size(4) fn main() { loop { let old = atomicLoad(&outp);
      if atomicCompareExchangeWeak(&outp, old, bitcast<u32>(bitcast<f32>(old) + 0.1)).exchanged { break; } } }`;
  const subject = caseOf(text, { outp: { bytes: words([0]), element: 'f32', tolerance: { rel: 1e-4 } } });
  const met = (sum) => measureDrift(subject, predict(subject), [floats([sum])])[0].met;
  expect([met(0.40001), met(0.3)]).toEqual([true, false]);
});

it.each([
  ['the last store', 'atomicStore(&outp.sums[0], bitcast<u32>(f32(i)));'],
  ['a place taken in turn', 'add(atomicAdd(&next, 1), f32(i));'],
  ['a plain value beside atomics', 'outp.plain[i] = bitcast<u32>(f32(atomicAdd(&next, 1)));'],
])('takes %s for no sum', (_name, body) => {
  const text = `struct S { sums: array<atomic<u32>, 2>, plain: array<u32, 2> }
    @group(0) @binding(0) var<storage, read_write> outp: S; var<workgroup> next: atomic<u32>;
    fn add(at: u32, x: f32) { loop { let old = atomicLoad(&outp.sums[at]);
      if atomicCompareExchangeWeak(&outp.sums[at], old, bitcast<u32>(bitcast<f32>(old) + x)).exchanged { break; } } }
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;
  const subject = caseOf(text, {
    outp: { bytes: words([0, 0, 0, 0]), element: 'f32', tolerance: { abs: 0.1 } },
  });
  expect(measureDrift(subject, predict(subject), [floats([9, 9, 9, 9])])).toEqual([]);
});

it('lets a large component excuse no error in a small one', () => {
  const text = `@group(0) @binding(0) var<storage, read_write> outp: array<vec2f>;
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { outp[i] = vec2(1000, 0.25); }`;
  const pairs = (pair) => floats(Array(8).fill(pair).flat());
  const subject = caseOf(text, { outp: pairs([0, 0]) }, [{}], { defaultTolerance: true });
  const met = (pair) => measureDrift(subject, predict(subject), [pairs(pair)])[0].met;
  expect([met([1000.01, 0.25001]), met([1000, 0.251])]).toEqual([true, false]);
});

it.each([
  [
    'count: u32, items: array<vec2f>',
    'outp.items[i] = vec2(1000, 0.25);',
    (pair) => [0, 0, ...Array(8).fill(pair).flat()],
  ],
  [
    'a: array<f32, 8>, b: array<f32, 8>',
    'outp.a[i] = 1000; outp.b[i] = 0.25;',
    (pair) => pair.flatMap((x) => Array(8).fill(x)),
  ],
])('nor a large part of struct { %s } in a small one', (members, body, layOut) => {
  const text = `struct S { ${members} } @group(0) @binding(0) var<storage, read_write> outp: S;
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;
  const subject = caseOf(text, { outp: floats(layOut([0, 0])) }, [{}], { defaultTolerance: true });
  const met = (pair) => measureDrift(subject, predict(subject), [floats(layOut(pair))])[0].met;
  expect([met([1000.01, 0.25001]), met([1000, 0.251])]).toEqual([true, false]);
});

it('keeps the integers of a struct with floats for what they are', () => {
  const text = `struct S { x: f32, n: u32 } @group(0) @binding(0) var<storage, read_write> outp: S;
    @compute @workgroup_size(1) fn main() { outp.n = 1; }`;
  const subject = caseOf(text, { outp: { bytes: words([0, 0]), element: 'f32', tolerance: { abs: 0.5 } } });
  expect(measureDrift(subject, predict(subject), [words([0, 2])])[0].met).toBe(false);
});

it.each([
  ['vec4f', 'inp.w'],
  ['vec3f', 'inp[3]'],
])('takes what a hand-written kernel leaves for floats, as it is read as %s', (type, name) => {
  const [inp, outp] = [floats([1, 2, 3, 4]), floats([0, 0, 0, 0])];
  const buffers = { inp: { bytes: outp, expect: inp, tolerance: { rel: 1e-3 } }, outp };
  const subject = caseOf(COPY.replaceAll('vec4f', type), buffers, [{ kernel: undefined, native: [] }, {}]);
  const [{ met, worst }] = measureDrift(subject, predict(subject), [floats([1, 2, 3, 4.2]), inp]);
  expect([met, worst[0].name, worst[0].type]).toEqual([false, name, 'f32']);
});

it('catches one term dropped from a long sum that the bounds of WGSL let through', () => {
  const text = `@group(0) @binding(0) var<storage> inp: array<f32>; @group(0) @binding(1) var<storage, read_write> outp: f32;
    @compute @workgroup_size(1) fn main() { var sum = 0.0; for (var i = 0; i < 4096; i++) { sum += inp[i] * inp[i]; } outp = sum; }`;
  const terms = Array.from({ length: 4096 }, (_, i) => Math.fround(1 + Math.sin(i) / 2));
  const subject = caseOf(text, {
    inp: floats(terms),
    outp: { bytes: floats([0]), tolerance: { rel: 2e-5 } },
  });
  const sumOf = (values) => floats([values.reduceRight((sum, x) => Math.fround(sum + x * x), 0)]);
  const met = (values) => measureDrift(subject, predict(subject), [floats(terms), sumOf(values)])[0].met;
  expect([met(terms), met(terms.slice(1))]).toEqual([true, false]);
});

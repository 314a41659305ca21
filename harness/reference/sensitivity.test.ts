import { expect, it } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { uncheckedIn } from '../engine/drift.ts';
import { judgeCase } from '../engine/judge.ts';
import { createTrial } from '../engine/trial.ts';
import { compare } from './compare.ts';
import { NOT_FINITE } from './datum.ts';
import { fusing } from './float/fusing.ts';
import { NOMINAL } from './float/nominal.ts';
import { predict } from './predict.ts';
import { caseOf, floats } from './testing/kernels.ts';
import { measureDrift } from './tolerance.ts';

const COUNT = 512;
const INPUTS = floats(Array.from({ length: COUNT }, (_, i) => 0.5 + 0.49 * Math.sin(i * i + 1)));

function caseWith(body, outp = floats(new Array(COUNT).fill(7))) {
  const text = `${body.includes('f16') ? 'enable f16;' : ''}
    ${body.includes('turns') ? 'var<workgroup> turns: atomic<u32>;' : ''}
    fn fall(start: vec2f) -> f32 {
      var u = start; for (var n = 0; n < 200; n++) { u.y -= 0.098; u -= 0.01 * length(u) * u; } return u.y; }
    @group(0) @binding(0) var<storage> inp: array<f32>;
    @group(0) @binding(1) var<storage, read_write> outp: array<f32>;
    @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = id.x; let x = inp[i]; let y = inp[${COUNT - 1} - i]; ${body} }`;
  const buffers = { inp: INPUTS, outp };
  return caseOf(text, buffers, [{ workgroups: [COUNT / 8, 1, 1] }], { defaultTolerance: true });
}

const TOUCHY = {
  cancellation: 'let big = x * 1e7; outp[i] = (big + y) - big;',
  'a sine hash': 'outp[i] = fract(sin(x * 129.898 + y * 782.33) * 43758.5453);',
  chaos: 'var z = x; for (var n = 0; n < 60; n++) { z = 3.9 * z * (1 - z) + y * 1e-3; } outp[i] = z;',
  'an index from atan': `outp[i] = inp[u32(atan(x / y) * 1e5) % ${COUNT}];`,
  geometry:
    'let m = mat2x2(x, y, -y, x) * 0.5; outp[i] = acos(normalize((m + m) * vec2(x, 1e-3)).x) + pow(y, 9);',
};

it.each(Object.entries(TOUCHY))('the default tolerance raises no alarm on %s', async (_name, body) => {
  const verdict = await judgeCase(createTrial(caseWith(body)), await realBackend('dawn'), 120_000);
  expect(verdict.status, verdict.message).toMatch(/pass|undetermined/);
});

it.each(Object.entries(TOUCHY))('plain arithmetic gives the nominal result of %s', (_name, body) => {
  expect(predict(caseWith(body), { arithmetic: NOMINAL }).nominal).toEqual(predict(caseWith(body)).nominal);
});

const driftOf = (subject, prediction, body) =>
  measureDrift(subject, prediction, predict(caseWith(body)).nominal)[0];

it.each([
  [0, true],
  [2, true],
  [16, false],
  [COUNT, false],
])('a chaotic output in which %i values match is hollow: %s', (matches, isHollow) => {
  const subject = caseWith(TOUCHY.chaos);
  const skewed = `${TOUCHY.chaos} if i >= ${matches} { outp[i] += 0.01; }`;
  expect(!!uncheckedIn([driftOf(subject, predict(subject), skewed)])).toBe(isHollow);
});

it.each([
  [1, ['outp']],
  [64, undefined],
])('%i exact integers beside a chaotic output leave unchecked: %j', (count, unchecked) => {
  const caseAdding = (skew) =>
    caseOf(
      `struct Output { ids: array<u32, ${count}>, values: array<f32> }
      @group(0) @binding(0) var<storage> inp: array<f32>;
      @group(0) @binding(1) var<storage, read_write> outp: Output;
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = id.x; let x = inp[i]; let y = inp[${COUNT - 1} - i];
        if i < ${count} { outp.ids[i] = i; }
        ${TOUCHY.chaos.replace('outp[i] = z', `outp.values[i] = z + ${skew}`)} }`,
      { inp: INPUTS, outp: floats(new Array(count + COUNT).fill(7)) },
      [{ workgroups: [COUNT, 1, 1] }],
      { defaultTolerance: true },
    );
  const subject = caseAdding(0);
  const drifts = measureDrift(subject, predict(subject), predict(caseAdding(0.01)).nominal);
  expect(uncheckedIn(drifts)).toEqual(unchecked);
});

it("what is left of an output's first contents does not widen its tolerance, and results that it held do", () => {
  const toleranceOf = (body, outp) => {
    const subject = caseWith(body, outp);
    const prediction = predict(subject);
    return measureDrift(subject, prediction, prediction.nominal)[0].tolerance;
  };
  const [zeros, large] = [0, 5000].map((value) => floats(new Array(COUNT).fill(value)));
  const some = 'if sin(x * 20) > 0 { outp[i] = y; }';
  expect(toleranceOf(some, large)).toEqual(toleranceOf(some, zeros));
  const all = `${some} else { outp[i] = x; }`;
  expect(toleranceOf(all, predict(caseWith(all)).nominal[1])).toEqual(toleranceOf(all, zeros));
});

it('values that rounding scrambles are not counted as checked', () => {
  const subject = caseWith(TOUCHY.chaos);
  const drift = driftOf(subject, predict(subject), 'outp[i] = 0.5;');
  expect(drift.gained).toBeLessThan(COUNT / 10);
});

it.each([
  ['Kahan', 'let v = term - c; let t = s + v; c = (t - s) - v; s = t;', 's'],
  ['Neumaier', 'let t = s + term; c += select((term - t) + s, (s - t) + term, s >= term); s = t;', 's + c'],
])("%s's sum may lose its compensation, but not its last terms", (_name, step, total) => {
  const sum = (each, result, terms = 8000) => `if i < 2 { var s = 0f; var c = 0f; let term = x / 5;
    for (var k = 0; k < ${terms}; k++) { ${each} } outp[i] = ${result}; }`;
  const subject = caseWith(sum(step, total));
  const prediction = predict(subject);
  const plain = driftOf(subject, prediction, sum('s += term;', 's'));
  expect(plain.maxRel).toBeGreaterThan(2e-5);
  expect(plain.met).toBe(true);
  expect(driftOf(subject, prediction, sum('s += term;', 's', 7990)).met).toBe(false);
});

it.each([
  ['1 / (1 - step(0, x) + 1e-6)', '1 / (1.000001f - step(0, x))'],
  ['(f32(i % 8 + 500000) - 5e5) + 0.37', 'f32(i % 8 + 500000) - 499999.63f'],
  ['0.37 - (f32(i % 8 + 500000) - 5e5)', '500000.37f - f32(i % 8 + 500000)'],
])('%s may be regrouped, and move no further', (written, folded) => {
  const subject = caseWith(`outp[i] = ${written};`);
  const prediction = predict(subject);
  expect(driftOf(subject, prediction, `outp[i] = ${folded};`)).toMatchObject({ met: true, excused: COUNT });
  expect(driftOf(subject, prediction, `outp[i] = 1.5 * (${written});`).met).toBe(false);
});

it.each([
  ['(f32(i % 16 + 8388608) - 8388616) * 0.013', 'f32(i % 16 + 8388608) * 0.013f - 8388616 * 0.013f'],
  ['(f32(i % 16 + 100000) - 1e5) / 7', 'f32(i % 16 + 100000) / 7 - 1e5f / 7'],
  ['(f32(i % 256 + 8388608) - 8388608 - 127.5) / 127.5', '(f32(i % 256 + 8388608) - 8388736) / 127.5'],
  [
    'smoothstep(5000, 5001.3, ldexp(f32(i + 2560000), -9))',
    'smoothstep(0, 1, ldexp(f32(i + 2560000), -9) / 1.2998047f - 5000f / 1.2998047f)',
  ],
  ['mix(1e4, y, step(0, x))', '1e4 + (y - 1e4)'],
])('%s may be multiplied out or factored, and move no further', (written, rewritten) => {
  const subject = caseWith(`outp[i] = ${written};`);
  const prediction = predict(subject);
  const drift = driftOf(subject, prediction, `outp[i] = ${rewritten};`);
  expect([drift.met, drift.excused > COUNT / 2]).toEqual([true, true]);
  expect(driftOf(subject, prediction, `outp[i] = ${written} + 0.5;`).met).toBe(false);
});

it.each([
  ['the pull of a body on itself', 'let d = x - inp[i]; outp[i] = y + d * pow(d * d + 1e-6, -1.5);'],
  ['a mask that is off', 'let m = step(0, x); outp[i] = y * m + (1 - m) * -1e9;'],
])('%s excuses nothing', (_name, body) => {
  const subject = caseWith(body);
  expect(driftOf(subject, predict(subject), 'outp[i] = y + 0.001;').outside).toBe(COUNT);
});

it('tanh may be the quotient that it inherits its bound from', () => {
  const body = (value) => `let h = f16(x / 16); outp[i] = f32(${value});`;
  const subject = caseWith(body('tanh(h)'));
  const prediction = predict(subject);
  expect(driftOf(subject, prediction, body('(exp(h) - exp(-h)) / (exp(h) + exp(-h))')).met).toBe(true);
  expect(driftOf(subject, prediction, body('tanh(h) + 0.05')).met).toBe(false);
});

it('a value that is lost whole is not counted as checked, though WGSL bounds it', () => {
  const subject = caseWith('outp[i] = x - ((x + 12582912) - 12582912);');
  expect(driftOf(subject, predict(subject), 'outp[i] = 0;')).toMatchObject({ met: true, gained: -COUNT });
});

it.each([
  ['the root of zero', 'sqrt(max(-x, 0)) + y'],
  ['a power of zero', 'pow(max(-x, 0), 64) + y'],
  ['bounds that outgrow the format', 'fall(vec2(x, y))'],
])('%s leaves a value held to the nominal result', (_name, value) => {
  const subject = caseWith(`outp[i] = ${value};`);
  const prediction = predict(subject);
  expect(prediction.causes[0].cause).toBe(NOT_FINITE);
  expect(driftOf(subject, prediction, `outp[i] = ${value};`)).toMatchObject({ met: true, compared: COUNT });
  expect(driftOf(subject, prediction, `outp[i] = ${value} + 0.1;`).outside).toBe(COUNT);
});

it.each(['min(1 / sqrt(max(-x, 0)), 2)', 'f32(frexp(bitcast<f32>(0x7f800000u + i / 512)).exp)'])(
  'a value that follows a true infinity is not held: %s',
  (value) => {
    const subject = caseWith(`outp[i] = ${value};`);
    expect(driftOf(subject, predict(subject), 'outp[i] = 0;')).toBeUndefined();
  },
);

it('an atomic exempts only the values that depend on it', () => {
  const body = (factor, turn) => `let turn = f32(atomicAdd(&turns, 1));
    if i < 8 { outp[i] = sin(x + 5) * (${turn}); } else { outp[i] = sin(x + 5) * ${factor}; }`;
  const subject = caseWith(body('1.0', 'turn'));
  const prediction = predict(subject);
  expect(driftOf(subject, prediction, body('1.0', '7 - turn'))).toMatchObject({
    met: true,
    compared: COUNT - 8,
  });
  expect(driftOf(subject, prediction, body('1.1', 'turn')).met).toBe(false);
});

it('a constant may be off by its own bound, and no further', () => {
  const subject = caseWith('const c = cos(0.5f); outp[i] = x * c;');
  const metWith = (error) => driftOf(subject, predict(subject), `outp[i] = x * (cos(0.5f) + ${error});`).met;
  expect([metWith(0.0004), metWith(0.002)]).toEqual([true, false]);
});

it('a sentinel stays equal to itself, and so excuses no wrong value', () => {
  const body = (factor) =>
    `const far = 1e30f; var t = far; if x > 2 { t = x; } if t == far { outp[i] = ${factor} * y; }`;
  const subject = caseWith(body(1));
  expect(driftOf(subject, predict(subject), body(0.5)).met).toBe(false);
});

const ODD = 'let nan = bitcast<f32>(0x7fc00000u + i); let tiny = bitcast<f32>(0x400000u + i);';

it.each([
  ['the sign of a product of zero', 'f32(bitcast<u32>(-x * 0) >> 31)', '0'],
  ['the sign of a negated zero', 'atan2(-f32(i / 512), -x)', '3.1415927'],
  ['the sign of a difference of zeros', 'atan2(0 - f32(i / 512), -x)', '-3.1415927'],
  ['the sign of a constant zero', 'atan2(-0f, -x)', '3.1415927'],
  ['the angle of the origin', 'atan2(max(-x, 0), max(-x, 0))', '2.356'],
  ['a comparison with a NaN', 'sin(x + 5) + step(0.5, nan)', 'sin(x + 5) + 1'],
  ['a conversion of a NaN', 'sin(x + 5) + f32(min(u32(nan), 1))', 'sin(x + 5) + 1'],
  ['a conversion of a NaN to i32', 'sin(x + 5) + f32(i32(nan) < 0)', 'sin(x + 5) + 1'],
  ['a subnormal factor', 'tiny * 1e38', '0'],
  ['a subnormal term', '(tiny + 1.2e-38) * 1e38', '1.2'],
  ['a subnormal dividend', 'tiny / 1e-37', '0'],
  ['a subnormal reciprocal', '(x * 1e38) / 3e38', '0'],
  ['the ceiling of a subnormal', 'ceil(tiny)', '0'],
  ['a comparison with a subnormal', 'f32(tiny > 0)', '0'],
  ['the truth of a subnormal', 'f32(bool(tiny))', '0'],
  ['the angle of two subnormals', 'atan2(tiny, 1.1e-38)', '-2.356'],
  ['the cosine of a huge angle', 'cos(8.4e26 * x)', '1'],
])('%s excuses the values that depend on it, and no other', (_name, open, other) => {
  const body = (value, factor = 1) =>
    `${ODD} if i < 8 { outp[i] = ${value}; } else { outp[i] = ${factor} * y; }`;
  const subject = caseWith(body(open));
  const prediction = predict(subject);
  expect(driftOf(subject, prediction, body(other))).toMatchObject({ met: true, excused: 8 });
  expect(driftOf(subject, prediction, body(other, 1.01))).toMatchObject({ met: false, outside: COUNT - 8 });
});

it.each([
  ['1e-20', true],
  ['1e-15', false],
])('a vector of length %s may be normalised to infinity: %s', (length, met) => {
  const subject = caseWith(`outp[i] = normalize(vec2(x + 1, y + 1) * ${length}).x;`);
  expect(driftOf(subject, predict(subject), 'outp[i] = 1 / (x - x);').met).toBe(met);
});

it.each(['f32(scale) * x * 1e5', 'f32(scale * f16(x * 100 + 100)) * 1e3'])(
  'a scale that is subnormal in f16 excuses no wrong sign of %s',
  (value) => {
    const body = (sign) => `let scale = bitcast<vec2<f16>>(400u + i % 256).x; outp[i] = ${sign}${value};`;
    const subject = caseWith(body(''));
    expect(driftOf(subject, predict(subject), body('-')).outside).toBe(COUNT);
  },
);

it.each([
  ['atan2(3e-4h, small)', '1.5703125'],
  ['3e-4h / small', '1 / (x - x)'],
])('%s has no bound for a subnormal f16, which may be flushed', (value, flushed) => {
  const subject = caseWith(`let small = bitcast<vec2<f16>>(400u + i).x; outp[i] = f32(${value});`);
  expect(driftOf(subject, predict(subject), `outp[i] = ${flushed};`)).toMatchObject({
    met: true,
    outside: 0,
  });
});

it.each([
  ['f16(4e4)', true],
  ['f16(-4e4)', true],
  ['f16(3e4)', false],
  ['f32(2e38)', true],
  ['f32(1e38)', false],
])('a dot product with two terms of %s and one against them may overflow: %s', (term, met) => {
  const subject = caseWith(`let t = ${term}; outp[i] = f32(dot(vec3(-0.7 * t, t, t), vec3(1)));`);
  expect(driftOf(subject, predict(subject), 'outp[i] = 1 / (x - x);').met).toBe(met);
});

it('a zero that cannot be negative excuses nothing', () => {
  const subject = caseWith('let r = max(-x, 0); outp[i] = sin(x + 5) * exp(-min(1 / (r * r), 4));');
  expect(driftOf(subject, predict(subject), 'outp[i] = 0;').met).toBe(false);
});

it('one wrong value among stable ones is no outlier', () => {
  const subject = caseWith('outp[i] = sin(x + 5);');
  const drift = driftOf(subject, predict(subject), 'outp[i] = sin(x + 5) + f32(i == 9) / 10;');
  expect(drift.outside).toBe(1);
  expect(drift.met).toBe(false);
});

it('a hash before a pole may give an outlier of any size', () => {
  const body = 'outp[i] = tan(3.14159 * (fract(sin(x * 129.898 + y * 782.33) * 43758.5453) - 0.5));';
  const subject = caseWith(body);
  const drift = driftOf(subject, predict(subject), `${body} if i == 9 { outp[i] = 1e12; }`);
  expect(drift).toMatchObject({ met: true, outside: 1 });
});

it('with rationed bounds, the tolerance still sees a wrong value and a stray write', () => {
  const body = 'if i < 500 { outp[i] = x * y; }';
  const subject = caseWith(body);
  const prediction = predict(subject, { boundedSteps: () => 2000 });
  const { checked, undetermined } = compare(subject, prediction, prediction.nominal).get('test');
  expect(checked).toBeGreaterThan(0);
  expect(undetermined).toBeGreaterThan(400);
  expect(driftOf(subject, prediction, body)).toMatchObject({ met: true, gained: 500 - checked });
  expect(driftOf(subject, prediction, 'outp[i] = x * y;')).toMatchObject({ met: false, outside: 12 });
  expect(driftOf(subject, prediction, 'if i < 500 { outp[i] = x * y * 1.001; }').met).toBe(false);
});

it('with rationed bounds, what an earlier dispatch wrote is no longer taken to stay', () => {
  const once = caseWith('if outp[i] == 7 { outp[i] = 1; } else if x / y > 1e9 { outp[i] = 2; }');
  const twice = { ...once, dispatches: [once.dispatches[0], { ...once.dispatches[0] }] };
  const prediction = predict(twice, {
    boundedSteps: (dispatch) => (dispatch === once.dispatches[0] ? undefined : 0),
  });
  expect(compare(twice, prediction, prediction.nominal).get('test').undetermined).toBe(COUNT);
});

it('without bounds, what follows a NaN is still not held to the nominal result', () => {
  const subject = caseWith('outp[i] = f32(i32((x - x) / (y - y)));');
  const prediction = predict(subject, { boundedSteps: () => 0 });
  expect(driftOf(subject, prediction, 'outp[i] = 3;')).toBeUndefined();
});

it.each([
  ['select(0, 2 * sqrt(x - x - 1), x > 1e9)', false],
  ['select(0, x / (x - x), i > arrayLength(&inp))', false],
  ['select(vec2(x) / (x - x), vec2(0), vec2(x < 1e9)).y', false],
  ['select(0, select(1 / (x - x), 1, x > 1e9), x > 1e9)', false],
  ['select(0, min(exp(x - x + 100), 1), x < 1e9)', undefined],
  ['select(min(exp(x - x + 100), 1), 0, x > 1e9)', undefined],
  ['select(vec2(0), vec2(min(exp(x - x + 100), 1)), vec2(false, x < 1e9)).y', undefined],
  ['select(0.0, 1.0, min(exp(x - x + 100), 1) > 0)', undefined],
  ['min(exp(x - x + 100), 1) + select(0, x, x > 1e9)', undefined],
])('without bounds, %s is lost unless a select discards what is not finite', (expression, met) => {
  const subject = caseWith(`outp[i] = ${expression};`);
  const prediction = predict(subject, { boundedSteps: () => -1 });
  expect(driftOf(subject, prediction, 'outp[i] = 3;')?.met).toBe(met);
});

/** Every 16th value is `pole` of a difference `d` of equal products. The others are `rest`. */
const nearPole = (pole, scale, rest = 'x') =>
  `let u = x * ${scale}; let d = u * y - y * u; outp[i] = select(${rest}, ${pole}, i % 16 == 0);`;

it.each([
  ['select(0, 1 / d, d != 0)', 1],
  ['select(0, 1 / d, d != 0)', 1e6],
  ['select(0, 1 / d, d > 0)', 1],
  ['select(0, 1 / sqrt(d), d > 0)', 1],
])('a fused product excuses its residue in %s at a scale of %f, but no other value', (pole, scale) => {
  const subject = caseWith(nearPole(pole, scale));
  const prediction = predict(subject);
  const drift = (rest, side) =>
    measureDrift(
      subject,
      prediction,
      predict(caseWith(nearPole(pole, scale, rest)), { arithmetic: fusing(side) }).nominal,
    )[0];
  for (const side of ['left', 'right']) {
    const { met, unstable } = drift('x', side);
    expect([met, unstable > COUNT / 64]).toEqual([true, true]);
    expect(drift('x * 1.01', side).met).toBe(false);
  }
  expect(driftOf(subject, prediction, nearPole('1 / d', scale)).met).toBe(false);
});

it.each([1e-3, -1e-5])('another order may leave %f of a rounding in a divisor, but no infinity', (share) => {
  const inverse = (d, rest = 'x') =>
    `let d = ${d}; outp[i] = select(${rest}, select(0, 1 / d, d != 0), i % 16 == 0);`;
  const subject = caseWith(inverse('x * y * 3 - y * x * 3'));
  const drift = (body) => driftOf(subject, predict(subject), body);
  const residue = `x * y * ${share * 2 ** -23}`;
  expect(drift(inverse(residue))).toMatchObject({ met: true, unstable: COUNT / 16 });
  expect(drift(inverse(residue, 'x * 1.01')).met).toBe(false);
  expect(drift('outp[i] = select(x, 1 / (x - x), i % 16 == 0);').met).toBe(false);
});

it.each([0, 1])('a difference of exact terms leaves no residue, beside %i times a hash', (jitter) => {
  const subject = caseWith(`let d = max(x, 0) - x; ${TOUCHY['a sine hash']}
    outp[i] = ${jitter} * outp[i] + select(y, 1 / d, d != 0);`);
  expect(driftOf(subject, predict(subject), 'outp[i] = y + 500;').met).toBe(false);
});

it.each(['select(0, clamp(1 / d, -1e6, 1e6), d != 0)', 'select(0, 1 / d, abs(d) > 1e-9)'])(
  'a port of %s that lacks the limit fails',
  (pole) => {
    const subject = caseWith(nearPole(pole, 1));
    expect(driftOf(subject, predict(subject), nearPole('1e10', 1)).met).toBe(false);
  },
);

it.each(['x + 5', '1 / d'])('what only fused products move buys no outlier such as %s', (wrong) => {
  const body = nearPole('select(0, 1 / d, d != 0)', 1);
  const subject = caseWith(body);
  expect(driftOf(subject, predict(subject), `${body} if i == 1 { outp[i] = ${wrong}; }`).met).toBe(false);
});

it('nor does it lift the limit on the outliers of a threshold', () => {
  const steps = 'x + 1e-3 * floor((x + y) * 1e5) - 1e-3 * floor(x * 1e5 + y * 1e5)';
  const body = `let p = x * y; let d = max(p, 0) - p; outp[i] = select(${steps}, f32(d > 0), i % 16 == 0);`;
  const subject = caseWith(body);
  const drift = (wrong) => driftOf(subject, predict(subject), `${body} if i == 1 { outp[i] += ${wrong}; }`);
  expect([drift(1e-3).met, drift(7777).met]).toEqual([true, false]);
});

it('a value that rounding tips over a threshold is no pole', () => {
  const subject = caseWith('outp[i] = select(x, 255, i % 16 == 0 && x * y - y * x != 0);');
  expect(driftOf(subject, predict(subject), 'outp[i] = select(x, 1e6, i % 16 == 0);').met).toBe(false);
});

it('a mask hides no wrong score', () => {
  const masked = (score) => `outp[i] = ${score} + select(0.0, -1e9, i % 2 == 0);`;
  const subject = caseWith(masked('x * y'));
  expect(driftOf(subject, predict(subject), masked('x * y * 1.01')).met).toBe(false);
});

it('a mask hides no wrong score that rounding moves, if only a little', () => {
  const masked = (score) => `outp[i] = select(${score}, -1e9, i % 2 == 0);`;
  const subject = caseWith(masked('max(0, sin(x * 20) - 0.9999)'));
  expect(driftOf(subject, predict(subject), masked('0.5')).met).toBe(false);
});

const CANCELLING = 'let a = x * 3e3; let b = y * 3e3; outp[i] = a * (b * x) - b * (a * x)';

/** What a backend that fuses the subtraction with the first product gives for `CANCELLING`, plus `rest`. */
function fused(rest) {
  const inputs = new Float32Array(INPUTS.buffer);
  const { fround } = Math;
  return floats(
    [...inputs].map((x, i) => {
      const [a, b] = [x, inputs[COUNT - 1 - i]].map((each) => fround(each * 3e3));
      return fround(a * fround(b * x) - fround(b * fround(a * x))) + rest(i);
    }),
  );
}

it('what cancellation leaves beside large values is not taken for scores beside a mask', () => {
  const subject = caseWith(`${CANCELLING} + select(0.0, 9e6, i % 8 == 0);`);
  const [drift] = measureDrift(subject, predict(subject), [INPUTS, fused((i) => (i % 8 === 0 ? 9e6 : 0))]);
  expect(drift.maxAbs).toBeGreaterThan(0.01);
  expect(drift).toMatchObject({ met: true, excused: 0 });
});

it.each([
  ['rounding', 'f32(f16(x + 1) * f16(y + 1) * f16(x + 2) - f16(x + 1) * f16(y + 1) * f16(x + 1.9))'],
  ['a possible overflow', 'f32(dot(vec3(-0.7, 1, 1) * select(f16(1), 4e4, i % 16 == 0), vec3(1)))'],
])('in a large case, %s that few runs show does not excuse a missed tail as outliers', (_name, value) => {
  const body = `outp[i] = ${value} + sin(x + 5);`;
  const subject = caseWith(body);
  const large = { ...predict(subject), totalSteps: 1e9 };
  expect(driftOf(subject, large, `if i < 509 { ${body} }`)).toMatchObject({ met: false, outside: 3 });
});

it('a large case gets more perturbed runs where a few leave its residues unexplained', () => {
  const subject = caseWith(`${CANCELLING};`);
  const large = { ...predict(subject), totalSteps: 1e9 };
  expect(measureDrift(subject, large, [INPUTS, fused(() => 0)])[0].met).toBe(true);
  expect(measureDrift(subject, large, [INPUTS, fused(() => 10)])[0].met).toBe(false);
});

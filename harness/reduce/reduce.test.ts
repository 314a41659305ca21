import { describe, expect, test } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { judgeCase } from '../engine/judge.ts';
import { createTrial } from '../engine/trial.ts';
import { bareVerdict } from '../engine/verdict.ts';
import { reduce } from './reduce.ts';
import { smallerCases } from './shrink.ts';
import { Triage } from './triage.ts';

const caseOf = (body, declarations = '') => ({
  id: 'noisy',
  tags: [],
  rows: ['inp', 'outp'],
  buffers: [
    { name: 'inp', bytes: new Uint8Array(Uint32Array.from({ length: 32 }, (_, i) => i * 37).buffer) },
    { name: 'outp', bytes: new Uint8Array(128).fill(0xab) },
  ],
  dispatches: [
    {
      workgroups: [2, 1, 1],
      kernel: {
        language: 'wgsl',
        text: `
          struct Row { a: u32, b: u32 }
          @group(0) @binding(0) var<storage> inp: array<Row>;
          @group(0) @binding(1) var<storage, read_write> outp: array<Row>;
          ${declarations}
          fn mixed(x: u32, y: u32) -> u32 { let z = x * 31u; return z + y; }
          @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
            let row = inp[id.x];
            var sum = row.a;
            for (var i = 0u; i < 3u; i++) {
              switch row.b % 3u { case 0u: { sum ^= i; } default: { if sum > 4u { ${body} } } }
            }
            outp[id.x] = Row(mixed(sum, row.b), row.a >> 1u);
          }`,
      },
    },
  ],
});

/** The reference as a backend, with its source rewritten first. */
async function faultyOracle(rewrite) {
  const cpu = await realBackend('cpu');
  const run = (job, timeoutMs) =>
    cpu.run({ ...job, modules: [{ language: 'wgsl', source: rewrite(job.modules[0].source) }] }, timeoutMs);
  return (trial) => judgeCase(trial, { id: 'faulty', info: cpu.info, run }, 60_000);
}

const failureOf = async (subject, oracle) => ({ subject, verdict: await oracle(createTrial(subject)) });
const swapCounts = (source) => source.replaceAll('countOneBits', 'countLeadingZeros');

describe('reduce', () => {
  test('takes the failing row from the part of a buffer that is bound, and drops the image of all rows', async () => {
    const oracle = await faultyOracle(swapCounts);
    const whole = caseOf('sum += countOneBits(row.b + i);');
    const [inp, outp] = whole.buffers;
    const buffers = [
      { ...inp, bytes: Uint8Array.of(...new Uint8Array(256), ...inp.bytes), offset: 256, size: 128 },
      { ...outp, image: { width: 8, height: 4, format: 'rgba8unorm' } },
    ];
    const { subject } = await reduce(await failureOf({ ...whole, buffers }, oracle), oracle, 3);
    expect(subject.buffers).toEqual([
      { name: 'inp', bytes: inp.bytes.slice(16, 24) },
      { name: 'outp', bytes: outp.bytes.slice(16, 24) },
    ]);
  });

  test('leaves one invocation and little but the faulty operation', async () => {
    const oracle = await faultyOracle(swapCounts);
    const { subject, verdict, minimal } = await reduce(
      await failureOf(caseOf('sum += countOneBits(row.b + i);'), oracle),
      oracle,
      500,
    );
    expect([verdict.status, verdict.checked, minimal]).toEqual(['mismatch', 1, true]);
    const [{ kernel, workgroups }] = subject.dispatches;
    expect(workgroups).toEqual([1, 1, 1]);
    expect(kernel.text).toMatch(
      /@workgroup_size\(1\)\nfn main\(\) \{\n(.*\n)?.* = countOneBits\([\w.]+\);\n\}/,
    );
    expect(Math.max(...subject.buffers.map(({ bytes }) => bytes.length))).toBeLessThanOrEqual(8);
  });

  test('keeps a refusal for the same reason', async () => {
    const oracle = await faultyOracle((source) =>
      source.includes('switch') ? source.replaceAll('reverseBits', 'reverseBytes') : 'fn',
    );
    const { subject } = await reduce(await failureOf(caseOf('sum = reverseBits(sum);'), oracle), oracle, 500);
    expect(subject.dispatches[0].kernel.text).toMatch(/switch[\s\S]*reverseBits/);
    expect(subject.dispatches[0].kernel.text).not.toMatch(/for|mixed/);
  });

  test('deletes lines when the failure rests on spelling', async () => {
    const oracle = await faultyOracle((source) => source.replace('alias Word', 'type Word'));
    const { subject } = await reduce(
      await failureOf(caseOf('sum++;', 'alias Word = u32;'), oracle),
      oracle,
      500,
    );
    expect(subject.dispatches[0].kernel.text.trim()).toMatch(/^alias Word = u32;\n.*fn main.*\n *\}$/);
  });

  test('makes no more attempts than its budget', async () => {
    const oracle = await faultyOracle(swapCounts);
    const failure = await failureOf(caseOf('sum += countOneBits(row.b);'), oracle);
    let calls = 0;
    const counted = (trial) => {
      calls += 1;
      return oracle(trial);
    };
    expect(await reduce(failure, counted, 5)).toMatchObject({
      attempts: 5,
      minimal: false,
      verdict: { status: 'mismatch' },
    });
    expect(calls).toBe(5);
  });
});

describe('when steps get no answer', () => {
  /** The reduction of a wrong value, on a backend that gives a step the status that `statusAt` its place, if any. */
  async function reducedWith(statusAt, more = '') {
    const oracle = await faultyOracle(swapCounts);
    const failure = await failureOf(caseOf(`sum += countOneBits(row.b + i);${more}`), oracle);
    let steps = 0;
    const backend = async (trial) => {
      const status = statusAt(steps++);
      return status ? bareVerdict(status, '') : oracle(trial);
    };
    return reduce(failure, backend, 500);
  }

  test.each(['timeout', 'error'])('one %s of the first does not change the reduced case', async (status) => {
    const { subject } = await reducedWith(() => undefined);
    expect((await reducedWith((step) => step === 0 && status)).subject).toEqual(subject);
  });

  test.each([
    ['timeout', 0, 2],
    ['error', 3, Infinity],
  ])('%s from step %i to %d leaves it not minimal', async (status, from, to) => {
    const { minimal, attempts } = await reducedWith((step) => step >= from && step < to && status);
    expect([minimal, attempts > 0]).toEqual([false, true]);
  });

  test.each([0, 2, 500])('%i timeouts and then errors alone soon leave it unreduced', async (timeouts) => {
    const more = Array.from({ length: 20 }, (_, i) => `\nsum += ${i}u;\n`).join('');
    expect(await reducedWith((step) => (step < timeouts ? 'timeout' : 'error'), more)).toMatchObject({
      attempts: 0,
      minimal: false,
      wasted: 12,
    });
  });
});

test('triage makes one finding of each fault, even of one that another hides', async () => {
  const oracle = await faultyOracle((source) => swapCounts(source).replaceAll('reverseBits', 'abs'));
  const triage = new Triage('faulty', oracle, 2000);
  const bodies = [
    'sum += countOneBits(row.b + i);',
    'sum = mixed(countOneBits(sum), i) - 4u;',
    'sum = countOneBits(row.a) + reverseBits(sum);',
    'sum -= reverseBits(row.b);',
  ];
  const outcomes = [];
  for (const body of bodies) outcomes.push(await triage.add(await failureOf(caseOf(body), oracle)));
  expect(outcomes.map(({ finding, reduction }) => [...finding.signature.trigger, !!reduction])).toEqual([
    ['u32 countOneBits', true],
    ['u32 countOneBits', false],
    ['u32 reverseBits', true],
    ['u32 reverseBits', false],
  ]);
});

test('the shrinks that fast-check is offered are valid and smaller', () => {
  const subject = caseOf('sum++;', 'const UNUSED = 1;');
  const size = ({ dispatches: [{ kernel }], buffers }) =>
    kernel.text.length + buffers.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const shrinks = [...smallerCases(subject)];
  expect(shrinks.length).toBeGreaterThan(20);
  expect(shrinks.filter((smaller) => size(smaller) > size(subject))).toEqual([]);
});

describe('a case with a stated tolerance', () => {
  const toleranced = (type, body, outp) => ({
    id: 'toleranced',
    tags: [],
    buffers: [
      { name: 'inp', bytes: new Uint8Array(Float32Array.of(10.3, 65536, 5).buffer) },
      { name: 'outp', bytes: new Uint8Array(16), tolerance: { abs: 0.001 }, ...outp },
    ],
    dispatches: [
      {
        workgroups: [1, 1, 1],
        kernel: {
          language: 'wgsl',
          text: `@group(0) @binding(0) var<storage> inp: array<f32, 3>;
            @group(0) @binding(1) var<storage, read_write> outp: array<${type}>;
            @compute @workgroup_size(1) fn main() { ${body} }`,
        },
      },
    ],
  });

  test('is reduced to the fault behind its drift, and not to rounding that the tolerance was not meant for', async () => {
    const oracle = await faultyOracle((source) =>
      source.replaceAll('exp(', '1.0000002 * exp(').replaceAll('floor(', '1 + floor('),
    );
    const body =
      'let wave = floor(inp[2]) + sin(inp[2]); var v = wave * exp(inp[0]); v /= inp[1]; outp[0] = v;';
    const failure = await failureOf(toleranced('f32', body), oracle);
    expect(failure.verdict.status).toBe('drift');
    const { subject, verdict } = await reduce(failure, oracle, 800);
    expect(subject.dispatches[0].kernel.text).toMatch(/floor/);
    expect(verdict.status).toBe('mismatch');
    expect(subject.buffers.filter(({ tolerance }) => tolerance)).toEqual([]);
  });

  test('keeps the fault behind a drift that the default tolerance would pass', async () => {
    const oracle = await faultyOracle((source) =>
      source.replaceAll('sin(', '1.0000002 * sin(').replaceAll('floor(', '1 + floor('),
    );
    const body = 'outp[0] = (sin(inp[2]) * 1000 + floor(inp[2]) * 0.005) * 0.001;';
    const failure = await failureOf(toleranced('f32', body, { tolerance: { abs: 1e-6 } }), oracle);
    expect(failure.verdict.status).toBe('drift');
    const { subject, verdict } = await reduce(failure, oracle, 800);
    expect(subject.dispatches[0].kernel.text).toMatch(/floor/);
    expect(verdict.status).toBe('mismatch');
  });

  test('keeps the guard without which its drift would be a NaN', async () => {
    const oracle = await faultyOracle((source) => source.replaceAll('sin(', '-1e-5 + sin('));
    const body = 'outp[0] = sqrt(abs(sin(inp[2] - 5)));';
    const { verdict } = await reduce(await failureOf(toleranced('f32', body), oracle), oracle, 300);
    expect([verdict.status, verdict.errors[0].maxAbs]).toEqual(['drift', expect.any(Number)]);
  });

  test.each([
    [{ element: 'f32' }, { element: 'f32' }],
    [
      { image: { width: 2, height: 2, format: 'rgba8unorm' } },
      { image: { width: 1, height: 1, format: 'rgba8unorm' } },
    ],
  ])('keeps %j for its tolerance in a smaller buffer', (given, kept) => {
    const smaller = [...smallerCases(toleranced('u32', 'outp[0] = bitcast<u32>(inp[0]);', given))]
      .map(({ buffers }) => buffers.find(({ name }) => name === 'outp'))
      .filter((buffer) => buffer?.bytes.length < 16);
    expect(smaller.length).toBeGreaterThan(0);
    for (const buffer of smaller) expect(buffer).toMatchObject(kept);
  });
});

test('a wrong `expect` is not laid on a known fault whose trait the kernel has', async () => {
  const oracle = await faultyOracle(swapCounts);
  const triage = new Triage('faulty', oracle, 500);
  const known = await triage.add(await failureOf(caseOf('sum += countOneBits(row.b + i);'), oracle));
  const mended = await faultyOracle((source) => source);
  const { subject } = known.reduction;
  const buffers = subject.buffers.map((each) => ({ ...each, expect: each.bytes.map(() => 7) }));
  const later = new Triage('faulty', mended, 500, [known.finding]);
  const { finding } = await later.add(await failureOf({ ...subject, buffers }, mended));
  expect(finding.signature.symptom).toMatch(/not reduced/);
});

test('of two dispatches that differ only in their entry point, the needless one goes', async () => {
  const oracle = await faultyOracle(swapCounts);
  const kernel = {
    language: 'wgsl',
    text: `@group(0) @binding(0) var<storage, read_write> outp: u32;
      @compute @workgroup_size(1) fn clear() { outp = 1u; }
      @compute @workgroup_size(1) fn count() { outp = countOneBits(outp); }`,
  };
  const dispatches = ['clear', 'count'].map((entryPoint) => ({ kernel, entryPoint, workgroups: [1, 1, 1] }));
  const subject = { id: 'two', tags: [], buffers: [{ name: 'outp', bytes: new Uint8Array(4) }], dispatches };
  const reduction = await reduce(await failureOf(subject, oracle), oracle, 800);
  expect(reduction.subject.dispatches.map(({ entryPoint }) => entryPoint)).toEqual(['count']);
});

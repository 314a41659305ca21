import { describe, expect, test, vi } from 'vitest';
import { findingsIn } from '../../cli/findings.ts';
import { realBackend } from '../../runners/testing/backends.ts';
import { judgeCase } from '../engine/judge.ts';
import { createTrial } from '../engine/trial.ts';
import { bareVerdict } from '../engine/verdict.ts';
import { UNZEROED_MEMORY } from '../results/status.ts';
import { Triage } from './triage.ts';

const caseOf = (body, declarations = '', space = 'storage', size = 1) => ({
  id: 'case',
  tags: [],
  buffers: [
    { name: 'inp', bytes: new Uint8Array(Int32Array.of(-5, 3, 0, 9).buffer) },
    { name: 'outp', bytes: new Uint8Array(16).fill(0xab) },
  ],
  dispatches: [
    {
      workgroups: [1, 1, 1],
      kernel: {
        language: 'wgsl',
        text: `@group(0) @binding(0) var<${space}> inp: vec4<i32>;
          @group(0) @binding(1) var<storage, read_write> outp: vec4<i32>;
          ${declarations}
          @compute @workgroup_size(${size}) fn main() { ${body} }`,
      },
    },
  ],
});

/** Triage of a backend that fails as the first row that matches its source says, and is right otherwise. */
async function triageOf(faults, { budget = 2000, known = [] } = {}) {
  const cpu = await realBackend('cpu');
  const verdictOn = async (trial) => {
    const fault = faults.find(([pattern]) => pattern.test(trial.subject.dispatches.at(-1).kernel.text));
    if (fault && fault[1] !== 'mismatch') return bareVerdict(fault[1], fault[2] ?? '');
    const right = await judgeCase(trial, cpu, 60_000);
    return fault ? { ...right, status: 'mismatch' } : right;
  };
  let runs = 0;
  const counted = (trial) => {
    runs += 1;
    return verdictOn(trial);
  };
  const triage = new Triage('fake', counted, budget, known);
  return async (...source) => {
    const subject = caseOf(...source);
    const verdict = await verdictOn(createTrial(subject));
    expect(verdict.status).not.toBe('pass');
    runs = 0;
    const { finding, reduction } = await triage.add({ subject, verdict });
    const { symptom, trigger } = finding.signature;
    return { ...finding, reduction, title: symptom ?? trigger.join(', '), isNew: !!reduction, runs };
  };
}

const ZERO_PART = 'zero value as a part of a vector';
const ZERO_FIRST = 'outp = vec4<i32>(vec2<i32>(), 1i, 2i);';
const ZERO_LAST = 'outp = vec4<i32>(1i, vec3<i32>());';
const ZERO_FAULTS = [
  [/vec4<i32>\(vec2<i32>\(\)/, 'crash', 'the device was lost'],
  [/, vec3<i32>\(\)\)/, 'rejected', 'error: too few components'],
  [/vec2<i32>\(i32\(\)\)/, 'mismatch'],
];

describe('a fault that a rewrite cures', () => {
  test('is one finding, whatever the status and the message', async () => {
    const add = await triageOf(ZERO_FAULTS);
    const { id, ...first } = await add(ZERO_FIRST);
    expect(first).toMatchObject({ title: ZERO_PART, status: 'crash', isNew: true });
    expect(await add(ZERO_LAST)).toMatchObject({ id, isNew: false });
    expect(await add('outp = vec4<i32>(1i, vec2<i32>(i32()), 2i);')).toMatchObject({ id, runs: 2 });
  });

  test('has one id, whichever symptom comes first, and is known by it in a baseline', async () => {
    const { id, signature } = await (await triageOf(ZERO_FAULTS))(ZERO_FIRST);
    expect(await (await triageOf(ZERO_FAULTS))(ZERO_LAST)).toMatchObject({ id, isNew: true });
    for (const finding of [id, 'fake-mismatch-00000001']) {
      const known = findingsIn({ known: [{ backend: 'fake', finding, signature }] }, 'fake');
      expect(await (await triageOf(ZERO_FAULTS, { known }))(ZERO_LAST)).toMatchObject({ id: finding });
    }
  });

  test('does not take in another fault that has the same message and the same trait', async () => {
    const add = await triageOf([[/reverseBits/, 'crash', 'the device was lost'], ...ZERO_FAULTS]);
    await add(ZERO_FIRST);
    expect(await add(`${ZERO_FIRST} outp.x = reverseBits(inp.x);`)).toMatchObject({
      title: 'the device was lost',
      isNew: true,
    });
  });

  test('does not hide a fault that the kernel meets after it', async () => {
    const add = await triageOf([...ZERO_FAULTS, [/reverseBits/, 'rejected', 'error: no such function']]);
    const { id } = await add(ZERO_FIRST);
    const both = `${ZERO_FIRST} outp.x = reverseBits(inp.x);`;
    expect(await add(both)).toMatchObject({
      title: 'error: no such function',
      status: 'rejected',
      isNew: true,
    });
    expect(await add(both)).toMatchObject({ id, isNew: false });
  });

  test('is not blamed for a refusal that printing the kernel again would cure', async () => {
    const add = await triageOf([[/alias/, 'rejected', 'error: no aliases'], ...ZERO_FAULTS]);
    await add(ZERO_FIRST);
    expect(await add('outp = vec4<Word>(1, vec2<i32>(), 2);', 'alias Word = i32;')).toMatchObject({
      title: 'type alias',
    });
  });

  test('explains no flake, and nothing at all with a budget of 0', async () => {
    const known = [{ id: 'fake-any-00000001', status: 'crash', signature: { trigger: [ZERO_PART] } }];
    const flaky = await triageOf([[/vec2<i32>\(\)/, 'flaky']], { known });
    expect(await flaky(ZERO_FIRST)).toMatchObject({ title: 'a result that does not repeat', runs: 0 });
    const idle = await triageOf(ZERO_FAULTS, { known, budget: 0 });
    expect(await idle(ZERO_FIRST)).toMatchObject({ title: 'the device was lost', runs: 0 });
  });
});

test.each([
  [
    'nested vector in a folded max',
    /max\(vec4<i32>\(vec2/,
    'outp = max(vec4<i32>(vec2<i32>(1i, 7i), 2i, 3i), vec4<i32>(2i));',
  ],
  [
    'constant matrix arithmetic',
    /\) \* mat/,
    'const m = mat2x2<f32>() * mat2x2<f32>(); outp.x = i32(m[0].x);',
  ],
  ['index in an override-expression', /\[k\]/, 'outp.x = vec2<i32>(4i, 5i)[k];', 'override k = 1u;'],
])('a refusal is named %j', async (title, pattern, ...source) => {
  const add = await triageOf([[pattern, 'rejected', 'error: invalid']]);
  expect(await add(...source)).toMatchObject({ title });
});

test.each([
  ['-3', /-\d/],
  ['i32(-2147483648)', /2147483648/],
  ['(-9223372036854775807 - 1)', /9223372036854775807/],
])('a wrong value is not named by the spelling of %s', async (least, spelling) => {
  const add = await triageOf([[new RegExp(`ldexp\\(.*${spelling.source}`), 'mismatch']]);
  expect(await add(`outp.x = i32(ldexp(1.0, ${least}));`)).toMatchObject({ title: 'constant ldexp' });
});

test('a broad rewrite does not name a fault that a narrower one cures', async () => {
  const add = await triageOf([[/mat2x2<f32>\(\) \*/, 'rejected', 'error: no zero']]);
  expect(await add('const m = mat2x2<f32>() * mat2x2<f32>(); outp.x = i32(m[0].x);')).toMatchObject({
    title: 'error: no zero',
  });
});

test('a wrong value is not named by an address space that it does not need', async () => {
  const add = await triageOf([[/reverseBits/, 'mismatch']]);
  expect(await add('outp.x = reverseBits(inp.x);', '', 'uniform')).toMatchObject({
    title: 'i32 reverseBits',
  });
});

test('a finding of memory that is not zeroed gets a first dispatch that fills it', async () => {
  const add = await triageOf([[/^(?![\s\S]*workgroupBarrier)[\s\S]*= cell;/, 'mismatch']]);
  const { title, reduction } = await add('outp.x = cell;', 'var<workgroup> cell: i32;');
  expect(title).toBe('initial value of workgroup memory');
  expect(reduction.subject.dispatches.map(({ kernel }) => /memory\[i\] =/.test(kernel.text))).toEqual([
    true,
    false,
  ]);
  expect(await judgeCase(createTrial(reduction.subject), await realBackend('cpu'), 60_000)).toMatchObject({
    status: 'pass',
  });
});

test.each([[[]], [[{ id: 'known', status: 'mismatch', signature: { trigger: [UNZEROED_MEMORY] } }]]])(
  'a kernel that writes before it reads is not blamed on unzeroed memory, though clearing cures it, beside %j',
  async (known) => {
    const fault = /^(?![\s\S]*workgroupBarrier)[\s\S]*cell = inp[\s\S]*= cell;/;
    const add = await triageOf([[fault, 'mismatch']], { known });
    const { title } = await add('cell = inp.x; outp.x = cell;', 'var<workgroup> cell: i32;');
    expect(title).toBe('workgroup variable');
  },
);

test('a wrong value is not reduced to a read of unzeroed memory that the kernel did not have', async () => {
  const add = await triageOf([[/^(?![\s\S]*workgroupBarrier)[\s\S]*= cell;/, 'mismatch']]);
  const { title } = await add('cell = inp.x; outp.x = cell;', 'var<workgroup> cell: i32;');
  expect(title).toBe('workgroup variable');
});

describe('an operation whose result misleads others', () => {
  const FAULTS = [
    [/countOneBits\(sign\([\w.]+\)\)/, 'mismatch'],
    [/\/ sign\(/, 'crash', 'SIGFPE'],
    [/countOneBits\(abs\([\w.]+\)\)/, 'mismatch'],
  ];

  test('is one finding, and another operation before the same one is a second', async () => {
    const add = await triageOf(FAULTS);
    const { id, title } = await add('outp.x = countOneBits(sign(inp.x));');
    expect(title).toBe('result of i32 sign');
    expect(await add('outp.x = inp.y / sign(inp.x);')).toMatchObject({ id, isNew: false });
    expect(await add('outp.x = countOneBits(abs(inp.x)) + sign(inp.y);')).toMatchObject({
      title: 'result of i32 abs',
      isNew: true,
    });
  });

  test('is not suspected in a kernel that needs a loop to fail', async () => {
    const add = await triageOf([[/while[\s\S]*countOneBits\(sign\([\w.]+\)\)/, 'mismatch'], FAULTS[1]]);
    await add('outp.x = inp.y / sign(inp.x);');
    const { title } = await add('while inp.y > 0i { outp.x = countOneBits(sign(inp.x)); break; }');
    expect(title).toMatch(/^i32 countOneBits, i32 sign, loop/);
  });
});

test('steps that all end in an error are charged to the budget', async () => {
  const faults = [
    [/main\(\) \{ outp.x = inp.y \+ 1; \}$/, 'mismatch'],
    [/./, 'error'],
  ];
  const add = await triageOf(faults, { budget: 2 });
  expect((await add('outp.x = inp.y + 1;')).runs).toBe(2);
  expect((await add('outp.x = inp.y + 1;')).runs).toBe(0);
});

describe('a known finding does not take in', () => {
  const knownAs = (trait) => ({
    known: [{ id: 'known', status: 'rejected', signature: { trigger: [trait] } }],
  });

  test('a wrong value that printing alone cures', async () => {
    const add = await triageOf([[/\(\(inp.x\)\)/, 'mismatch']], knownAs('result of i32 min'));
    expect(await add('outp.x = min(inp.y, ((inp.x)));')).toMatchObject({ isNew: true });
  });

  test.each(['', 'outp.y = 1i;'])(
    'a wrong value whose store its rewrite only skips, beside %j',
    async (other) => {
      const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 countOneBits'] } }];
      const add = await triageOf([[/^(?![\s\S]*if inp.y == 2)[\s\S]*reverseBits/, 'mismatch']], { known });
      const body = `${other} if countOneBits(inp.y) == 2i { outp.x = reverseBits(inp.x); }`;
      expect(await add(body)).toMatchObject({ isNew: true });
    },
  );

  test('a wrong value in the operand that its rewrite discards, but only one that needs the operation', async () => {
    const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }];
    const body = 'for (var i = 0; i < 2; i++) { var v: i32; outp.x = i32(pack4xI8(vec4(v))); }';
    const other = await triageOf([[/for [\s\S]*var v: i32;[\s\S]*outp.*\bv\b/, 'mismatch']], { known });
    expect(await other(body)).toMatchObject({ title: 'variable in a loop with no initialiser', isNew: true });
    const same = await triageOf([[/pack4xI8/, 'mismatch']], { known });
    expect(await same(body)).toMatchObject({ id: 'known' });
  });

  test('the same, though some steps of its reduction end in an error', async () => {
    const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }];
    const faults = [
      [/for [\s\S]*var v: i32;[\s\S]*outp.*\bv\b/, 'mismatch'],
      [/^(?![\s\S]*for )/, 'error'],
    ];
    const add = await triageOf(faults, { known });
    const body = 'for (var i = 0; i < 2; i++) { var v: i32; outp.x = i32(pack4xI8(vec4(v))); }';
    expect(await add(body)).toMatchObject({ isNew: true, reduction: { minimal: false } });
  });

  test.each(['error', 'timeout'])('the same, though every step of its reduction ends in %s', async (end) => {
    const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }];
    const body = 'for (var i = 0; i < 2; i++) { var v: i32; outp.x = i32(pack4xI8(vec4(v))); }';
    // The first three runs are the failure's own, and those that show the rewrite to cure it.
    let runs = 0;
    const faults = [
      [{ test: () => ++runs > 3 }, end],
      [/for [\s\S]*var v: i32;[\s\S]*outp.*\bv\b/, 'mismatch'],
    ];
    const add = await triageOf(faults, { known });
    expect(await add(body)).toMatchObject({ isNew: true, reduction: { attempts: 0 } });
  });

  const PACKING = { known: [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }] };
  const PACKED = 'outp.x = i32(pack4xI8(reverseBits(inp)));';

  test('a wrong value in a vector that its operation makes a scalar of', async () => {
    const add = await triageOf([[/reverseBits/, 'mismatch']], PACKING);
    expect(await add(PACKED)).toMatchObject({ title: 'i32 reverseBits', isNew: true });
  });

  test.each([
    [/reverseBits/, 1, true],
    [/reverseBits/, Infinity, true],
    [/pack4xI8/, 1, false],
  ])('a fault of %s, where %s runs without the trigger time out: %s', async (fault, stalls, isNew) => {
    let left = stalls;
    const stalling = { test: (text) => /^(?![\s\S]*pack4xI8)[\s\S]*reverseBits/.test(text) && left-- > 0 };
    const faults = [
      [stalling, 'timeout'],
      [fault, 'mismatch'],
    ];
    expect(await (await triageOf(faults, PACKING))(PACKED)).toMatchObject({ isNew });
  });

  test('a wrong value within what a broad rewrite folds', async () => {
    const fault = [/transpose[\s\S]*outp\b.*\bv\b/, 'mismatch'];
    const add = await triageOf([fault], knownAs('constant matrix arithmetic'));
    const body = 'let v = transpose(mat2x2f(1, 2, 3, 4)) * vec2f(1); outp.x = i32(v.x);';
    expect(await add(body)).toMatchObject({ title: 'constant transpose', isNew: true });
  });

  test('a crash that its rewrite only turns into a known refusal', async () => {
    const { known } = knownAs('index in an override-expression');
    const refusal = { id: 'refusal', status: 'rejected', signature: { symptom: 'error: no', trigger: [] } };
    const faults = [
      [/opaque_zero/, 'rejected', 'error: no'],
      [/reverseBits/, 'crash', 'SIGSEGV'],
    ];
    const add = await triageOf(faults, { known: [...known, refusal] });
    const body = 'outp.x = reverseBits(inp.x) + vec2<i32>(k, 2i)[1];';
    expect(await add(body, 'override k = 1i;')).toMatchObject({ title: 'SIGSEGV', isNew: true });
  });
});

test('failures that a known builtin explains leave most of the budget to a new fault', async () => {
  const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }];
  const add = await triageOf([[/pack4xI8|reverseBits/, 'mismatch']], { known, budget: 80 });
  for (let i = 0; i < 10; i++) await add(`outp.x = i32(pack4xI8(inp * ${i} + 1));`);
  expect(await add('outp.x = reverseBits(inp.x);')).toMatchObject({ title: 'i32 reverseBits' });
});

test('new faults do not use up the share of failures that a known builtin seems to explain', async () => {
  const known = [{ id: 'known', status: 'mismatch', signature: { trigger: ['i32 pack4xI8'] } }];
  const fault = /for [\s\S]*var v: i32;[\s\S]*outp.*\bv\b|reverseBits|countOneBits|firstLeadingBit/;
  const add = await triageOf([[fault, 'mismatch']], { known, budget: 200 });
  for (const name of ['reverseBits', 'countOneBits', 'firstLeadingBit'])
    await add(`outp.x = ${name}(inp.x);`);
  const body = 'for (var i = 0; i < 2; i++) { var v: i32; outp.x = i32(pack4xI8(vec4(v))); }';
  expect(await add(body)).toMatchObject({ isNew: true });
});

test('refusals that rest on an alias are one finding, whatever their messages', async () => {
  const add = await triageOf([
    [/var v: array<T,/, 'rejected', 'error: wrong type'],
    [/= array<T,/, 'rejected', 'error: wrong part'],
  ]);
  const { id, title } = await add('var v: array<T, 2>; outp.x = v[0];', 'alias T = U; alias U = i32;');
  expect(title).toBe('type alias');
  expect(await add('let v = array<T, 1>(inp.x); outp.x = v[0];', 'alias T = i32;')).toMatchObject({ id });
});

test('a store that should not happen is named by its cure', async () => {
  const add = await triageOf([[/if abs\([\w.]+\) [<>]/, 'mismatch']]);
  expect(await add('if abs(inp.x) < 0i { outp.x = 1i; }')).toMatchObject({ title: 'result of i32 abs' });
});

describe('a finding whose failure needs no value passes on a mended backend', () => {
  test.each([
    ['a refusal', /reverseBits/, 'rejected', ['outp.x = reverseBits(inp.x);']],
    ['a stray store', /if .*abs/, 'mismatch', ['if abs(inp.x) < 0i { outp.x = 1i; }']],
    ['a name that is taken', /const ran\b/, 'crash', ['outp.x = ran;', 'const ran = 1;']],
    [
      'a spelling',
      /\(\(1\)\)/,
      'rejected',
      ['\r\noutp.x = 2;\r\n', '/* fn main() { \u{1F600} */ const c = ((1));'],
    ],
  ])('%s', async (_, pattern, status, source) => {
    const { reduction } = await (await triageOf([[pattern, status, 'error: no']]))(...source);
    const trial = createTrial(reduction.subject);
    expect(reduction.subject.dispatches[0].kernel.text).toMatch(pattern);
    expect(await judgeCase(trial, await realBackend('cpu'), 60_000)).toMatchObject({ status: 'pass' });
  });

  test('with several invocations', async () => {
    const add = await triageOf([[/@workgroup_size\([2-9]/, 'crash', 'SIGSEGV']]);
    const { reduction } = await add('_ = inp.x; _ = outp.x;', '', 'storage', 4);
    const trial = createTrial(reduction.subject);
    expect(await judgeCase(trial, await realBackend('cpu'), 60_000)).toMatchObject({ status: 'pass' });
  });

  test('beside a binding that is declared and not used', async () => {
    const add = await triageOf([[/\binp: /, 'crash', 'SIGSEGV']]);
    const { reduction } = await add('outp.x = inp.x;');
    const { text } = reduction.subject.dispatches[0].kernel;
    expect(text).toMatch(/@binding\(1\) var<storage, read_write> ran\b/);
  });

  test('unless a store would cure it', async () => {
    const add = await triageOf([[/^(?![\s\S]*\bran\b)[\s\S]*reverseBits/, 'rejected', 'error: no']]);
    const { reduction } = await add('outp.x = reverseBits(inp.x);');
    expect(reduction.subject.dispatches[0].kernel.text).not.toMatch(/\bran\b/);
  });
});

describe('a fault that shows in kernels of many shapes', () => {
  test('of temporaries that are indexed is one finding', async () => {
    const add = await triageOf([[/\)\[[^\]]*inp/, 'mismatch']]);
    const { id, title } = await add('outp.x = array(4i, 5i)[inp.z];');
    expect(title).toBe('temporary array or matrix indexed at run time');
    expect(await add('outp.y = i32(mat2x2f(1, 2, 3, 4)[inp.y & 1].x);')).toMatchObject({ id, isNew: false });
  });

  const inLoop = (add, inner) => add(`while inp.x > 0i { ${inner} } _ = outp.x;`, '', 'storage', 2);

  test('of nested loops is one finding', async () => {
    const nested = /^(?![\s\S]*opaque_lane)[\s\S]*size\([2-9][\s\S]*(while|for) [\s\S]*(while|for) /;
    const add = await triageOf([[nested, 'mismatch']]);
    const { id, title } = await inLoop(add, 'while inp.y < 0i {}');
    expect(title).toBe('nested loop in a workgroup of several');
    expect(await inLoop(add, 'for (var i = 0; i < 2; i++) {}')).toMatchObject({ id, isNew: false });
  });

  test('does not take in one that its rewrite leaves', async () => {
    const known = [
      { id: 'known', status: 'mismatch', signature: { trigger: ['nested loop in a workgroup of several'] } },
    ];
    const add = await triageOf([[/size\([2-9][\s\S]*while [\s\S]*while /, 'mismatch']], { known });
    expect(await inLoop(add, 'while inp.y < 0i {}')).toMatchObject({ isNew: true });
  });
});

test('a fault of our own leaves one failure unreduced, and the next is reduced', async () => {
  const verdict = bareVerdict('rejected', 'error: no');
  const mishap = new TypeError('a slip');
  const oracle = vi.fn(async () => verdict).mockRejectedValueOnce(mishap);
  const triage = new Triage('fake', oracle, 2000);
  const subject = caseOf('outp = inp;');
  const other = { subject, verdict: bareVerdict('crash', 'boom') };
  expect(await triage.add(other)).toMatchObject({
    mishap,
    finding: { signature: { symptom: 'boom' } },
    reduction: { ...other, attempts: 0, minimal: false },
  });
  expect(triage.attempts).toBe(1);
  const next = await triage.add({ subject, verdict });
  expect([next.mishap, next.reduction.minimal, triage.known.length]).toEqual([undefined, true, 2]);
});

import { describe, expect, test } from 'vitest';
import { baselineSchema, formatBaseline, listingsFor, openFaultsOf } from './baseline.ts';
import { mismatchOf, surprisesOf } from './gate.ts';
import { carriedOver, updateBaseline } from './update-baseline.ts';

const WHOLE = { isGone: () => false, allBackends: true };
const FINDING = { id: 'gpu-mismatch-00000001', title: 'sign', signature: { trigger: ['sign'] }, attempts: 9 };

/** Each outcome is `STATUS` or `STATUS DIGEST`. */
function runOf(outcomes, device = 'Card A') {
  const results = Object.entries(outcomes).map(([id, outcome]) => {
    const [status, digest] = outcome.split(' ');
    return { case: id, backend: 'gpu', status, digest, finding: digest && FINDING.id };
  });
  return {
    generator: '1',
    seed: 1,
    backends: [{ id: 'gpu', device, driver: '1.0' }],
    results,
    findings: [FINDING],
  };
}

const FIRST = { 's/1': 'pass', 's/2': 'mismatch aaaaaaaa', 's/3': 'unsupported' };
const fresh = () => updateBaseline(undefined, runOf(FIRST), WHOLE);
const surprises = (run, baseline = fresh(), scope = WHOLE) =>
  surprisesOf(run, baseline, scope).map((each) => `${each.kind} ${each.case ?? each.backend}`);

describe('the gate', () => {
  test.each([
    [{}, []],
    [{ 's/1': 'crash bbbbbbbb' }, ['new s/1']],
    [{ 's/1': 'flaky' }, ['new s/1']],
    [{ 's/2': 'mismatch bbbbbbbb' }, ['changed s/2']],
    [{ 's/2': 'crash aaaaaaaa' }, ['changed s/2']],
    [{ 's/2': 'pass' }, ['fixed s/2']],
    [{ 's/1': 'unsupported' }, ['lost s/1']],
    [{ 's/1': 'undetermined' }, ['lost s/1']],
    [{ 's/3': 'pass', 's/4': 'pass' }, []],
  ])('on %j reports %j', (changes, expected) => {
    expect(surprises(runOf({ ...FIRST, ...changes }))).toEqual(expected);
  });

  test('misses a case that is gone, and a backend unless others were named', () => {
    expect(surprises(runOf({}), fresh(), { ...WHOLE, isGone: (id) => id === 's/1' })).toEqual([
      'missing s/1',
    ]);
    const elsewhere = { backends: [], results: [] };
    expect(surprises(elsewhere)).toEqual(['missing gpu']);
    expect(surprises(elsewhere, fresh(), { ...WHOLE, allBackends: false })).toEqual([]);
  });

  test('holds a block to its device', () => {
    const baseline = fresh();
    baseline.known[0].device = 'card a';
    expect(surprises(runOf(FIRST), baseline)).toEqual([]);
    expect(surprises(runOf(FIRST, 'Card B'), baseline)).toEqual(['new s/2']);
    expect(surprises(runOf({ ...FIRST, 's/2': 'pass' }, 'Card B'), baseline)).toEqual([]);
  });

  test.each([
    ['garbage', 'mismatch'],
    ['garbage', 'mismatch aaaaaaaa'],
    ['mismatch', 'mismatch aaaaaaaa'],
  ])('takes %s over %s, wherever they stand', (...entries) => {
    const known = entries.map((entry) => ({ backend: 'gpu', cases: { 's/2': entry } }));
    for (const order of [known, known.toReversed()])
      expect(listingsFor({ known: order }, runOf({}).backends[0]).get('s/2').expectation).toBe(entries[0]);
  });

  test('lets a case marked flaky do anything', () => {
    const baseline = fresh();
    baseline.known[0].cases['s/2'] = 'flaky';
    for (const outcome of ['pass', 'timeout', 'flaky'])
      expect(surprises(runOf({ 's/2': outcome }), baseline)).toEqual([]);
  });

  test('knows a baseline of another seed or generator', () => {
    expect(mismatchOf(fresh(), { generator: '1', seed: 1 })).toBeUndefined();
    expect(mismatchOf(fresh(), { generator: '1', seed: 2 })).toMatch(/--seed 1/);
    expect(mismatchOf(fresh(), { generator: '2', seed: 1 })).toMatch(/version 1 of the generator/);
  });
});

describe('an update', () => {
  const annotated = () => {
    const baseline = fresh();
    Object.assign(baseline.known[0], { note: 'folded wrongly', bug: 'https://example.org/1' });
    Object.assign(baseline.known[0].cases, {
      's/2': { expect: 'mismatch aaaaaaaa', note: 'only at zero' },
      's/9': 'skip',
    });
    return baselineSchema.parse(JSON.parse(formatBaseline(baseline)));
  };

  test('that finds nothing new changes nothing', () => {
    expect(formatBaseline(updateBaseline(annotated(), runOf(FIRST), WHOLE))).toBe(
      formatBaseline(annotated()),
    );
  });

  test('keeps notes, links, marks and the cases that did not run', () => {
    const { known, passed } = updateBaseline(
      annotated(),
      runOf({ 's/2': 'mismatch cccccccc', 's/5': 'mismatch dddddddd' }),
      WHOLE,
    );
    const cases = {
      's/2': { expect: 'mismatch cccccccc', note: 'only at zero' },
      's/5': 'mismatch dddddddd',
      's/9': 'skip',
    };
    expect(known).toEqual([
      expect.objectContaining({ note: 'folded wrongly', bug: 'https://example.org/1', cases }),
    ]);
    expect(passed).toEqual({ gpu: ['s/1'] });
  });

  test('records no digest for a fault whose wrong values vary', () => {
    const run = runOf({ 's/1': 'mismatch aaaaaaaa', 's/2': 'mismatch bbbbbbbb' });
    run.results[1].digest = undefined;
    expect(updateBaseline(undefined, run, WHOLE).known[0].cases).toEqual({
      's/1': 'mismatch',
      's/2': 'mismatch',
    });
  });

  test('records the digests of unreduced failures beside one that varies, as their faults may differ', () => {
    const findings = [{ ...FINDING, signature: { symptom: 'not reduced: s', trigger: [] }, attempts: 0 }];
    const run = runOf({ 's/1': 'mismatch aaaaaaaa', 's/2': 'mismatch bbbbbbbb' });
    run.results[1].digest = undefined;
    const first = updateBaseline(undefined, { ...run, findings }, WHOLE);
    expect(first.known[0].cases).toEqual({ 's/1': 'mismatch aaaaaaaa', 's/2': 'mismatch' });
    run.results[0].digest = 'cccccccc';
    const second = updateBaseline(first, { ...run, findings: [] }, WHOLE);
    expect(second.known[0].cases).toEqual({ 's/1': 'mismatch cccccccc', 's/2': 'mismatch' });
  });

  test('keeps the words on a case that is fixed or gone, in its block', () => {
    const fixed = updateBaseline(annotated(), runOf({ 's/2': 'pass' }), WHOLE);
    const gone = updateBaseline(annotated(), runOf({}), { ...WHOLE, isGone: (id) => id === 's/2' });
    for (const { known } of [fixed, gone]) expect(known[0].note).toBe('folded wrongly\ns/2: only at zero');
  });

  test('to another seed keeps no digest of the old one', () => {
    expect(carriedOver(annotated(), { generator: '1', seed: 2 }).known[0].cases).toEqual({ 's/9': 'skip' });
  });

  test.each([
    [{}, 'flaky', 'pass', 'flaky'],
    [{}, 'crash', 'pass', undefined],
    [{}, 'crash', 'timeout cccccccc', 'timeout cccccccc'],
    [{ device: 'card a' }, 'crash', 'pass', undefined],
    [{ device: 'card a' }, 'crash', 'timeout cccccccc', 'mismatch aaaaaaaa'],
  ])(
    'of a case listed again for %j as %s, which gives %s, leaves no difference',
    (limits, entry, outcome, other) => {
      const baseline = fresh();
      baseline.known.push({ backend: 'gpu', ...limits, cases: { 's/2': entry } });
      const run = runOf({ 's/2': outcome });
      const saved = JSON.parse(formatBaseline(updateBaseline(baseline, run, WHOLE)));
      expect(surprises(run, saved)).toEqual([]);
      expect(listingsFor(saved, runOf({}, 'Card B').backends[0]).get('s/2')?.expectation).toBe(other);
    },
  );

  test.each([
    ['skip', { 's/2': 'pass' }, WHOLE],
    ['crash', {}, { ...WHOLE, isGone: (id) => id === 's/2' }],
  ])("that ends a device's entry leaves no difference from the %s behind it", (entry, outcomes, scope) => {
    const baseline = fresh();
    baseline.known[0].device = 'card a';
    baseline.known.push({ backend: 'gpu', cases: { 's/2': entry } });
    const run = runOf(outcomes);
    expect(surprises(run, updateBaseline(baseline, run, scope), scope)).toEqual([]);
  });

  test.each(['pass', 'crash aaaaaaaa', 'unsupported'])(
    'keeps a skip whose case ran and gave %s',
    (outcome) => {
      const run = runOf({ 's/9': outcome });
      const updated = updateBaseline(annotated(), run, WHOLE);
      expect([updated, surprises(run, updated)]).toEqual([annotated(), []]);
    },
  );

  test.each([
    ['a', 'b'],
    ['b', 'a'],
  ])('changes only the longer of two limits, whose findings are %s and %s', (narrow, wide) => {
    const block = (device, finding, entry) => ({ backend: 'gpu', device, finding, cases: { 's/2': entry } });
    const known = [block('card', wide, 'crash'), block('card a', narrow, 'mismatch aaaaaaaa')];
    for (const outcome of ['mismatch aaaaaaaa', 'timeout cccccccc']) {
      const run = runOf({ 's/2': outcome });
      const saved = JSON.parse(formatBaseline(updateBaseline({ ...fresh(), known }, run, WHOLE)));
      expect([run, runOf({ 's/2': 'crash' }, 'Card B')].flatMap((each) => surprises(each, saved))).toEqual(
        [],
      );
    }
  });

  test('drops a block that is fixed', () => {
    expect(updateBaseline(fresh(), runOf({ 's/2': 'pass' }), WHOLE)).toMatchObject({
      known: [],
      passed: { gpu: ['s/{1,2}'] },
    });
  });

  test('leaves a fault open until its last case passes, and again when it is back', () => {
    const card = runOf({}).backends[0];
    const failing = runOf({ 's/1': 'mismatch aaaaaaaa', 's/2': 'mismatch aaaaaaaa' });
    let baseline = updateBaseline(undefined, failing, WHOLE);
    baseline.known[0].note = 'reported';
    const open = [runOf({ 's/1': 'pass' }), runOf({ 's/2': 'pass' }), runOf({}), failing].map((run) => {
      baseline = baselineSchema.parse(JSON.parse(formatBaseline(updateBaseline(baseline, run, WHOLE))));
      return openFaultsOf(baseline, card).known.length;
    });
    expect(open).toEqual([1, 0, 0, 1]);
    expect(openFaultsOf(carriedOver(baseline, { generator: '1', seed: 2 }), card).known).toHaveLength(1);
  });

  test.each(['Card A', 'Card B'])(
    'to another seed, on %s, keeps the limit of a case that is run later',
    (card) => {
      const old = fresh();
      old.known[0].device = 'card a';
      const renewed = updateBaseline(carriedOver(old, runOf({})), runOf({ 's/1': 'pass' }, card), WHOLE);
      expect(updateBaseline(renewed, runOf(FIRST), WHOLE).known).toEqual(old.known);
    },
  );

  test("to another seed keeps a device's cases of a fault out of the block for all", () => {
    const cardA = runOf({ 's/1': 'mismatch bbbbbbbb', 's/2': 'mismatch aaaaaaaa' });
    const cardB = runOf(FIRST, 'Card B');
    const old = fresh();
    old.known.push({ ...old.known[0], device: 'card a', cases: { 's/1': 'mismatch bbbbbbbb' } });
    const renewed = updateBaseline(updateBaseline(carriedOver(old, cardA), cardA, WHOLE), cardB, WHOLE);
    expect([surprises(cardA, renewed), surprises(cardB, renewed)]).toEqual([[], []]);
  });

  test("keeps a case that changes in the block for all, beside a device's block of the same fault", () => {
    const old = fresh();
    old.known.push({ ...old.known[0], device: 'card a', cases: { 's/9': 'skip' } });
    const changed = { ...FIRST, 's/2': 'mismatch bbbbbbbb' };
    expect(surprises(runOf(changed, 'Card B'), updateBaseline(old, runOf(changed), WHOLE))).toEqual([]);
  });

  test("keeps the garbage of all devices when one device's own entry passes", () => {
    const known = [
      { backend: 'gpu', cases: { 's/2': 'garbage' } },
      { backend: 'gpu', device: 'card a', cases: { 's/2': 'rejected' } },
    ];
    expect(updateBaseline({ ...fresh(), known }, runOf({ 's/2': 'pass' }), WHOLE).known).toEqual([known[0]]);
  });

  test('to another seed keeps the notes of a finding', () => {
    const run = { ...runOf({ 's/1': 'mismatch eeeeeeee', 's/2': 'pass' }), seed: 2 };
    const { seed, known } = updateBaseline(carriedOver(annotated(), run), run, WHOLE);
    expect([seed, known]).toMatchObject([
      2,
      [{ note: 'folded wrongly\ns/2: only at zero', cases: { 's/1': 'mismatch eeeeeeee', 's/9': 'skip' } }],
    ]);
  });
});

test('a case that reads memory which was not zeroed may give any values, but must still run', () => {
  const signature = { trigger: ['initial value of workgroup memory'] };
  const baseline = updateBaseline(
    undefined,
    { ...runOf(FIRST), findings: [{ ...FINDING, signature }] },
    WHOLE,
  );
  expect(baseline.known[0].cases).toEqual({ 's/2': 'garbage' });
  const after = (outcome) => surprises(runOf({ ...FIRST, 's/2': outcome }), baselineSchema.parse(baseline));
  expect(['pass', 'mismatch bbbbbbbb', 'crash bbbbbbbb', 'unsupported'].map(after)).toEqual([
    [],
    [],
    ['changed s/2'],
    ['lost s/2'],
  ]);
  expect(carriedOver(baseline, { generator: '1', seed: 2 }).known[0].cases).toEqual({});
});

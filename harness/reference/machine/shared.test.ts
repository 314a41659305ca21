import { describe, expect, it } from 'vitest';
import { _, caseOf, predicted, runBody, words } from '../testing/kernels.ts';

const messages = (result) => result.defects.map(({ message }) => message);

describe('barriers', () => {
  it('order a reduction through workgroup memory, which starts as zero in each workgroup', () => {
    const declarations = 'var<workgroup> sums: array<u32, 4>; fn sync() { workgroupBarrier(); }';
    const body = `sums[li] += inp[gi];
      for (var n = 2u; n > 0; n /= 2) { sync(); if li < n { sums[li] += sums[li + n]; } }
      let total = workgroupUniformLoad(&sums[0]); sums[li] = 99; outp[gi] = total;`;
    const result = runBody(body, {
      inp: [1, 2, 3, 4, 10, 20, 30, 40],
      outputs: 8,
      size: 4,
      groups: 2,
      declarations,
    });
    expect([result.values(), result.defects]).toEqual([[10, 10, 10, 10, 100, 100, 100, 100], []]);
  });

  it.each([
    ['storageBarrier', []],
    ['workgroupBarrier', ['race']],
  ])('order only their own address space: %s', (barrier, kinds) => {
    const result = runBody(`outp[li] = li; ${barrier}(); outp[2 + li] = outp[1 - li];`, {
      outputs: 4,
      size: 2,
    });
    expect(result.defects.map(({ kind }) => kind)).toEqual(kinds);
    expect(result.values()).toEqual(kinds.length > 0 ? [_, _, _, _] : [0, 1, 1, 0]);
  });
});

describe('a data race', () => {
  it('is reported with the element and both lines', () => {
    const declarations = 'var<workgroup> tile: array<u32, 2>;';
    const { defects } = runBody('tile[li] = 1;\n  outp[li] = tile[0];', {
      outputs: 2,
      size: 2,
      declarations,
    });
    const message =
      'data race on tile[0]: written at line 2 and read at line 3 by different invocations, with no barrier between';
    expect(defects).toEqual([{ kind: 'race', message, line: 3, column: expect.any(Number) }]);
  });

  it('is one even when the same value is written, and across workgroups despite barriers', () => {
    expect(messages(runBody('storageBarrier(); outp[0] = 1; storageBarrier();', { groups: 2 }))).toEqual([
      'data race on outp[0]: written at line 2 and written at line 2 by different workgroups',
    ]);
  });

  it('is found when the writer was also the first of several readers', () => {
    const body = 'let x = outp[0]; workgroupBarrier(); if li == 0 { outp[0] = x; }';
    expect(messages(runBody(body, { size: 2 }))).toEqual([
      expect.stringContaining('read at line 2 and written'),
    ]);
  });

  it('is found between components of one vector, but not between members', () => {
    const declarations = 'var<workgroup> v: vec2u; struct S { a: u32, b: u32 } var<workgroup> s: S;';
    expect(messages(runBody('v[li] = 1;', { size: 2, declarations }))).toEqual([
      expect.stringContaining('on v.x'),
    ]);
    expect(messages(runBody('if li == 0 { s.a = 1; } else { s.b = 1; }', { size: 2, declarations }))).toEqual(
      [],
    );
  });
});

describe('an out-of-bounds access', () => {
  it.each([
    ['outp[gi] = 1;', 'outp is written out of bounds: index 2, length 2'],
    ['_ = inp[i32(gi) - 1];', 'inp is read out of bounds: index -1, length 1'],
    ['var v: vec2u; v[gi] = 1;', 'v is written out of bounds: index 2, length 2'],
  ])('is reported with its line: %s', (body, message) => {
    const result = runBody(`${body} if gi == 0 { outp[0] = 1; }`, { outputs: 2, size: 3 });
    expect(result.defects).toMatchObject([{ kind: 'out-of-bounds', message, line: 2 }]);
    expect(result.values()).toEqual([_, _]);
  });

  it('needs an access, not just a reference', () => {
    expect(runBody('let p = &outp[inp[0]]; outp[0] = 1;', { inp: [9] }).values()).toEqual([1]);
  });

  it('loses the writable allocations of its dispatch whole, and no others', () => {
    const text = `@group(0) @binding(0) var<storage, read_write> hit: array<u32>;
      @group(0) @binding(1) var<storage> spared: u32; @group(0) @binding(2) var<storage, read_write> outp: vec2u;
      @compute @workgroup_size(1) fn wild() { hit[spared] = 1; }
      @compute @workgroup_size(1) fn after() { outp = vec2(spared, hit[0]); }`;
    const buffers = {
      hit: { bytes: words([1, 2, 3]), offset: 4, size: 4 },
      spared: words([7]),
      outp: words([0, 0]),
    };
    const first = predicted(caseOf(text, buffers, [{ entryPoint: 'wild' }, { entryPoint: 'after' }]));
    expect(['hit', 'spared', 'outp'].map(first.values)).toEqual([[_, _, _], [7], [7, _]]);
  });
});

it.each([
  ['outp[gi] = cells[0];', true],
  ['cells[0] = 1; outp[gi] = cells[0];', false],
  ['cells[0] = 1; outp[gi] = cells[1];', true],
  ['cells[0] += 1;', true],
  ['atomicAdd(&total, 1);', true],
  ['if gi == 0 { cells[0] = 1; } outp[gi] = cells[0];', true],
  ['outp[gi] += inp[0];', false],
])('whether %j reads workgroup memory as it starts is %s', (body, expected) => {
  const declarations = 'var<workgroup> cells: array<u32, 2>; var<workgroup> total: atomic<u32>;';
  expect(runBody(body, { outputs: 2, groups: 2, declarations }).readsZeroedMemory).toBe(expected);
});

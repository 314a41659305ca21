import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { _, runBody } from '../testing/kernels.ts';

describe('a branch on an inexact value', () => {
  it.each([
    [true, [1, 0, 3]],
    [false, [0, 2, 3]],
  ])('loses what either arm writes, and nominally takes one (%s)', (nominal, words) => {
    const result = runBody(`if unsure(${nominal}) { outp[0] = 1; } else { outp[1] = 2; } outp[2] = 3;`, {
      outputs: 3,
    });
    expect(result.values()).toEqual([_, _, 3]);
    expect(result.nominalWords()).toEqual(words);
  });

  it('names the cause, its line and how many values it cost', () => {
    const { causes } = runBody('\nif unsure(true) { outp[0] = 1; outp[1] = 1; }', { outputs: 2 });
    expect(causes).toEqual([{ cause: 'a branch on an inexact value', line: 3, count: 2 }]);
  });

  it.each([true, false])('loses just what follows an early return in that invocation (%s)', (nominal) => {
    const body = `outp[li * 3] = 1; if li == 1 && unsure(${nominal}) { return; }
      for (var k = 1u; k < 3; k++) { outp[li * 3 + k] = 2; }`;
    expect(runBody(body, { outputs: 9, size: 3 }).values()).toEqual([1, 2, 2, 1, _, _, 1, 2, 2]);
  });

  it('follows the counter of a loop that may have been left', () => {
    const body =
      'for (var k = 0u; k < 6; k++) { if k == 1 && unsure(true) { break; } outp[k] = 7; } outp[7] = 8;';
    const result = runBody(body, { outputs: 8 });
    expect(result.values()).toEqual([7, _, _, _, _, _, 0, 8]);
    expect(result.nominalWords()).toEqual([7, 0, 0, 0, 0, 0, 0, 8]);
  });

  it('finds what only a late lap of a loop with no sure end would write', () => {
    const body = `var late = 0u; var kept = 4u;
      for (var k = 0u; unsure(k < 2); k++) { if k == 1000000 { late = 1; } } outp[0] = late; outp[1] = kept;`;
    expect(runBody(body, { outputs: 2 }).values()).toEqual([_, 4]);
  });

  it('keeps a result that every path agrees on', () => {
    const declarations = 'fn f() -> vec2u { if unsure(false) { return vec2(1, 2); } return vec2(1, 3); }';
    const result = runBody(
      'let v = f(); outp[0] = v.x; outp[1] = v.y; outp[2] = u32(unsure(true) && inp[0] == 1);',
      { outputs: 3, declarations },
    );
    expect([result.values(), result.nominalWords()]).toEqual([
      [1, _, 0],
      [1, 3, 0],
    ]);
  });

  it('does not report a defect on the path that is not taken', () => {
    const result = runBody('var a: array<u32, 2>; if unsure(false) { outp[0] = a[inp[0]]; } outp[1] = 1;', {
      inp: [5],
      outputs: 2,
    });
    expect([result.values(), result.defects]).toEqual([[_, 1], []]);
  });

  it('loses what an earlier invocation read of a place that a later one may write', () => {
    const body = 'if li == 0 { outp[0] = outp[1]; outp[2] = 5; } else if unsure(false) { outp[1] = 1; }';
    expect(runBody(body, { outputs: 3, size: 2 }).values()).toEqual([_, _, 5]);
  });

  it('loses what passes through a barrier that may be reached', () => {
    const body = `if unsure(false) { flag[li] = 1; workgroupBarrier(); if flag[1] == 1 { outp[li] = 1; } } outp[2 + li] = 3;`;
    const declarations = 'var<workgroup> flag: array<u32, 2>;';
    expect(runBody(body, { outputs: 4, size: 2, declarations }).values()).toEqual([_, _, 3, 3]);
  });

  it.each([
    ['atomicAdd(&n, 1);', 'outp[li] = atomicLoad(&n);', [2, 2]],
    ['outp[li] = atomicLoad(&n);', 'atomicAdd(&n, 1);', [0, 0]],
    ['flag[li] = 5;', 'outp[li] = flag[1 - li];', [5, 5]],
    ['outp[li] = flag[1 - li];', 'flag[li] = 5;', [0, 0]],
    ['flag[li] = 5;', 'flag[1 - li] = 6; workgroupBarrier(); outp[li] = flag[li];', [6, 6]],
  ])('loses what is ordered only by a barrier that may be skipped: %s %s', (before, after, words) => {
    const declarations = 'var<workgroup> flag: array<u32, 2>; var<workgroup> n: atomic<u32>;';
    const run = (sure) =>
      runBody(`${before} if unsure(true) { workgroupBarrier(); } ${sure} ${after} outp[2 + li] = 3;`, {
        outputs: 4,
        size: 2,
        declarations,
      });
    const doubted = run('');
    expect([doubted.values(), doubted.nominalWords(), doubted.defects]).toEqual([
      [_, _, 3, 3],
      [...words, 3, 3],
      [],
    ]);
    expect(run('workgroupBarrier();').values()).toEqual([...words, 3, 3]);
  });

  it('follows a loop that may run for one more lap after its first barrier', () => {
    const body = `var seen = 0u; if li == 1 { w = 1; }
      if unsure(false) { for (var i = 0u; i < 8; i++) { if i == 7 && w == 1 { seen = 1; } if i == 6 { workgroupBarrier(); } } }
      outp[li] = seen;`;
    expect(runBody(body, { outputs: 2, size: 2, declarations: 'var<workgroup> w: u32;' }).values()).toEqual([
      _,
      _,
    ]);
  });

  it('still reports a race beside such a barrier', () => {
    const { defects } = runBody('if unsure(true) { storageBarrier(); } outp[0] = li;', { size: 2 });
    expect(defects).toMatchObject([{ kind: 'race' }]);
  });
});

it('loses the components of a swizzle that its index changes, as devices load it before or after', () => {
  const declarations = 'var<private> v = vec3u(1, 2, 3); fn bump(i: u32) -> u32 { v.x += 10; return i; }';
  const result = runBody('outp[0] = v.yx[bump(1)]; outp[1] = v.zxy.zy[bump(0)]; outp[2] = v[bump(0)];', {
    outputs: 3,
    declarations,
  });
  expect([result.values(), result.nominalWords()]).toEqual([
    [_, 2, 31],
    [1, 2, 31],
  ]);
});

describe('an inexact index', () => {
  it('loses the elements that a store may hit', () => {
    const result = runBody('outp[1 + u32(unsure(true))] = 5;', { outputs: 4 });
    expect([result.values(), result.nominalWords()]).toEqual([
      [0, _, _, 0],
      [0, 0, 5, 0],
    ]);
  });

  it('spares the elements between them, and one that is then stored for sure', () => {
    expect(runBody('outp[3 * u32(unsure(true))] = 5; outp[0] = 1;', { outputs: 4 }).values()).toEqual([
      1,
      0,
      0,
      _,
    ]);
  });

  it('loses one member of each element, and what is loaded', () => {
    const declarations = 'struct S { a: u32, b: u32 }';
    const body = `var s: array<S, 2>; let i = u32(unsure(true)); s[i].a = 1;
      outp[0] = s[0].a; outp[1] = s[1].b; outp[2] = inp[i];`;
    expect(runBody(body, { inp: [1, 2], outputs: 3, declarations }).values()).toEqual([_, 0, _]);
  });
});

/** Random control flow in which `COIN` stands for a condition, and `x`, `y` and `a` are the state. */
function blocks(depth, inLoop) {
  const value = fc.constantFrom(
    'x',
    'y',
    'x + 1',
    'y + x',
    '3u',
    'a[x % 3]',
    'f(&y)',
    'u32(COIN)',
    'outp[4]',
    'p',
  );
  const target = fc.constantFrom(
    'x',
    'y',
    'a[y % 3]',
    'a[1]',
    'outp[4]',
    'outp[5 + x % 2]',
    'outp[4 + 2 * u32(COIN)]',
    'a[u32(COIN)]',
    'p',
  );
  const condition = fc.constantFrom(
    'COIN',
    'COIN',
    'x > 1',
    'y % 2 == 0',
    'COIN && f(&x) > 2',
    'x == 0 || COIN',
  );
  const jump = fc.constantFrom('return;', ...(inLoop ? ['break;', 'continue;', 'break;'] : []));
  const simple = [
    fc.tuple(target, value).map(([to, from]) => `${to} = ${from};`),
    fc.tuple(target, value).map(([to, from]) => `${to} += ${from};`),
    fc.tuple(condition, jump).map(([test, exit]) => `if ${test} { ${exit} }`),
  ];
  const inner = depth > 0 && blocks(depth - 1, inLoop);
  const body = depth > 0 && blocks(depth - 1, true);
  const nested =
    depth === 0
      ? []
      : [
          fc.tuple(condition, inner, inner).map(([test, a, b]) => `if ${test} { ${a} } else { ${b} }`),
          fc
            .tuple(value, inner, inner)
            .map(([on, a, b]) => `switch ${on} { case 0, 3: { ${a} } default: { ${b} } }`),
          body.map((code) => `for (var k = 0u; k < 5; k++) { var y = k; ${code} outp[7] += y; }`),
          body.map(
            (code) =>
              `{ var k = 0u; loop { var x = y; ${code} continuing { k++; y = x; break if k > 3; } } }`,
          ),
        ];
  return fc
    .array(fc.oneof(...simple, ...nested), { minLength: 1, maxLength: 3 })
    .map((lines) => lines.join('\n'));
}

it('determines only values that are the same however the inexact conditions fall', () => {
  const run = (code, coin, tosses) => {
    const declarations = `var<private> p: u32; var<private> toss: u32;
      fn coin() -> bool { toss++; return ((inp[0] >> (toss % 32)) & 1) == 1; }
      fn f(v: ptr<function, u32>) -> u32 { if ${coin} { return 1; } *v += 1; return *v; }`;
    const body = `var x = 0u; var y = 1u; var a: array<u32, 3>; ${code.replaceAll('COIN', coin)}
      outp[0] = x; outp[1] = y; outp[2] = a[0] + a[1]; outp[3] = p;`;
    return runBody(body, { inp: [tosses], outputs: 8, declarations });
  };
  const seen = { determined: 0, lost: 0 };
  fc.assert(
    fc.property(blocks(2, false), fc.array(fc.integer(), { minLength: 4, maxLength: 4 }), (code, worlds) => {
      const inexact = run(code, 'unsure(coin())', worlds[0]);
      worlds.forEach((tosses, world) => {
        const actual = run(code, 'coin()', tosses).values();
        if (world === 0) expect(inexact.nominalWords()).toEqual(actual);
        expect(actual.filter((word, i) => !inexact.allowsWord(i, word))).toEqual([]);
      });
      for (const claim of inexact.values()) if (claim !== 0) seen[claim === _ ? 'lost' : 'determined']++;
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(Math.min(seen.determined, seen.lost)).toBeGreaterThan(50);
});

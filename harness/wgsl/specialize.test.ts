import { expect, test } from 'vitest';
import { typeName } from '../kernel/types.ts';
import { visitModule } from '../kernel/walk.ts';
import { compile } from './compile.ts';
import { specialize } from './specialize.ts';
import { main, verdictOf } from './testing/kernels.ts';

const kernelOf = (text, constants, entryPoint) =>
  specialize(compile(text), { constants, entryPoint }, 'k.wgsl');

test('lists the entry points when the choice is missing or wrong', () => {
  const text = `${main('')} @compute @workgroup_size(2, 3) fn other() {}`;
  expect(() => kernelOf(text)).toThrow(
    'k.wgsl: there are several compute entry points; choose one of main, other',
  );
  expect(() => kernelOf(text, {}, 'mian')).toThrow(
    "no compute entry point 'mian'; choose one of main, other",
  );
  expect(() => kernelOf('fn helper() {}')).toThrow('k.wgsl:1:1: there is no @compute entry point');
  expect(kernelOf(text, {}, 'other').workgroupSize).toEqual([2, 3, 1]);
});

test('has just the buffers in use, by group and binding', () => {
  const { resources } = kernelOf(`${main('c = a + b;')}
    @group(1) @binding(0) var<uniform> a: u32;
    @group(0) @binding(7) var<storage> b: u32;
    @group(0) @binding(2) var<storage, read_write> c: u32;
    @group(0) @binding(0) var<storage> idle: u32;`);
  expect(resources.map(({ symbol, usage }) => `${symbol.name} ${usage}`)).toEqual([
    'c read_write',
    'b read',
    'a uniform',
  ]);
});

test.each([
  ['bool', 0.5, true],
  ['bool', 0, false],
  ['i32', -7.9, -7],
  ['u32', -0.5, 0],
  ['u32', 2 ** 32 - 1, 2 ** 32 - 1],
  ['f32', 0.1, Math.fround(0.1)],
  ['f16', 0.1, 0.0999755859375],
])('converts to %s the constant %s', (type, given, constant) => {
  const { module } = kernelOf(`enable f16; override a: ${type}; ${main('_ = a;')}`, { a: given });
  expect(module.declarations[0].init.constant).toBe(constant);
});

test.each([
  ['override a: u32;', { a: -1 }, "1:1: the value -1 for override 'a' does not fit in u32"],
  ['override a: i32;', { a: 2 ** 31 }, 'does not fit in i32'],
  ['override a: f32;', { a: 1e39 }, 'does not fit in f32'],
  ['override a: bool;', { a: Number.NaN }, 'does not fit in bool'],
  ['@id(3) override a: u32;', {}, `override 'a' has no default, so the constants must give "3"`],
  ['@id(3) override a: u32;', { a: 1 }, 'its key in the constants is "3"'],
  ['override a = 1;', { constructor: 1 }, "'constructor', which is no override of the kernel (it has a)"],
  ['override b = 1; override a = 6 / b;', { b: 0 }, 'zero'],
])('refuses %s with %j', (declarations, constants, message) => {
  expect(() => kernelOf(`${declarations} ${main('_ = a;')}`, constants)).toThrow(message);
});

test.each([
  ['a default that a constant replaces', 'override b = 0; override a = 6 / b;', '_ = a;', { a: 1 }],
  ['what a constant skips', 'override b = 0u;', '_ = false && lane / b > 1;', {}],
  ['what a short circuit skips', 'override b = 0u;', '_ = b > 0 && 1 > 6 / b;', {}],
  [
    'an override that the entry point does not use',
    'override a: u32; override b = 1 / a; override c: u32;',
    '',
    { a: 0 },
  ],
])('does not evaluate %s', (_, declarations, body, constants) => {
  expect(verdictOf(() => kernelOf(`${declarations} ${main(body)}`, constants))).toBe('valid');
});

test.each(['lane / b > 1', 'lane > 6 / b'])(
  'a short circuit that runs in the kernel does not guard %s',
  (right) => {
    expect(() => kernelOf(`override b = 0u; ${main(`_ = b > 0 && ${right};`)}`)).toThrow('zero');
  },
);

const SIZED = `@id(5) override n = 2u; override twice = n * 2;
  var<workgroup> tile: array<vec3f, twice>;
  var<workgroup> flag: u32;
  fn first(p: ptr<workgroup, array<vec3f, twice>>) -> f32 { let q = p; return (*q)[3].x; }
  @compute @workgroup_size(twice, n - 1) fn main() { flag = u32(first(&tile)) % (n + 1); }`;

test('sizes arrays and workgroups, and evaluates override-expressions', () => {
  const { module, entryPoint, workgroupSize, workgroupBytes } = kernelOf(SIZED, { 5: 3 });
  expect([workgroupSize, workgroupBytes]).toEqual([[6, 2, 1], 6 * 16 + 16]);
  expect(entryPoint.body[0].value.args[1].constant).toBe(4);
  const declared = new Set(
    module.declarations.flatMap(({ parameters = [] }) => parameters.map(({ symbol }) => symbol)),
  );
  visitModule(module, {
    statement: ({ symbol }) => declared.add(symbol),
    expression: ({ type, symbol }) => {
      expect(typeName(type)).not.toContain('override');
      if (symbol) expect(declared).toContain(symbol);
    },
  });
});

test.each([
  [0, "4:43: an array's size must be at least 1, not 0"],
  [1, '4:84: index 3 is out of bounds for array<vec3<f32>, 2>'],
  [2 ** 20, 'past the limit of 1048576 bytes of workgroup variables'],
])('refuses the size %s at pipeline creation', (n, message) => {
  expect(() => kernelOf(SIZED, { 5: n })).toThrow(message);
});

test('refuses an empty workgroup', () => {
  expect(() => kernelOf('override n = 1; @compute @workgroup_size(n) fn f() {}', { n: 0 })).toThrow(
    'at least 1',
  );
});

/** Puts row tests into one kernel, in which invocation `i` reads `inp[i]` and writes `outp[i]`. */
import { randomFor } from '../../harness/engine/suite.ts';
import * as b from '../../harness/kernel/build.ts';
import type { Case, CaseBuffer } from '../../harness/kernel/case.ts';
import type { Block, Expression, Module, Sym } from '../../harness/kernel/ir.ts';
import { roundUp, sizeOf, structLayout } from '../../harness/kernel/layout.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import {
  array,
  type Member,
  type StructType,
  scalarOf,
  struct,
  type Type,
  u32,
  withScalar,
} from '../../harness/kernel/types.ts';
import { viewOf, writeValue } from '../../harness/kernel/values.ts';
import { rewriteBlock, rewriteExpression } from '../../harness/kernel/walk.ts';
import { outputPattern } from '../inputs.ts';
import { bindInOrder, bufferVariable, INVOCATION, linearEntryPoint, sourceOf } from '../resources.ts';
import { type Global, type Launch, launchKey, type RowTest } from './row-test.ts';
import { inSections } from './sections.ts';

const workgroupSizeOf = ({ divergent }: Launch): number => (divergent ? 64 : 1);

/** A test with the names that it has in a kernel. */
interface Placed extends RowTest {
  readonly inputMembers: readonly Member[];
  readonly resultMembers: readonly Member[];
}

const isBool = (type: Type): boolean => scalarOf(type)?.name === 'bool';

/** Buffers cannot hold a bool, so it travels as a u32. */
function storedType(type: Type): Type {
  return isBool(type) ? withScalar(type, u32) : type;
}

function place(test: RowTest, suffix: string): Placed {
  const renamed = new Map<Sym, Sym>(
    test.globals.map(({ declaration: { symbol } }) => [symbol, { ...symbol, name: symbol.name + suffix }]),
  );
  const rename = {
    expression: (node: Expression) =>
      node.kind === 'name' ? b.name(renamed.get(node.symbol) ?? node.symbol) : node,
  };
  const renameGlobal = ({ declaration, given }: Global): Global => {
    const init = declaration.init && rewriteExpression(declaration.init, rename);
    return { declaration: { ...declaration, symbol: renamed.get(declaration.symbol)!, init }, given };
  };
  const member = (name: string, type: Type): Member => ({ name: name + suffix, type: storedType(type) });
  return {
    ...test,
    globals: test.globals.map(renameGlobal),
    body: renamed.size > 0 ? rewriteBlock(test.body, rename) : test.body,
    results:
      renamed.size > 0 ? test.results.map((result) => rewriteExpression(result, rename)) : test.results,
    inputMembers: test.inputs.map(({ symbol }) => member(symbol.name, symbol.type)),
    resultMembers: test.results.map((result, i) => member(`r${i}`, result.type)),
  };
}

/** The elements of an array in a uniform buffer must lie a multiple of 16 bytes apart. */
function inputRow(tests: readonly Placed[]): StructType | undefined {
  const members = tests.flatMap((test) => test.inputMembers);
  const last = members.at(-1);
  if (!last) return undefined;
  const row = struct('In', members);
  const { size, offsets } = structLayout(row);
  if (tests[0]!.space === 'storage' || size % 16 === 0) return row;
  return struct('In', members.with(-1, { ...last, size: roundUp(16, size) - offsets.at(-1)! }));
}

function statementsOf(test: Placed, input: Sym | undefined, output: Sym): Block {
  const row = test.rows === 1 ? 0 : INVOCATION;
  const cell = (buffer: Sym, member: Member) => b.member(b.index(b.name(buffer), row), member.name);
  const loads = test.inputs.map(({ symbol }, i) => {
    const stored = cell(input!, test.inputMembers[i]!);
    return b.declare(symbol, isBool(symbol.type) ? b.convert(symbol.type, stored) : stored);
  });
  const stores = test.results.map((result, i) => {
    const member = test.resultMembers[i]!;
    return b.assign(cell(output, member), isBool(result.type) ? b.convert(member.type, result) : result);
  });
  return [...loads, ...test.body, ...stores];
}

interface RowKernel {
  readonly module: Module;
  readonly input?: StructType;
  readonly output: StructType;
}

function kernelOf(tests: readonly Placed[]): RowKernel {
  const { rows, space, divergent } = tests[0]!;
  const input = inputRow(tests);
  const output = struct(
    'Out',
    tests.flatMap((test) => test.resultMembers),
  );
  const inp =
    input &&
    (space === 'uniform'
      ? bufferVariable('inp', array(input, rows), 'uniform')
      : bufferVariable('inp', array(input), 'read'));
  const outp = bufferVariable('outp', array(output, rows === 1 ? 1 : 'runtime'), 'read_write');
  const blocks = tests.map((test) => statementsOf(test, inp, outp));
  const body: Block =
    blocks.length === 1 ? blocks[0]! : blocks.map((block) => ({ kind: 'block', body: block }));
  // Divergent loads and stores already end a compiler's block.
  const sections = divergent ? undefined : inSections(tests, body);
  const module = b.module([
    ...(input ? [input, output] : [output]).map((type) => ({ kind: 'struct', type }) as const),
    ...bindInOrder(inp ? [inp, outp] : [outp]),
    ...tests.flatMap((test) => test.globals.map((global) => global.declaration)),
    rows === 1 && !sections
      ? b.entryPoint('main', [1], [], body)
      : linearEntryPoint('main', workgroupSizeOf(tests[0]!), sections ?? body),
  ]);
  return { module, input, output };
}

function inputBuffer(tests: readonly Placed[], row: StructType): CaseBuffer {
  const { size, offsets } = structLayout(row);
  const bytes = new Uint8Array(roundUp(4, size * tests[0]!.rows));
  const view = viewOf(bytes);
  tests
    .flatMap((test) => test.inputs)
    .forEach(({ values }, column) => {
      const { type } = row.members[column]!;
      for (let i = 0; i < values.length; i++) writeValue(view, i * size + offsets[column]!, type, values[i]!);
    });
  return { name: 'inp', bytes };
}

const knownTags = new WeakMap<RowTest, string[]>();

/** Worked out once, since a batch that fails puts a test into many kernels. */
function tagsAlone(test: RowTest, placed: Placed): string[] {
  if (!knownTags.has(test)) knownTags.set(test, tagsOf(kernelOf([placed]).module));
  return knownTags.get(test)!;
}

export function assembleRows(tests: readonly RowTest[]): Case {
  const { id, rows } = tests[0]!;
  const stranger = tests.find((test) => launchKey(test) !== launchKey(tests[0]!));
  if (stranger) throw new Error(`${id} and ${stranger.id} cannot share a kernel`);
  const alone = tests.length === 1;
  const placed = tests.map((test, i) => place(test, alone ? '' : `_${i}`));
  const { module, input, output } = kernelOf(placed);
  const buffers = [
    ...(input ? [inputBuffer(placed, input)] : []),
    { name: 'outp', bytes: outputPattern(randomFor(id, 0), roundUp(4, sizeOf(output) * rows)) },
  ];
  const given = placed
    .flatMap((test) => test.globals)
    .flatMap(({ declaration, given }) => (given === undefined ? [] : [[declaration.symbol.name, given]]));
  const parts = placed.map((test, i) => ({
    id: test.id,
    tags: tagsAlone(tests[i]!, test),
    members: test.resultMembers.map((member) => member.name),
  }));
  return {
    id: alone ? id : `${id}+${tests.length - 1}`,
    tags: [...new Set(parts.flatMap((part) => part.tags))].sort(),
    buffers,
    dispatches: [
      {
        kernel: sourceOf(module),
        constants: given.length > 0 ? Object.fromEntries(given) : undefined,
        workgroups: [rows / workgroupSizeOf(tests[0]!), 1, 1],
      },
    ],
    rows: buffers.map((buffer) => buffer.name),
    parts: alone ? undefined : parts,
  };
}

/** Metal Shading Language 2.3, in a small and regular subset. */
import { NotSupportedError } from '../../kernel/errors.ts';
import { runtimeArrayOf } from '../../kernel/layout.ts';
import { countOf, f16, isFloat, type ScalarName, type Type, u32, withScalar } from '../../kernel/types.ts';
import { atom, type Code, call, subscript } from '../print/code.ts';
import type { Output } from '../print/output.ts';
import { valueType } from '../print/types.ts';
import {
  always,
  C_OPERATIONS,
  calls,
  casts,
  cppAggregate,
  cppStruct,
  defined,
  either,
  infix,
  isScalar,
  isVector,
  returnStruct,
  rowsOf,
  sameNames,
  selectScalar,
  signChange,
  split,
  when,
  zeroFor,
} from './c-family.ts';
import type { Dialect, Rows } from './dialect.ts';

const SCALARS: Partial<Record<ScalarName, string>> = {
  bool: 'bool',
  i32: 'int',
  u32: 'uint',
  f32: 'float',
  f16: 'half',
};

/** The entries in a compute function's buffer argument table. */
const MAX_ARGUMENTS = 31;

const convert = (value: Code, to: Type, out: Output): Code => call(valueType(out, to), value);
const reinterpret = (value: Code, to: Type, out: Output): Code =>
  call(`as_type<${valueType(out, to)}>`, value);

const RELAXED = atom('memory_order_relaxed');

const ATOMICS: Rows = {
  ...rowsOf(
    {
      atomicLoad: 'load',
      atomicStore: 'store',
      atomicExchange: 'exchange',
      atomicAdd: 'fetch_add',
      atomicSub: 'fetch_sub',
      atomicMin: 'fetch_min',
      atomicMax: 'fetch_max',
      atomicAnd: 'fetch_and',
      atomicOr: 'fetch_or',
      atomicXor: 'fetch_xor',
    },
    (name) => always((args) => call(`atomic_${name}_explicit`, ...args, RELAXED)),
  ),
  'clear-atomic': always(([pointer], _, out) =>
    call('atomic_store_explicit', pointer, zeroFor(out, pointer), RELAXED),
  ),
  atomicCompareExchangeWeak: always(
    defined('compare_exchange', ({ result }, out) => [
      `const bool exchanged = atomic_compare_exchange_weak_explicit(a, &b, c, ${RELAXED.text}, ${RELAXED.text});`,
      returnStruct(out, result, 'b', 'exchanged'),
    ]),
  ),
  workgroupBarrier: always(() => atom('threadgroup_barrier(mem_flags::mem_threadgroup)')),
  storageBarrier: always(() => atom('threadgroup_barrier(mem_flags::mem_device)')),
};

const SUBGROUPS: Rows = {
  ...rowsOf(
    {
      subgroupAdd: 'sum',
      subgroupMul: 'product',
      subgroupMin: 'min',
      subgroupMax: 'max',
      subgroupAnd: 'and',
      subgroupOr: 'or',
      subgroupXor: 'xor',
      subgroupAll: 'all',
      subgroupAny: 'any',
      subgroupElect: 'is_first',
      subgroupBroadcastFirst: 'broadcast_first',
      subgroupInclusiveAdd: 'prefix_inclusive_sum',
      subgroupExclusiveAdd: 'prefix_exclusive_sum',
      subgroupInclusiveMul: 'prefix_inclusive_product',
      subgroupExclusiveMul: 'prefix_exclusive_product',
    },
    (name) => always(calls(`simd_${name}`)),
  ),
  ...rowsOf(
    {
      subgroupBroadcast: 'simd_broadcast',
      subgroupShuffle: 'simd_shuffle',
      subgroupShuffleUp: 'simd_shuffle_up',
      subgroupShuffleDown: 'simd_shuffle_down',
      subgroupShuffleXor: 'simd_shuffle_xor',
      quadBroadcast: 'quad_broadcast',
    },
    (name) => always(([value, lane]) => call(name, value, call('ushort', lane))),
  ),
  ...rowsOf({ quadSwapX: 1, quadSwapY: 2, quadSwapDiagonal: 3 }, (mask) =>
    always(([value]) => call('quad_shuffle_xor', value, atom(`ushort(${mask})`))),
  ),
  subgroupBallot: always(
    defined('ballot', () => [
      'const simd_vote::vote_t bits = (simd_vote::vote_t)simd_ballot(a);',
      'return uint4(uint(bits), uint(bits >> 32), 0u, 0u);',
    ]),
  ),
};

const OPERATIONS: Rows = {
  ...C_OPERATIONS,
  convert: either(signChange, always(casts)),
  bitcast: either(
    signChange,
    always(([value], to, out) => reinterpret(value, to, out)),
  ),
  select: either(selectScalar, always(calls('select'))),
  component: always(([value, index], _, out) =>
    subscript(value, call('min', convert(index, u32, out), atom(`${countOf(value.type)! - 1}u`))),
  ),
  ...rowsOf(sameNames('all any'), (name) => when(isVector, calls(name))),
  ...rowsOf(sameNames('fract saturate sign step'), (name) => when(isFloat, calls(name))),
  // Not `reflect`, which by MSL's specification normalises the normal first.
  ...rowsOf(
    { ...sameNames('cross distance dot length normalize refract'), faceForward: 'faceforward' },
    (name) => when((type) => isFloat(type) && isVector(type), calls(name)),
  ),
  ...rowsOf(
    {
      countLeadingZeros: 'clz',
      countTrailingZeros: 'ctz',
      countOneBits: 'popcount',
      reverseBits: 'reverse_bits',
      extractBits: 'extract_bits',
      insertBits: 'insert_bits',
      unpack4x8snorm: 'unpack_snorm4x8_to_float',
      unpack4x8unorm: 'unpack_unorm4x8_to_float',
      unpack2x16snorm: 'unpack_snorm2x16_to_float',
      unpack2x16unorm: 'unpack_unorm2x16_to_float',
    },
    (name) => always(calls(name)),
  ),
  frexp: when(isScalar, split('frexp', 'part')),
  modf: when(isScalar, split('modf', 'part')),
  quantizeToF16: always(([value], result, out) =>
    convert(convert(value, withScalar(result, f16), out), result, out),
  ),
  pack2x16float: always(([value]) => call('as_type<uint>', call('half2', value))),
  unpack2x16float: always(([value]) => call('float2', call('as_type<half2>', value))),
  ...ATOMICS,
  ...SUBGROUPS,
};

const ATTRIBUTES = {
  global_invocation_id: 'thread_position_in_grid',
  local_invocation_id: 'thread_position_in_threadgroup',
  local_invocation_index: 'thread_index_in_threadgroup',
  workgroup_id: 'threadgroup_position_in_grid',
  num_workgroups: 'threadgroups_per_grid',
  subgroup_invocation_id: 'thread_index_in_simdgroup',
  subgroup_size: 'threads_per_simdgroup',
  subgroup_id: 'simdgroup_index_in_threadgroup',
  num_subgroups: 'simdgroups_per_threadgroup',
};

export const msl: Dialect = {
  name: 'MSL',
  options: [],
  preamble: ['#include <metal_stdlib>\nusing namespace metal;'],
  refuse({ resources, entryPoint }) {
    const count = resources.length + resources.filter(({ type }) => runtimeArrayOf(type)).length;
    if (count <= MAX_ARGUMENTS) return;
    const reason = `MSL takes ${MAX_ARGUMENTS} buffers and array lengths, and this kernel has ${count}`;
    throw new NotSupportedError(reason, undefined, entryPoint.at);
  },
  vectorArithmetic: true,
  swizzles: false,
  operations: OPERATIONS,
  hasStrayBallotBits: true,
  matrixOperations: {
    ...rowsOf({ add: '+', subtract: '-', multiply: '*' }, (operator) => always(infix(operator))),
    ...rowsOf(sameNames('transpose determinant'), (name) => always(calls(name))),
  },
  matrixName: ({ element, columns, rows }, out) => `${valueType(out, element)}${columns}x${rows}`,

  typeName(type) {
    if (type.kind === 'scalar') return SCALARS[type.name]!;
    const element = SCALARS[type.element.name];
    return type.kind === 'atomic' ? `atomic_${element}` : `${element}${type.width}`;
  },
  packedVector: {
    typeName: (type, out) => `packed_${valueType(out, type)}`,
    pack: (value, type, out) => call(`packed_${valueType(out, type)}`, value),
    unpack: convert,
  },
  addressSpaces: {
    function: 'thread',
    private: 'thread',
    workgroup: 'threadgroup',
    uniform: 'constant',
    storage: 'device',
  },
  workgroupVariable: 'threadgroup',
  struct: cppStruct,

  cast: convert,
  changeSign: reinterpret,
  vector: (type, parts, out) => call(valueType(out, type), ...parts),
  aggregate: cppAggregate,

  functionPrefix: 'static',
  // Left to itself, the compiler may use so many registers that the pipeline cannot take the workgroup.
  kernelPrefix: ([x, y, z]) => `[[max_total_threads_per_threadgroup(${x * y * z})]]\nkernel void`,
  argument: (declaration, kind, index) =>
    `${kind === 'length' ? declaration.replace('uint ', 'constant uint &') : declaration} [[buffer(${index})]]`,
  builtinValues: Object.fromEntries(
    Object.entries(ATTRIBUTES).map(([builtin, attribute]) => [builtin, () => ({ attribute })]),
  ),
};

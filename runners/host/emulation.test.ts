import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { bytesOf, knownJob, wordsOf } from '../known-kernels.ts';
import { realBackend } from '../testing/backends.ts';
import { folderWith } from '../testing/fixtures.ts';
import { compileAndLoad } from './compiler.ts';

const RUNNERS = { cuda: 'cuda-host', msl: 'metal-host' };
const GARBAGE = 0xcdcdcdcd;

function backendFor(language) {
  const runner = RUNNERS[language];
  return realBackend({ id: runner, runner, flags: ['-fsanitize=undefined'] });
}

/** Runs a statement on two workgroups of four, with `src[i]` being `i + 1`. */
async function run(language, statement, change = {}) {
  const job = knownJob(language, statement, [1, 2, 3, 4, 5, 6, 7, 8]);
  return (await backendFor(language)).run(
    { ...job, dispatches: [{ ...job.dispatches[0], ...change }] },
    120_000,
  );
}

async function wordsFrom(language, statement) {
  const outcome = await run(language, statement);
  expect(outcome.kind, outcome.log).toBe('done');
  return wordsOf(outcome.allocations[1]);
}

/** Like `run`, with a source of its own, which takes `src` and `dst`. */
async function runSource(language, source, options, more = []) {
  const job = knownJob(language, '', [1, 2, 3, 4]);
  const dispatches = job.dispatches.map((each) => ({ ...each, arguments: [...each.arguments, ...more] }));
  const backend = await backendFor(language);
  const outcome = await backend.run(
    { ...job, dispatches, modules: [{ language, source, options }] },
    120_000,
  );
  return outcome.kind === 'done' ? wordsOf(outcome.allocations[1]) : outcome;
}

describe.each([
  {
    language: 'cuda',
    shared: '__shared__ unsigned',
    barrier: '__syncthreads()',
    neighbour: '__shfl_xor_sync(15, src[i], 1)',
    active: '__activemask()',
  },
  {
    language: 'msl',
    shared: 'threadgroup uint',
    barrier: 'threadgroup_barrier(mem_flags::mem_threadgroup)',
    neighbour: 'simd_shuffle_xor(src[i], 1)',
    active: 'simd_active_threads_mask()',
  },
])('the emulation of $language', ({ language, shared, barrier, neighbour, active }) => {
  it('says that it is one', async () => {
    expect((await backendFor(language)).info).toMatchObject({ emulated: true, software: true, api: 'host' });
  });

  it('shares workgroup memory across a barrier, and values across a subgroup', async () => {
    const statement = `${shared} tray[2 * 2]; tray[i % 4] = src[i]; ${barrier}; dst[i] = 10 * tray[3 - i % 4] + ${neighbour}`;
    expect(await wordsFrom(language, statement)).toEqual([42, 31, 24, 13, 86, 75, 68, 57]);
  });

  it('does not pair threads that name no mask and wait in different calls', async () => {
    const ballot = `[] { return unsigned((unsigned long)${active}); }`;
    const inBranch = `auto lanes = ${ballot}; dst[i] = 0; if (i % 2) dst[i] = lanes()`;
    expect(await run(language, `${inBranch}; dst[i] += 16 * lanes()`)).toEqual({
      kind: 'unsupported',
      log: expect.stringContaining('different subgroup calls'),
    });
    expect(await wordsFrom(language, `${inBranch}; ${barrier}; dst[i] += 16 * lanes()`)).toEqual([
      240, 250, 240, 250, 240, 250, 240, 250,
    ]);
  });

  it('starts the memory of every workgroup, and every variable, as garbage', async () => {
    const statement = `${shared} x; unsigned y; dst[i] = i % 4 ? y : x; x = 0`;
    const words = await wordsFrom(language, statement);
    expect([words[0], words[4]]).toEqual([GARBAGE, GARBAGE]);
    expect(words).not.toContain(0);
  });

  it('keeps a long array of structs whole when padding follows it', async () => {
    const statement = `struct alignas(16) Quad { unsigned x, y, z, w; }; struct Row { Quad quads[5]; };
      struct Padded { Row row; unsigned last; };
      const Quad q = {1, src[i], 3, 4};
      dst[i] = [](Padded p) { return p.row.quads[0].y; }(Padded{Row{{q, q, q, q, q}}, 5})`;
    expect(await wordsFrom(language, statement)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it("fails a job with the sanitizer's report", async () => {
    expect(await run(language, 'dst[i] = int(src[i]) + 2147483647')).toEqual({
      kind: 'crash',
      log: expect.stringMatching(/kernel\.\w+:\d+:\d+: runtime error: signed integer overflow/),
    });
  });

  it('gives no values for a cast that a GPU would clamp', async () => {
    const cast = (offset) => run(language, `dst[i] = unsigned(src[i] - ${offset})`);
    expect([await cast('1.5f'), await cast('2.5f')]).toMatchObject([
      { kind: 'done' },
      { kind: 'unsupported', log: expect.stringContaining('cannot hold it') },
    ]);
  });

  it('refuses arguments that do not fit the parameters', async () => {
    const outcome = await run(language, 'dst[i] = 1', {
      arguments: [{ kind: 'value', bytes: bytesOf([1]) }],
    });
    expect(outcome).toEqual({ kind: 'rejected', log: expect.stringContaining('4 bytes by value') });
  });
});

it('has the threads of a CUDA warp wait for those that their mask names', async () => {
  const statement = `unsigned long long v = 1ull * src[i] << 32, low = __ballot_sync(15, i % 4 < 2);
    if (i % 4 < 2) v += __shfl_xor_sync(low, v, 1);
    unsigned odd = 0;
    __syncwarp();
    if (i % 2) odd = __activemask();
    __syncwarp();
    dst[i] = 100 * (__shfl_sync(15, v, 1) >> 32) + __shfl_sync(15, odd, 3)`;
  expect(await wordsFrom('cuda', statement)).toEqual([310, 310, 310, 310, 1110, 1110, 1110, 1110]);
});

it('has the votes, reductions and bit functions of CUDA', async () => {
  const statement = `__shared__ int sum;
    if (i % 4 == 0) sum = 0;
    const int odd = __syncthreads_count(i % 2), all = __syncthreads_and(i > 0);
    atomicAdd_block(&sum, 5);
    const int some = __syncthreads_or(i == 0);
    const unsigned results[] = {
      unsigned(sum * 1000 + odd * 100 + all * 10 + some),
      __reduce_add_sync(15, src[i]),
      unsigned(__reduce_min_sync(15, -int(src[i]))),
      __match_any_sync(15, 1ull * (i % 2) << 40),
      __byte_perm(0x33221100, 0x77665544, 0x0357),
      __funnelshift_l(0xab000000, 0x123456, 40),
      unsigned(__dp4a(0x01ff0203, 0x02020280, 1000)),
      unsigned(__popcll(~0ull) + __clzll(1)),
    };
    dst[i] = results[i]`;
  expect(await wordsFrom('cuda', statement)).toEqual([
    20201, 10, 0xfffffffc, 10, 0x00335577, 0x123456ab, 620, 127,
  ]);
});

it("has CUDA's 24-bit products, cache hints and pairs of halves", async () => {
  const statement = `}
    #include <cuda_fp16.h>
    extern "C" __device__ unsigned use(unsigned i, const unsigned *src) {
      assert(i < 8);
      __builtin_assume(i < 8);
      const __half2 pair = __halves2half2(2, 3), sum = __hfma2(pair, __half2half2(10), __hmul2(pair, pair));
      const unsigned results[] = {
        __umul24(0x1000003, 0xffffff), unsigned(__mul24(0xffffff, 0x7f000005)), umin(-1, 7), umax(-1, 7), __ldcs(src + 4),
        unsigned(__low2float(sum)), unsigned(__high2float(sum)), unsigned(__low2float(__hsub2(__hadd2(sum, sum), pair))),
      };
      return results[i]`;
  const call = '__device__ unsigned use(unsigned, const unsigned *); __stcs(dst + i, use(i, src));';
  expect(await wordsFrom('cuda', call + statement)).toEqual([
    0x2fffffd, 0xfffffffb, 7, 0xffffffff, 5, 24, 39, 46,
  ]);
});

it('shuffles and adds halves, in shared memory that `alignas` follows', async () => {
  const source = `#include <cuda_fp16.h>
    __global__ void entry(const unsigned *src, unsigned *dst) {
      __shared__ alignas(sizeof(float4)) __half2 pairs[4];
      const unsigned i = threadIdx.x;
      pairs[i] = __halves2half2(__shfl_xor_sync(15, __float2half(src[i]), 1), __float2half(3));
      const __half2 first = __shfl_sync(15, pairs[i], 0);
      __half2 sum = pairs[i] * first + first - pairs[i];
      sum += first, sum *= first, sum -= first;
      dst[i] = 100 * __low2float(sum) + __high2float(sum) + size_t(pairs) % 16;
    }`;
  expect(await runSource('cuda', source, [])).toEqual([1033, 833, 1433, 1233]);
});

it('aligns shared memory to a type, a constant or an expression', async () => {
  const source = `constexpr int WIDE = 32;
    #define MOST WIDE > 4 ? 128 : 4
    #define ALIGNED __shared__ alignas(WIDE << 1)
    template <class T, int N> struct Pack { alignas(64) T values[N]; };
    template <class T> __device__ unsigned inTemplate() { __shared__ alignas(T) char t[1]; return __alignof__(t); }
    __global__ void entry(const unsigned *src, unsigned *dst) {
      ALIGNED char a[1]; // One line's comment.
      __shared__ alignas(Pack<int, 2>) volatile char b[1];
      __shared__ alignas(MOST) char c[1];
      const size_t all[] = {inTemplate<float4>(), __alignof__(a), __alignof__(b), __alignof__(c)};
      dst[threadIdx.x] = all[threadIdx.x];
    }`;
  expect(await runSource('cuda', source, [])).toEqual([16, 64, 64, 128]);
});

it("keeps a CUDA kernel's macros out of its header, and has dim3", async () => {
  const source = `__global__ void entry(const A *src, A *dst) {
    const dim3 extent(group, 2), block = blockDim;
    assert(false);
    dst[threadIdx.x] = extent.x * extent.y * extent.z + block.x;
  }`;
  const options = ['--define-macro=A=unsigned', '-D', 'group=5', '-DNDEBUG'];
  expect(await runSource('cuda', source, options)).toEqual([14, 14, 14, 14]);
});

describe("a Metal kernel's parameters", () => {
  const entry = (parameter, value) =>
    `kernel void entry(device uint *dst [[buffer(1)]], ${parameter}) { dst[0] = ${value}; }`;

  it('are read after its macros and conditions', async () => {
    const source = `#define AT(n) [[buffer(n)]]
      #ifndef NEW
      kernel void entry(device uint *dst AT(0), const device uint *src AT(1)) {
      #else
      kernel void entry(device uint *dst AT(1), const device uint *src AT(0)) {
      #endif
        dst[0] = src[3];
      }`;
    expect(await runSource('msl', source, ['-DNEW'])).toEqual([4, 0, 0, 0]);
  });

  it.each(['device uint (&src)[] [[buffer(1 >> 1)]]', 'device uint (&src)[2 < 3 ? 1 << 2 : 1]'])(
    'may be `%s`',
    async (parameter) => {
      const source = `#ifndef kernel\n#define kernel\n#endif\n${entry(parameter, 'src[2]')}`;
      expect(await runSource('msl', source)).toEqual([3, 0, 0, 0]);
    },
  );

  it('take no value that is too short', async () => {
    const source = entry('constant uint2 &k [[buffer(2)]]', 'k.x');
    const given = (words) => runSource('msl', source, [], [{ kind: 'value', bytes: bytesOf(words) }]);
    expect([await given([7, 8]), await given([7])]).toMatchObject([[7, 0, 0, 0], { kind: 'rejected' }]);
  });

  it('cannot be threadgroup memory', async () => {
    const outcome = await runSource('msl', entry('threadgroup uint *tray [[threadgroup(0)]]', '1'));
    expect(outcome).toEqual({
      kind: 'unsupported',
      log: expect.stringContaining('declare it in the kernel'),
    });
  });
});

it("gives CUDA's fast functions the domain that they have on a GPU", async () => {
  const statement = `const float results[] = { float(isnan(__powf(-3, 2))), __powf(3, 2), __fdividef(2e38f, 2e38f), __fdividef(6, 2) };
    dst[i] = results[i % 4]`;
  expect((await wordsFrom('cuda', statement)).slice(0, 4)).toEqual([1, 9, 0, 3]);
});

it('ends a CUDA kernel whose assertion fails', async () => {
  expect(await run('cuda', 'assert(src[i] < 3)')).toEqual({
    kind: 'crash',
    log: expect.stringContaining('src[i] < 3, in invocation 2'),
  });
});

it("prefers a CUDA kernel's own fallback for what older devices lack", async () => {
  const statement = `unsigned use(); dst[i] = use(); }
    int __dp4a(int, int, int) { return 9; }
    template <class T> T __ldcg(const T *) { return 0; }
    extern "C" unsigned use() { const int one = 1; return __dp4a(1, 2, 3) + __ldcg(&one)`;
  expect(await wordsFrom('cuda', statement)).toEqual(Array(8).fill(9));
});

describe('the Metal header', () => {
  it('divides a SIMD-group into quads, whichever of its headers a kernel names', async () => {
    const statement = `
      #include <simd/simd.h>
      #include <metal_quadgroup>
      const uint x = src[i], first = quad_is_first(), votes = ulong(quad_ballot(x == 6));
      const uint results[] = {
        simd_sum(x) * 100 + quad_sum(x),
        simd_shuffle_rotate_up(x, 1) * 10 + quad_shuffle_rotate_down(x, 3),
        uint(simd_ballot(true).all()) * 10 + quad_ballot(true).all(),
        quad_shuffle_down(x, 1) * 10 + quad_any(x == 5),
        first * 100 + quad_prefix_exclusive_sum(x) + votes,
        quad_broadcast_first(x) * 10 + quad_shuffle_up(x, 2),
        quad_prefix_inclusive_product(x),
        quad_shuffle(x, 2) * 10 + quad_all(x > 4),
      };
      dst[i] = results[i]`;
    const outcome = await run('msl', statement, { workgroupSize: [8, 1, 1], workgroups: [1, 1, 1] });
    expect(wordsOf(outcome.allocations[1]), outcome.log).toEqual([3610, 11, 1, 40, 102, 56, 210, 71]);
  });

  it('counts the bits of a narrow integer by its own width', async () => {
    const statement = `const int results[] = {
        clz(ushort(1)), clz(char(-1)), ctz(uchar(0)), popcount(short(-1)), reverse_bits(ushort(1)),
        mulhi(ushort(0xffff), ushort(0xffff)), extract_bits(char(0x70), 4, 3), clz(uchar4(1)).x,
      };
      dst[i] = results[i]`;
    expect(await wordsFrom('msl', statement)).toEqual([15, 0, 8, 16, 0x8000, 0xfffe, 0xffffffff, 7]);
  });

  it('lets whole quads take different branches', async () => {
    const statement = 'if (i < 4) dst[i] = quad_sum(src[i]); else dst[i] = quad_max(src[i])';
    const outcome = await run('msl', statement, { workgroupSize: [8, 1, 1], workgroups: [1, 1, 1] });
    expect(wordsOf(outcome.allocations[1])).toEqual([10, 10, 10, 10, 8, 8, 8, 8]);
  });

  it('has the sizes, swizzles and functions of Metal', async () => {
    const statement = `
      static_assert(sizeof(float3) == 16 && alignof(half3) == 8 && sizeof(float3x3) == 48 && sizeof(1.5) == 4);
      static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4);
      uint3 v = uint3(1, uint2(2, 3));
      v.xy = v.yx;
      const uint results[] = {
        v.x * 100 + v.y * 10 + v.z,
        (uint2(1) << 33).y,
        uint(extract_bits(0x80, 4, 4)),
        insert_bits(0xffffu, 0u, 4, 8),
        as_type<ushort>(half(2049.0) + 1.0h),
        uint((float2x2(1, 2, 3, 4) * float2(10, 100)).y),
        uint(determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4))),
        pack_float_to_snorm4x8(float4(-1, 0, 0.25, 9)),
      };
      dst[i] = results[i]`;
    expect(await wordsFrom('msl', statement)).toEqual([
      213, 2, 0xfffffff8, 0xf00f, 0x6800, 420, 18, 0x7f200081,
    ]);
  });

  it.each([
    'float2 v = int2(1)',
    'int2 v = int2(1) + uint2(1)',
    'int2 v = int2(1) * 1.5',
    'float3 v = float3(float2(1))',
    'float2 v = float2(1).xz',
    'int x = min(1, 1u)',
    'int x = dot(int2(1), int2(1))',
    'float x = length(1.0)',
    'uint x = as_type<uint>(half(1))',
    'double x = 1',
    '#include <metal_stdlb>\n',
  ])('refuses `%s`', async (statement) => {
    expect(await run('msl', statement)).toEqual({
      kind: 'rejected',
      log: expect.stringContaining('kernel.metal:6'),
    });
  });
});

describe('the host compiler', () => {
  it('leaves no files', () => {
    const folder = mkdtempSync(join(tmpdir(), 'gpuconform-test-'));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(folder, { recursive: true });
    });
    vi.stubEnv('TMPDIR', folder);
    compileAndLoad('int x;', ['-nostdlib'], 'local');
    expect(() => compileAndLoad('int x = y;', [], 'local')).toThrow("'y' was not declared");
    expect(readdirSync(folder)).toEqual([]);
  });
});

it('does not take clang for MSL, nor promise the halves that a compiler lacks', async () => {
  const script = '[ "$1" = --version ] && echo clang version 14 || exec g++ -U__FLT16_MAX__ "$@"';
  const env = { CXX: join(folderWith({ cxx: `#!/bin/sh\n${script}` }), 'cxx') };
  await expect(realBackend({ id: 'msl', runner: 'metal-host', env })).rejects.toThrow('CXX is clang');
  expect((await realBackend({ id: 'cu', runner: 'cuda-host', env })).info.features).toEqual(['subgroups']);
});

it.runIf(process.arch === 'x64')(
  "works with g++'s defaults for arm64: TLS descriptors, and an unsigned char",
  async () => {
    const folder = folderWith({ cxx: '#!/bin/sh\nexec g++ -mtls-dialect=gnu2 -funsigned-char "$@"' });
    const backend = await realBackend({ id: 'arm', runner: 'metal-host', env: { CXX: join(folder, 'cxx') } });
    const outcome = await backend.run(
      knownJob('msl', 'dst[i] = char(src[i]) < 0', [1, 127, 128, 255]),
      120_000,
    );
    expect(wordsOf(outcome.allocations[1])).toEqual([0, 0, 1, 1]);
  },
);

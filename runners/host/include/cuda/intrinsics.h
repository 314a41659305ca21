// CUDA's bit, atomic and barrier functions.
#pragma once
#include "../kernel.h"

// For what older devices lack, or kernels often define. A kernel's own function is preferred to a template.
#define GPUCONFORM_RECENT template <class = void>

inline int __float_as_int(float x) { return gpuconform::bits<int>(x); }
inline unsigned __float_as_uint(float x) { return gpuconform::bits<unsigned>(x); }
inline float __int_as_float(int x) { return gpuconform::bits<float>(x); }
inline float __uint_as_float(unsigned x) { return gpuconform::bits<float>(x); }
inline long long __double_as_longlong(double x) { return gpuconform::bits<long long>(x); }
inline double __longlong_as_double(long long x) { return gpuconform::bits<double>(x); }

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __brev(unsigned x) { return gpuconform::reversed(x); }
inline int __mulhi(int x, int y) { return 1ll * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ull * x * y >> 32; }
GPUCONFORM_RECENT unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
GPUCONFORM_RECENT int __mul24(int x, int y) { return 1ll * (int(1u * x << 8) >> 8) * (int(1u * y << 8) >> 8); }
GPUCONFORM_RECENT unsigned umin(unsigned x, unsigned y) { return x < y ? x : y; }
GPUCONFORM_RECENT unsigned umax(unsigned x, unsigned y) { return x > y ? x : y; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned __int128>(x) * y >> 64;
}
GPUCONFORM_RECENT
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return (1ull * high << 32 | low) << by % 32 >> 32; }
GPUCONFORM_RECENT
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return (1ull * high << 32 | low) >> by % 32; }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= ((1ull * high << 32 | low) >> 8 * (picks >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

#define GPUCONFORM_DOT(T, Byte)                                                               \
  GPUCONFORM_RECENT T __dp4a(T x, T y, T addend) {                                            \
    unsigned sum = addend;                                                                    \
    for (int by = 0; by < 32; by += 8) sum += static_cast<Byte>(x >> by) * static_cast<Byte>(y >> by); \
    return sum;                                                                               \
  }
GPUCONFORM_DOT(int, signed char)
GPUCONFORM_DOT(unsigned, unsigned char)

// Hints for the cache make no difference here. The packs let a kernel's own template be preferred.
#define GPUCONFORM_LOAD(name) template <class T, class... None> T name(const T *at, None...) { return *at; }
#define GPUCONFORM_STORE(name) template <class T, class From, class... None> void name(T *at, From x, None...) { *at = x; }
GPUCONFORM_LOAD(__ldg) GPUCONFORM_LOAD(__ldca) GPUCONFORM_LOAD(__ldcg) GPUCONFORM_LOAD(__ldcs)
GPUCONFORM_LOAD(__ldcv) GPUCONFORM_LOAD(__ldlu)
GPUCONFORM_STORE(__stcg) GPUCONFORM_STORE(__stcs) GPUCONFORM_STORE(__stwb) GPUCONFORM_STORE(__stwt)
GPUCONFORM_RECENT void __nanosleep(unsigned) {}

// Sums are made in `Wide`, since signed atomics wrap.
#define GPUCONFORM_ATOMICS(T, Wide)                                                                \
  inline T atomicExch(T *at, T x) { return gpuconform::replace(at, x); }                           \
  inline T atomicAdd(T *at, T x) { return atomicExch(at, (Wide)*at + (Wide)x); }                \
  inline T atomicSub(T *at, T x) { return atomicExch(at, (Wide)*at - (Wide)x); }                \
  inline T atomicMin(T *at, T x) { return atomicExch(at, x < *at ? x : *at); }                     \
  inline T atomicMax(T *at, T x) { return atomicExch(at, x > *at ? x : *at); }                     \
  inline T atomicAnd(T *at, T x) { return atomicExch(at, *at & x); }                               \
  inline T atomicOr(T *at, T x) { return atomicExch(at, *at | x); }                                \
  inline T atomicXor(T *at, T x) { return atomicExch(at, *at ^ x); }                               \
  inline T atomicCAS(T *at, T expected, T x) { return atomicExch(at, *at == expected ? x : *at); }
GPUCONFORM_ATOMICS(int, unsigned)
GPUCONFORM_ATOMICS(unsigned, unsigned)
GPUCONFORM_ATOMICS(unsigned long long, unsigned long long)
inline float atomicExch(float *at, float x) { return gpuconform::replace(at, x); }
inline float atomicAdd(float *at, float x) { return gpuconform::replace(at, *at + x); }
GPUCONFORM_RECENT double atomicAdd(double *at, double x) { return gpuconform::replace(at, *at + x); }
inline unsigned atomicDec(unsigned *at, unsigned most) { return atomicExch(at, *at == 0 || *at > most ? most : *at - 1); }
inline unsigned atomicInc(unsigned *at, unsigned most) { return atomicExch(at, *at >= most ? 0 : *at + 1); }

// With one thread, an atomic's scope makes no difference.
#define GPUCONFORM_SCOPES(name)                                                             \
  template <class... A> auto atomic##name##_block(A... all) { return atomic##name(all...); } \
  template <class... A> auto atomic##name##_system(A... all) { return atomic##name(all...); }
GPUCONFORM_SCOPES(Exch) GPUCONFORM_SCOPES(Add) GPUCONFORM_SCOPES(Sub) GPUCONFORM_SCOPES(Min) GPUCONFORM_SCOPES(Max)
GPUCONFORM_SCOPES(And) GPUCONFORM_SCOPES(Or) GPUCONFORM_SCOPES(Xor) GPUCONFORM_SCOPES(CAS)
GPUCONFORM_SCOPES(Inc) GPUCONFORM_SCOPES(Dec)

inline int __syncthreads_count(int vote) { return gpuconform::current->barrier(vote); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
inline void __syncthreads() { __syncthreads_count(0); }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}

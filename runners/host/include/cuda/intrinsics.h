// CUDA's bit, atomic, barrier and warp functions.
#pragma once
#include "../kernel.h"

inline int __float_as_int(float x) { return gpuconform::bits<int>(x); }
inline unsigned __float_as_uint(float x) { return gpuconform::bits<unsigned>(x); }
inline float __int_as_float(int x) { return gpuconform::bits<float>(x); }
inline float __uint_as_float(unsigned x) { return gpuconform::bits<float>(x); }

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __brev(unsigned x) { return gpuconform::reversed(x); }
inline int __mulhi(int x, int y) { return 1ll * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ull * x * y >> 32; }
template <class T> T __ldg(const T *address) { return *address; }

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
inline double atomicAdd(double *at, double x) { return gpuconform::replace(at, *at + x); }
inline unsigned atomicDec(unsigned *at, unsigned most) { return atomicExch(at, *at == 0 || *at > most ? most : *at - 1); }
inline unsigned atomicInc(unsigned *at, unsigned most) { return atomicExch(at, *at >= most ? 0 : *at + 1); }

inline void __syncthreads() { gpuconform::current->barrier(); }
inline void __threadfence() {}
inline void __threadfence_block() {}

namespace gpuconform {

inline void requireMember(unsigned mask) {
  if (!(mask >> ownLane() & 1)) current->fail("a warp function was called by a thread that is not in its mask");
}

// The value of the thread `step` lanes away, or the caller's own if that is outside its segment of the warp.
template <class T>
T shuffleBy(unsigned mask, T value, long long step, int width) {
  if constexpr (sizeof(T) > sizeof(unsigned)) {
    const auto whole = bits<unsigned long long>(value);
    const unsigned long long low = shuffleBy<unsigned>(mask, whole, step, width);
    return bits<T>(low | 1ull * shuffleBy<unsigned>(mask, whole >> 32, step, width) << 32);
  } else {
    requireMember(mask);
    const Gathered<T> values(value, mask);
    const long long within = ownLane() % width + step;
    if (within < 0 || within >= width) return value;
    const unsigned source = ownLane() + step;
    return mask >> source & 1 ? values[source] : undefined<T>();
  }
}

}  // namespace gpuconform

#define GPUCONFORM_SHUFFLES(T)                                                                        \
  inline T __shfl_up_sync(unsigned mask, T x, unsigned delta, int width = 32) {                       \
    return gpuconform::shuffleBy(mask, x, -1ll * (delta % 32), width);                                \
  }                                                                                                   \
  inline T __shfl_down_sync(unsigned mask, T x, unsigned delta, int width = 32) {                     \
    return gpuconform::shuffleBy(mask, x, delta % 32, width);                                         \
  }                                                                                                   \
  inline T __shfl_sync(unsigned mask, T x, int source, int width = 32) {                              \
    return gpuconform::shuffleBy(mask, x, (source & (width - 1)) - 1ll * (gpuconform::ownLane() % width), width); \
  }                                                                                                   \
  inline T __shfl_xor_sync(unsigned mask, T x, int flip, int width = 32) {                            \
    const int own = gpuconform::ownLane(), source = (own ^ flip) & 31;                                \
    return __shfl_sync(mask, x, source / width > own / width ? own : source);                         \
  }
GPUCONFORM_SHUFFLES(int)
GPUCONFORM_SHUFFLES(unsigned)
GPUCONFORM_SHUFFLES(float)
GPUCONFORM_SHUFFLES(long long)
GPUCONFORM_SHUFFLES(unsigned long long)
GPUCONFORM_SHUFFLES(double)

inline unsigned __activemask() { return gpuconform::ballot(true); }
inline unsigned __ballot_sync(unsigned mask, int vote) {
  gpuconform::requireMember(mask);
  return gpuconform::ballot(vote, mask) & mask;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline void __syncwarp(unsigned mask = ~0u) { __ballot_sync(mask, 1); }

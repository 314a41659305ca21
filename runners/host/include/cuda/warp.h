// CUDA's warp functions.
#pragma once
#include "intrinsics.h"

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

template <class T, class Combine>
T reduceBy(unsigned mask, T value, Combine combine) {
  requireMember(mask);
  const Gathered<T> values(value, mask);
  for (unsigned lane = 0; lane < SUBGROUP_SIZE; lane++) {
    if (lane != ownLane() && values.has(lane)) value = combine(value, values[lane]);
  }
  return value;
}

// The lanes whose value has the bits of the caller's.
template <class T>
unsigned lanesMatching(unsigned mask, T value) {
  if constexpr (sizeof(T) > sizeof(unsigned)) {
    const auto whole = bits<unsigned long long>(value);
    const unsigned low = lanesMatching<unsigned>(mask, whole);
    return low & lanesMatching<unsigned>(mask, whole >> 32);
  } else {
    requireMember(mask);
    const Gathered<unsigned> words(bits<unsigned>(value), mask);
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < SUBGROUP_SIZE; lane++) {
      lanes |= unsigned(words.has(lane) && words[lane] == words[ownLane()]) << lane;
    }
    return lanes;
  }
}

}  // namespace gpuconform

#define GPUCONFORM_SHUFFLES(PREFIX, T)                                                                \
  PREFIX T __shfl_up_sync(unsigned mask, T x, unsigned delta, int width = 32) {                       \
    return gpuconform::shuffleBy(mask, x, -1ll * (delta % 32), width);                                \
  }                                                                                                   \
  PREFIX T __shfl_down_sync(unsigned mask, T x, unsigned delta, int width = 32) {                     \
    return gpuconform::shuffleBy(mask, x, delta % 32, width);                                         \
  }                                                                                                   \
  PREFIX T __shfl_sync(unsigned mask, T x, int source, int width = 32) {                              \
    return gpuconform::shuffleBy(mask, x, (source & (width - 1)) - 1ll * (gpuconform::ownLane() % width), width); \
  }                                                                                                   \
  PREFIX T __shfl_xor_sync(unsigned mask, T x, int flip, int width = 32) {                            \
    const int own = gpuconform::ownLane(), source = (own ^ flip) & 31;                                \
    return __shfl_sync(mask, x, source / width > own / width ? own : source);                         \
  }
#define GPUCONFORM_EXCHANGES(T)  \
  GPUCONFORM_SHUFFLES(inline, T) \
  GPUCONFORM_RECENT unsigned __match_any_sync(unsigned mask, T x) { return gpuconform::lanesMatching(mask, x); }
GPUCONFORM_EXCHANGES(int)
GPUCONFORM_EXCHANGES(unsigned)
GPUCONFORM_EXCHANGES(float)
GPUCONFORM_EXCHANGES(long)
GPUCONFORM_EXCHANGES(unsigned long)
GPUCONFORM_EXCHANGES(long long)
GPUCONFORM_EXCHANGES(unsigned long long)
GPUCONFORM_EXCHANGES(double)

#define GPUCONFORM_REDUCTION(name, T, combined)                        \
  GPUCONFORM_RECENT T __reduce_##name##_sync(unsigned mask, T x) {     \
    return gpuconform::reduceBy(mask, x, [](T a, T b) { return combined; }); \
  }
#define GPUCONFORM_ARITHMETIC_REDUCTIONS(T)   \
  GPUCONFORM_REDUCTION(add, T, a + 0u + b)    \
  GPUCONFORM_REDUCTION(min, T, a < b ? a : b) \
  GPUCONFORM_REDUCTION(max, T, a > b ? a : b)
GPUCONFORM_ARITHMETIC_REDUCTIONS(int)
GPUCONFORM_ARITHMETIC_REDUCTIONS(unsigned)
GPUCONFORM_REDUCTION(and, unsigned, a & b)
GPUCONFORM_REDUCTION(or, unsigned, a | b)
GPUCONFORM_REDUCTION(xor, unsigned, a ^ b)

inline unsigned __activemask() { return gpuconform::ballot(true); }
inline unsigned __ballot_sync(unsigned mask, int vote) {
  gpuconform::requireMember(mask);
  return gpuconform::ballot(vote, mask) & mask;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline void __syncwarp(unsigned mask = ~0u) { __ballot_sync(mask, 1); }

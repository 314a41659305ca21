// SIMD-group and quad-group functions.
#pragma once
#include "atomic.h"
#include "integer.h"

namespace gpuconform {

// The caller's group of `width` lanes starts at this one.
inline unsigned groupStart(unsigned width) { return ownLane() / width * width; }

inline unsigned groupBallot(bool vote, unsigned width) {
  return ballot(vote, ANY_PARTNERS, width) >> groupStart(width) & ((1ul << width) - 1);
}

// Applies a function of a gathered scalar to a scalar, or to each component of a vector.
template <class X, class Function>
auto acrossSubgroup(X x, unsigned width, Function function) {
  const auto ofScalar = [&](auto one) {
    static_assert(!__is_same(decltype(one), bool), "SIMD-group functions do not take booleans");
    return function(Gathered(one, ANY_PARTNERS, width));
  };
  if constexpr (Vector<X>) return componentwise(ofScalar, x);
  else return ofScalar(x);
}

// Combines the values of the active lanes of the caller's group that are below its lane `end`.
template <class X, class Combine>
auto foldSubgroup(X x, unsigned width, unsigned end, int identity, Combine combine) {
  return acrossSubgroup(x, width, [&]<class T>(Gathered<T> values) {
    T result = T(identity);
    bool first = true;
    for (unsigned lane = groupStart(width); lane < groupStart(width) + end; lane++) {
      if (values.has(lane)) result = replace(&first, false) ? values[lane] : T(combine(result, values[lane]));
    }
    return result;
  });
}

}  // namespace gpuconform

// `end` and `source` are lanes of the group, and may use `own`.
#define GPUCONFORM_FOLD(name, width, end, identity, combined)                                                   \
  template <class X> auto name(X x) {                                                                           \
    const unsigned own [[maybe_unused]] = gpuconform::ownLane() % width;                                        \
    return gpuconform::foldSubgroup(x, width, end, identity, [](auto a, auto b) { return combined; });          \
  }
#define GPUCONFORM_SHUFFLE(name, width, source)                                                                 \
  template <class X> auto name(X x, ushort n) {                                                                 \
    const unsigned start = gpuconform::groupStart(width), own [[maybe_unused]] = gpuconform::ownLane() - start; \
    const unsigned within = source, lane = within < width ? start + within : ~0u;                               \
    return gpuconform::acrossSubgroup(x, width, [=](auto values) { return values[lane]; });                     \
  }

// Integers are combined as uint where they could overflow, since the hardware wraps.
#define GPUCONFORM_GROUP(group, width)                                                                          \
  GPUCONFORM_FOLD(group##_sum, width, width, 0, a * 1u + b)                                                     \
  GPUCONFORM_FOLD(group##_product, width, width, 1, a * 1u * b)                                                 \
  GPUCONFORM_FOLD(group##_min, width, width, 0, min(a, b))                                                      \
  GPUCONFORM_FOLD(group##_max, width, width, 0, max(a, b))                                                      \
  GPUCONFORM_FOLD(group##_and, width, width, 0, a & b)                                                          \
  GPUCONFORM_FOLD(group##_or, width, width, 0, a | b)                                                           \
  GPUCONFORM_FOLD(group##_xor, width, width, 0, a ^ b)                                                          \
  GPUCONFORM_FOLD(group##_broadcast_first, width, width, 0, a)                                                  \
  GPUCONFORM_FOLD(group##_prefix_exclusive_sum, width, own, 0, a * 1u + b)                                      \
  GPUCONFORM_FOLD(group##_prefix_inclusive_sum, width, own + 1, 0, a * 1u + b)                                  \
  GPUCONFORM_FOLD(group##_prefix_exclusive_product, width, own, 1, a * 1u * b)                                  \
  GPUCONFORM_FOLD(group##_prefix_inclusive_product, width, own + 1, 1, a * 1u * b)                              \
  GPUCONFORM_SHUFFLE(group##_broadcast, width, n)                                                               \
  GPUCONFORM_SHUFFLE(group##_shuffle, width, n)                                                                 \
  GPUCONFORM_SHUFFLE(group##_shuffle_xor, width, own ^ n)                                                       \
  GPUCONFORM_SHUFFLE(group##_shuffle_up, width, n <= own ? own - n : own)                                       \
  GPUCONFORM_SHUFFLE(group##_shuffle_down, width, own + n < width ? own + n : own)                              \
  GPUCONFORM_SHUFFLE(group##_shuffle_rotate_up, width, (own - n) % width)                                       \
  GPUCONFORM_SHUFFLE(group##_shuffle_rotate_down, width, (own + n) % width)                                     \
  class group##_vote {                                                                                          \
    ulong votes;                                                                                                \
                                                                                                                \
   public:                                                                                                      \
    using vote_t = ulong;                                                                                       \
    explicit group##_vote(vote_t votes = 0) : votes(votes) {}                                                   \
    explicit operator vote_t() const { return votes; }                                                          \
    bool any() const { return votes << (64 - width); }                                                          \
    bool all() const { return !(~votes << (64 - width)); }                                                      \
  };                                                                                                            \
  inline group##_vote group##_ballot(bool vote) {                                                               \
    return group##_vote(gpuconform::groupBallot(vote, width) | gpuconform::undefined<ulong>() << 32);           \
  }                                                                                                             \
  inline group##_vote group##_active_threads_mask() { return group##_ballot(true); }                            \
  inline bool group##_any(bool vote) { return group##_ballot(vote).any(); }                                     \
  inline bool group##_all(bool vote) { return !group##_any(!vote); }                                            \
  inline bool group##_is_first() { return group##_broadcast_first(gpuconform::ownLane()) == gpuconform::ownLane(); }

namespace metal {

GPUCONFORM_GROUP(simd, gpuconform::SUBGROUP_SIZE)
GPUCONFORM_GROUP(quad, 4)

inline void simdgroup_barrier(mem_flags) { gpuconform::ballot(true); }

}  // namespace metal

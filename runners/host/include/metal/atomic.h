// Atomics and barriers.
#pragma once
#include "vector.h"

namespace metal {

enum memory_order { memory_order_relaxed };

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags x, mem_flags y) { return mem_flags(int(x) | int(y)); }

inline void threadgroup_barrier(mem_flags) { gpuconform::current->barrier(false); }

template <class T>
struct atomic {
  using Content = T;
  atomic() = default;
  atomic(const atomic &) = delete;
  atomic &operator=(const atomic &) = delete;
  T __value;
};
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_float = atomic<float>;

template <class T> T atomic_load_explicit(const volatile atomic<T> *at, memory_order) { return at->__value; }

template <class T>
void atomic_store_explicit(volatile atomic<T> *at, typename atomic<T>::Content x, memory_order) { at->__value = x; }

// Metal's may also fail when the values are equal. This one never does.
template <class T>
bool atomic_compare_exchange_weak_explicit(volatile atomic<T> *at, T *expected, typename atomic<T>::Content x,
                                           memory_order, memory_order) {
  const T old = at->__value;
  if (old == *expected) at->__value = x;
  return gpuconform::replace(expected, old) == old;
}

#define GPUCONFORM_ATOMIC(name, updated)                                                          \
  template <class T>                                                                              \
  T atomic_##name##_explicit(volatile atomic<T> *at, typename atomic<T>::Content x, memory_order) { \
    const T old = at->__value;                                                                    \
    at->__value = T(updated);                                                                     \
    return old;                                                                                   \
  }
GPUCONFORM_ATOMIC(exchange, x)
// Adding 0u makes an int unsigned, so that it wraps.
GPUCONFORM_ATOMIC(fetch_add, old + 0u + x)
GPUCONFORM_ATOMIC(fetch_sub, old + 0u - x)
GPUCONFORM_ATOMIC(fetch_min, x < old ? x : old)
GPUCONFORM_ATOMIC(fetch_max, x > old ? x : old)
GPUCONFORM_ATOMIC(fetch_and, old & x)
GPUCONFORM_ATOMIC(fetch_or, old | x)
GPUCONFORM_ATOMIC(fetch_xor, old ^ x)

}  // namespace metal

// What the CUDA and Metal headers share.
#pragma once
#include "invocation.h"

#define GPUCONFORM_EXPORT extern "C" __attribute__((visibility("default")))

namespace gpuconform {

static const Invocation *current;

// A kernel's workgroup variables are its library's thread-local ones, which makes them one block to find.
// dlsym tells the loader where that block is. A function that gave the address would not, under TLS descriptors.
extern "C" {
[[gnu::visibility("default")]] thread_local char gpuconform_workgroup_anchor;
}

// g++ calls this under -fsanitize=float-cast-overflow. A config that has that flag gets the sanitizer's report instead.
#ifdef GPUCONFORM_WATCH_CASTS
extern "C" void __ubsan_handle_float_cast_overflow_abort(void *, void *) {
  current->outOfRange();
  __builtin_trap();
}
#endif

[[gnu::noinline]] inline void soilStack() {
  char area[16384];
  __builtin_memset(area, current->garbage, sizeof area);
  asm volatile("" : : "r"(area) : "memory");
}

// The kernel's variables start as garbage, even where the compiler does not fill them.
template <class... Parameters>
void callKernel(void (*function)(Parameters...), Parameters... values) {
  soilStack();
  function(values...);
}

template <class To, class From>
To bits(From from) {
  static_assert(sizeof(To) == sizeof(From), "a reinterpretation must keep the size");
  To to;
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

// Stands for a result that the language leaves undefined, so that a kernel which relies on it gets it wrong.
template <class T>
T undefined() {
  T value;
  __builtin_memset(&value, 0x5b, sizeof value);
  return value;
}

// Invocations take turns on one thread, so a plain update is atomic.
template <class T>
T replace(T *target, T value) {
  T old = *target;
  *target = value;
  return old;
}

inline unsigned reversed(unsigned x) {
  unsigned result = 0;
  for (int bit = 0; bit < 32; bit++) result |= (x >> bit & 1) << (31 - bit);
  return result;
}

inline unsigned ownLane() { return current->index % SUBGROUP_SIZE; }

// The values of a scalar across the subgroup.
template <class T>
class Gathered {
  Exchange all;

 public:
  explicit Gathered(T value, unsigned partners, unsigned width = SUBGROUP_SIZE) {
    static_assert(sizeof(T) <= sizeof(unsigned), "subgroups exchange scalars of up to 32 bits");
    unsigned word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    all = current->exchange(word, partners, width);
  }
  bool has(unsigned lane) const { return lane < SUBGROUP_SIZE && (all.active >> lane & 1); }
  T operator[](unsigned lane) const {
    T value = undefined<T>();
    if (has(lane)) __builtin_memcpy(&value, &all.words[lane], sizeof value);
    return value;
  }
};

inline unsigned ballot(bool vote, unsigned partners = ANY_PARTNERS, unsigned width = SUBGROUP_SIZE) {
  Gathered<unsigned> votes(vote, partners, width);
  unsigned mask = 0;
  for (unsigned lane = 0; lane < SUBGROUP_SIZE; lane++) {
    if (votes.has(lane)) mask |= votes[lane] << lane;
  }
  return mask;
}

}  // namespace gpuconform

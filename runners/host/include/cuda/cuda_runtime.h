// CUDA's device-side language on the host. NVRTC has all this built in, so it is included before every kernel.
#pragma once
#include "../kernel.h"
#include "intrinsics.h"
#include "math_functions.h"
#include "warp.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// As `alignas`, it takes a type or a number. As a GNU attribute, it may stand among keywords.
#define __alignas__(...) __attribute__((aligned(([] { struct Probe_ { alignas(__VA_ARGS__) char byte_; }; return alignof(Probe_); }()))))
#define __builtin_assume(condition) ((condition) ? void() : gpuconform::current->fail("a false assumption: " #condition))
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) ((__VA_ARGS__) ? void() : gpuconform::current->fail("an assertion failed: " #__VA_ARGS__))
#endif

using size_t = decltype(sizeof 0);
using ptrdiff_t = long;

extern "C" {
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int printf(const char *, ...);
}

// Alignments are those of the CUDA programming guide's table of vector types.
#define GPUCONFORM_VECTORS(name, T)                                        \
  struct name##1 { T x; };                                                 \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                       \
  struct name##3 { T x, y, z; };                                           \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                       \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }               \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }       \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GPUCONFORM_VECTORS(char, signed char)
GPUCONFORM_VECTORS(uchar, unsigned char)
GPUCONFORM_VECTORS(short, short)
GPUCONFORM_VECTORS(ushort, unsigned short)
GPUCONFORM_VECTORS(int, int)
GPUCONFORM_VECTORS(uint, unsigned)
GPUCONFORM_VECTORS(longlong, long long)
GPUCONFORM_VECTORS(ulonglong, unsigned long long)
GPUCONFORM_VECTORS(float, float)
GPUCONFORM_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
constexpr int warpSize = gpuconform::SUBGROUP_SIZE;

// These expand to no name, such as `size`, that a kernel may have a macro for.
#define threadIdx gpuconform::threadIdx_()
#define blockIdx gpuconform::blockIdx_()
#define blockDim gpuconform::blockDim_()
#define gridDim gpuconform::gridDim_()

namespace gpuconform {

inline uint3 triple(const unsigned *axes) { return {axes[0], axes[1], axes[2]}; }
inline uint3 threadIdx_() { return triple(current->local); }
inline uint3 blockIdx_() { return triple(current->group); }
inline dim3 blockDim_() { return triple(current->size); }
inline dim3 gridDim_() { return triple(current->groups); }

template <class T>
struct Parameter {
  static bool accepts(const Argument &argument) { return argument.byValue && argument.size == sizeof(T); }
  static T from(const Argument &argument) { return *static_cast<T *>(argument.address); }
};

template <class T>
struct Parameter<T *> {
  static bool accepts(const Argument &argument) { return !argument.byValue; }
  static T *from(const Argument &argument) { return static_cast<T *>(argument.address); }
};

// Binds the parameters from left to right.
template <class Call>
bool bindEach(Call call, const Argument *) {
  call();
  return true;
}

template <class Call, class First, class... Rest>
bool bindEach(Call call, const Argument *next, Parameter<First> first, Parameter<Rest>... rest) {
  const auto bound = [&](Rest... values) { call(first.from(*next), values...); };
  return first.accepts(*next) && bindEach(bound, next + 1, rest...);
}

template <class... Parameters>
bool launch(void (*kernel)(Parameters...)) {
  const auto call = [=](Parameters... values) { callKernel<Parameters...>(kernel, values...); };
  return current->argumentCount == sizeof...(Parameters) &&
         bindEach(call, current->arguments, Parameter<Parameters>()...);
}

}  // namespace gpuconform

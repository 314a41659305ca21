// The storage types and conversions of CUDA's half-precision header, for hand-written kernels.
#pragma once
#include "cuda_runtime.h"

using __half = _Float16;
using half = __half;
struct alignas(4) __half2 { __half x, y; };
using half2 = __half2;

inline __half __float2half(float x) { return __half(x); }
inline __half __float2half_rn(float x) { return __half(x); }
inline float __half2float(__half x) { return x; }
inline __half __ushort_as_half(unsigned short x) { return gpuconform::bits<__half>(x); }
inline unsigned short __half_as_ushort(__half x) { return gpuconform::bits<unsigned short>(x); }
inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __floats2half2_rn(float x, float y) { return {__half(x), __half(y)}; }
inline float2 __half22float2(__half2 v) { return {v.x, v.y}; }
inline float __low2float(__half2 v) { return v.x; }
inline float __high2float(__half2 v) { return v.y; }

inline __half __hadd(__half x, __half y) { return x + y; }
inline __half __hsub(__half x, __half y) { return x - y; }
inline __half __hmul(__half x, __half y) { return x * y; }
inline __half __hdiv(__half x, __half y) { return x / y; }
inline __half __hneg(__half x) { return -x; }
inline __half __hfma(__half x, __half y, __half z) { return __half(fma(double(x), double(y), double(z))); }

GPUCONFORM_RECENT __half2 __half2half2(__half x) { return {x, x}; }
GPUCONFORM_RECENT __half2 __halves2half2(__half x, __half y) { return {x, y}; }
GPUCONFORM_RECENT __half2 __float2half2_rn(float x) { return {__half(x), __half(x)}; }
GPUCONFORM_RECENT __half __low2half(__half2 v) { return v.x; }
GPUCONFORM_RECENT __half __high2half(__half2 v) { return v.y; }
GPUCONFORM_RECENT __half2 __hadd2(__half2 a, __half2 b) { return {__hadd(a.x, b.x), __hadd(a.y, b.y)}; }
GPUCONFORM_RECENT __half2 __hsub2(__half2 a, __half2 b) { return {__hsub(a.x, b.x), __hsub(a.y, b.y)}; }
GPUCONFORM_RECENT __half2 __hmul2(__half2 a, __half2 b) { return {__hmul(a.x, b.x), __hmul(a.y, b.y)}; }
GPUCONFORM_RECENT
__half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
GPUCONFORM_RECENT __half2 operator+(__half2 a, __half2 b) { return __hadd2(a, b); }
GPUCONFORM_RECENT __half2 operator-(__half2 a, __half2 b) { return __hsub2(a, b); }
GPUCONFORM_RECENT __half2 operator*(__half2 a, __half2 b) { return __hmul2(a, b); }
GPUCONFORM_RECENT __half2 &operator+=(__half2 &a, __half2 b) { return a = a + b; }
GPUCONFORM_RECENT __half2 &operator-=(__half2 &a, __half2 b) { return a = a - b; }
GPUCONFORM_RECENT __half2 &operator*=(__half2 &a, __half2 b) { return a = a * b; }

GPUCONFORM_SHUFFLES(GPUCONFORM_RECENT, __half)
GPUCONFORM_SHUFFLES(GPUCONFORM_RECENT, __half2)

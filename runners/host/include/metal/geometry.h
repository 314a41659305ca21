// The geometric functions. Metal has them for vectors of floats and halves only: not scalars, not integers.
#pragma once
#include "real.h"

#define GPUCONFORM_GEOMETRIC                                                                 \
  template <gpuconform::Vector X, class V = typename X::Value, class T = typename V::Element> \
  requires gpuconform::Real<T>

namespace metal {

GPUCONFORM_GEOMETRIC T dot(X x, typename X::Value y) {
  const V products = x * y;
  T sum = products[0];
  for (int i = 1; i < V::N; i++) sum += products[i];
  return sum;
}

GPUCONFORM_GEOMETRIC T length_squared(X x) { return dot(x, x); }
GPUCONFORM_GEOMETRIC T length(X x) { return sqrt(dot(x, x)); }
GPUCONFORM_GEOMETRIC T distance_squared(X x, typename X::Value y) { return length_squared(x - y); }
GPUCONFORM_GEOMETRIC T distance(X x, typename X::Value y) { return length(x - y); }
GPUCONFORM_GEOMETRIC V normalize(X x) { return x / length(x); }

GPUCONFORM_GEOMETRIC V cross(X left, typename X::Value v) {
  static_assert(V::N == 3, "cross takes vectors of three components");
  const V u = left;
  return V(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
}

GPUCONFORM_GEOMETRIC V faceforward(X normal, typename X::Value incident, typename X::Value reference) {
  return dot(reference, incident) < 0 ? +normal : -normal;
}

// The specification normalises `normal` first. This does not, since Dawn's MSL relies on Metal not doing so.
GPUCONFORM_GEOMETRIC V reflect(X incident, typename X::Value normal) {
  return incident - T(2) * dot(normal, incident) * normal;
}

GPUCONFORM_GEOMETRIC V refract(X incident, typename X::Value normal, typename X::Value::Element eta) {
  const T cosine = dot(normal, incident);
  const T k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? V(0) : eta * incident - T(eta * cosine + sqrt(k)) * normal;
}

}  // namespace metal

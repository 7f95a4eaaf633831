#pragma once

// F_p[i] with i^2 = -1, in vector lanes. It has the operations of Fp, so a formula can be written once for both.

#include "kernels/lanes/fp.hpp"

namespace cryptosweep::lanes {

/// a + bi
struct Fp2 {
  Fp a;
  Fp b;
};

inline const Field& field_of(const Fp& x) { return *x.field; }
inline const Field& field_of(const Fp2& x) { return *x.a.field; }

/// The number 1, for F = Fp or Fp2.
template <class F>
F one_in(const Field& field) {
  if constexpr (std::same_as<F, Fp>)
    return field.one();
  else
    return {field.one(), field.zero()};
}

inline Fp2 operator+(const Fp2& x, const Fp2& y) { return {x.a + y.a, x.b + y.b}; }
inline Fp2 operator-(const Fp2& x, const Fp2& y) { return {x.a - y.a, x.b - y.b}; }
inline Fp2 operator-(const Fp2& x) { return {-x.a, -x.b}; }
/// Four products and two reductions cost less than Karatsuba's three of each.
inline Fp2 operator*(const Fp2& x, const Fp2& y) { return {dot(x.a, y.a, x.b, -y.b), dot(x.a, y.b, x.b, y.a)}; }
inline Fp2 operator*(const Fp2& x, const Fp& y) { return {x.a * y, x.b * y}; }
inline Fp2 squared(const Fp2& x) { return {(x.a + x.b) * (x.a - x.b), (x.a + x.a) * x.b}; }

inline void operator*=(Fp2& x, const Fp2& y) { x = x * y; }
inline void operator+=(Fp2& x, const Fp2& y) { x.a += y.a, x.b += y.b; }
inline void operator-=(Fp2& x, const Fp2& y) { x.a -= y.a, x.b -= y.b; }
inline void square(Fp2& x) { x = squared(x); }

/// xy + zw
inline Fp2 dot(const Fp2& x, const Fp2& y, const Fp2& z, const Fp2& w) {
  return {dot(x.a, y.a, x.b, -y.b, z.a, w.a, z.b, -w.b), dot(x.a, y.b, x.b, y.a, z.a, w.b, z.b, w.a)};
}

template <int... Factors, std::same_as<Fp2>... Terms>
Fp2 combination(const Fp2& first, const Terms&... others) {
  return {combination<Factors...>(first.a, others.a...), combination<Factors...>(first.b, others.b...)};
}

inline const Fp& conjugate(const Fp& x) { return x; }
inline Fp2 conjugate(const Fp2& x) { return {x.a, -x.b}; }
inline Fp norm(const Fp2& x) { return dot(x.a, x.a, x.b, x.b); }

inline Mask zeros(const Fp2& x) { return zeros(x.a) & zeros(x.b); }
inline Fp2 select(Mask mask, const Fp2& where_set, const Fp2& elsewhere) {
  return {select(mask, where_set.a, elsewhere.a), select(mask, where_set.b, elsewhere.b)};
}
inline Fp2 swapped(const Fp2& x, u64 distance) { return {swapped(x.a, distance), swapped(x.b, distance)}; }

inline Fp2 picked(const PerLane<const Fp2*>& sources) {
  PerLane<const Fp*> as{};
  PerLane<const Fp*> bs{};
  for (u64 lane = 0; lane < field_of(*sources[0]).lanes(); ++lane) {
    as[lane] = &sources[lane]->a;
    bs[lane] = &sources[lane]->b;
  }
  return {picked(as), picked(bs)};
}

}  // namespace cryptosweep::lanes

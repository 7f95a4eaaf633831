#pragma once

// Points of y^2 = x^3 + b in vector lanes, over F = Fp or Fp2.
//
// The formulas have no case for zero, or for the sum of a point and itself or its negative. A lane that meets one gets
// z = 0, and keeps it through every later step. The caller then computes that lane by itself, in scalar code.

#include "kernels/lanes/fp2.hpp"

namespace cryptosweep::lanes {

template <class F>
struct Affine {
  F x;
  F y;
};

/// The point (x / z^2, y / z^3).
template <class F>
struct Jacobian {
  F x;
  F y;
  F z;
};

template <class F>
Jacobian<F> jacobian(const Affine<F>& p) {
  return {p.x, p.y, one_in<F>(field_of(p.x))};
}

template <class F>
Affine<F> operator-(const Affine<F>& p) {
  return {p.x, -p.y};
}

template <class F>
Jacobian<F> operator-(const Jacobian<F>& p) {
  return {p.x, -p.y, p.z};
}

/// p = 2p
template <class F>
void twice(Jacobian<F>& p);
/// The same on y^2 = x^3 - 3x + b, whose sums are as on the other curves.
template <class F>
void twice_with_a_minus_3(Jacobian<F>& p);
/// p += q
template <class F>
void add(Jacobian<F>& p, const Jacobian<F>& q);
template <class F>
void add(Jacobian<F>& p, const Affine<F>& q);

}  // namespace cryptosweep::lanes

#pragma once

// Sums of points in vector lanes that are right in every case. Rare cases cost time only in a vector that has one.

#include <span>

#include "kernels/core/secrets.hpp"
#include "kernels/lanes/points.hpp"

namespace cryptosweep::lanes {

/// The lanes that are not `present` stand for zero.
template <class Point>
struct OrZero {
  Point point;
  Mask present = 0;
};

/// p = 2^times p, for a = 0 or -3.
template <class F>
void twice(OrZero<Jacobian<F>>& p, u64 times, bool a_is_minus_3);
/// p += q
template <class F>
void add(OrZero<Jacobian<F>>& p, const OrZero<Affine<F>>& q, bool a_is_minus_3);

/// With one inversion for all.
template <class F>
SecretVector<OrZero<Affine<F>>> normalized(std::span<const OrZero<Jacobian<F>>> points);

/// Affine additions that share their inversion, by Montgomery's trick: in Fp, six products each.
template <class F>
class AffineAdder {
 public:
  AffineAdder(u64 most_vectors, bool a_is_minus_3) : lines_(most_vectors), a_is_minus_3_(a_is_minus_3) {}
  /// sums[i] += terms[i]. The terms may be the sums themselves.
  void add(std::span<OrZero<Affine<F>>> sums, std::span<const OrZero<Affine<F>>> terms);

 private:
  /// The chord or tangent, whose slope is rise / run.
  struct Line {
    Mask exists;
    F rise;
    Fp run;
    Fp runs_before;
  };

  void draw(Line& line, const OrZero<Affine<F>>& p, const OrZero<Affine<F>>& q) const;

  SecretVector<Line> lines_;
  bool a_is_minus_3_;
};

}  // namespace cryptosweep::lanes

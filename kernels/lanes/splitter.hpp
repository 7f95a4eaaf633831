#pragma once

#include <gmpxx.h>

#include "kernels/lanes/scalar_list.hpp"

namespace cryptosweep::lanes {

/// Writes scalars as polynomials with short coefficients, its parts, in the eigenvalue of an endomorphism. It is
/// Babai's rounding with no division, and leaves no secret on the heap.
class Splitter {
 public:
  /// With no endomorphism, a scalar is its only part.
  Splitter() = default;
  /// The rows of `basis` are short polynomials that vanish mod r at the eigenvalue, and (r, 0, ...) has these
  /// coordinates in them.
  Splitter(std::span<const mpz_class> basis, std::span<const mpz_class> coordinates_of_order);

  u64 parts() const { return parts_; }
  /// The parts of each scalar, from the constant up. Scalars of one word stay whole, and longer ones are from 0 to r.
  ScalarList split(const ScalarList& ks) const;

 private:
  u64 parts_ = 1;
  ScalarList ratios_{0, 1};  ///< each coordinate over r, as a fraction of one more word than r has
  ScalarList basis_{0, 1};   ///< with the signs of those coordinates
};

}  // namespace cryptosweep::lanes

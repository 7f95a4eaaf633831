#pragma once

#include "drivers/fife/schemes/function.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::fife {

/// Shamir sharings of several secrets mod a prime p: for each, a uniform polynomial of at most
/// `degree` with that constant term.
class Sharing {
 public:
  Sharing(View secrets, u64 degree, u64 p, const Prg& coins);

  u64 size() const { return coefficients_.size() / terms_; }
  /// out[i * stride + s] is the share of secret s at points[i]. Needs points below p.
  void shares_at(View points, u64* out, u64 stride) const;

 private:
  u64 terms_;
  u64 p_;
  Vector coefficients_;  ///< polynomial after polynomial, the constant term first
};

/// The value at 0 of the polynomial through (points[i], values[i]). Needs ascending points in [1, p).
u64 interpolate_at_zero(View points, View values, u64 p);

}  // namespace cryptosweep::fife

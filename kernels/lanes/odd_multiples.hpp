#pragma once

// Scalars in few odd digits, and the tables in which those are looked up.

#include "kernels/lanes/batch_curve.hpp"

namespace cryptosweep::lanes {

/// Row (part * entries + j) * points.size() + i is (2j + 1) points[i], taken `part` times through the endomorphism.
PointRows odd_multiples(const BatchCurve& curve, RowAdder& adder, const PointRows& points, u64 entries, u64 parts);

struct PlacedDigit {
  u32 place;
  u32 scalar;  ///< counted from the first one
  std::int32_t odd;
};

/// The digits of the non-adjacent forms of so many scalars. Each is below 2^(window - 1) in size, and no place is
/// beyond ks.bits().
SecretVector<PlacedDigit> sparse_digits(const ScalarList& ks, u64 first, u64 count, u64 window);

/// For a point's table and its digits, if the parts of its scalar have so many bits together.
inline u64 sparse_additions(u64 bits, u64 window) { return (u64{1} << (window - 2)) + bits / (window + 1); }
/// The window that takes the fewest of those.
u64 sparse_window(u64 bits);

}  // namespace cryptosweep::lanes

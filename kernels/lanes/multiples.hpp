#pragma once

// Many multiples of points that have no tables, by Straus's method on the parts of their scalars. Results are
// normalized, and may take the place of the points. Outside the group of the endomorphism's eigenvalue, a result is
// right once its cofactor is cleared.

#include "kernels/lanes/batch_curve.hpp"

namespace cryptosweep::lanes {

/// Whether so many multiples are quicker in lanes than one by one.
inline bool multiples_pay(const BatchCurve* curve, u64 count) {
  return curve != nullptr && 2 * count >= curve->good_batch();
}

/// out[i] is the sum of ks[j] columns[j][i], over j.
void combine_each(const BatchCurve& curve, std::span<const ConstOuterPoints> columns, const ScalarList& ks,
                  OuterPoints out);
/// The cost() of combine_each for so many points in one column.
double multiples_cost(const BatchCurve& curve, u64 count, u64 bits);

/// points[i] *= ks[i]. One scalar may stand for all, which is quicker.
void multiply_each(const BatchCurve& curve, OuterPoints points, const ScalarList& ks);

}  // namespace cryptosweep::lanes

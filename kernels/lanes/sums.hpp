#pragma once

// Sums of many multiples, by Straus's method or Pippenger's. Each finds, for every place of the scalars, the point that
// counts so much, by affine additions that share their inversions. Horner's rule then joins those.

#include "kernels/lanes/batch_curve.hpp"

namespace cryptosweep::lanes {

/// Whether lanes are quicker than scalar code for so many terms in all, with long scalars or with those of one word.
inline bool long_sum_pays(const BatchCurve* curve, u64 terms) {
  return curve != nullptr && terms * curve->parts() >= 6 * curve->good_batch();
}
inline bool short_sums_pay(const BatchCurve* curve, u64 terms) {
  return curve != nullptr && terms >= 16 * curve->good_batch();
}

/// The matrix, row after row, times the column of points, which is not empty. The sums are normalized.
void matrix_times(const BatchCurve& curve, const ScalarList& matrix, ConstOuterPoints column, OuterPoints sums);

}  // namespace cryptosweep::lanes

#pragma once

// The making of a BatchCurve.

#include "kernels/lanes/batch_curve.hpp"
#include "kernels/lanes/points.hpp"
#include "kernels/lanes/splitter.hpp"

namespace cryptosweep::lanes {

template <class F>
struct CurveDefinition {
  const Field* field;
  u64 number_words;  ///< from one number of OuterPoints to the next
  bool a_is_minus_3 = false;
  Splitter splitter{};
  Affine<F> image_factors{};  ///< the endomorphism multiplies the conjugates of x and y by these
};

/// The curve that define() gives for a field. It is made once for each field, and lives as long as the program.
template <class F>
const BatchCurve& curve_over(const Field& field, CurveDefinition<F> (*define)(const Field&));

}  // namespace cryptosweep::lanes

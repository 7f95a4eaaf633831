#pragma once

// Runs of doublings on y^2 = x^3 + b, which are quicker than twice() again and again.

#include "kernels/lanes/points.hpp"

namespace cryptosweep::lanes {

/// p = 2^count p
template <class F>
void double_repeatedly(Jacobian<F>& p, u64 count);

}  // namespace cryptosweep::lanes

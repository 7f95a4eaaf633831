#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace cryptosweep::kpabe {

/// log2 of the noise's root mean square.
inline double log2_deviation(const std::vector<double>& noise) {
  return std::log2(std::inner_product(noise.begin(), noise.end(), noise.begin(), 0.0) /
                   static_cast<double>(noise.size())) /
         2;
}

}  // namespace cryptosweep::kpabe

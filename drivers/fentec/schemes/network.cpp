#include "drivers/fentec/schemes/network.hpp"

#include <numeric>

namespace cryptosweep::fentec {

Vector QuadraticNetwork::scores(View x) const {
  Domain(inputs, input_bound).check(x, "x");
  Vector all(classes());
  for (u64 j = 0; j < hidden(); ++j) {
    const i64 value = std::inner_product(x.begin(), x.end(), &p[j * inputs], i64{0});
    for (u64 c = 0; c < all.size(); ++c) all[c] += d[c * hidden() + j] * value * value;
  }
  return all;
}

i128 QuadraticNetwork::score_bound(u64 c) const {
  i128 by_sign[2] = {};
  for (u64 j = 0; j < hidden(); ++j) {
    i128 weights[2] = {};
    for (const i64 weight : View(p).subspan(j * inputs, inputs)) weights[weight < 0 ? 1 : 0] += magnitude(weight);
    const i128 largest = input_bound * std::max(weights[0], weights[1]);
    const i64 factor = d[c * hidden() + j];
    by_sign[factor < 0 ? 1 : 0] += magnitude(factor) * largest * largest;
  }
  return std::max(by_sign[0], by_sign[1]);
}

}  // namespace cryptosweep::fentec

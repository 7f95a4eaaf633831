#include "kernels/random/gaussian.hpp"

#include <cmath>
#include <numeric>

#include "kernels/core/errors.hpp"

namespace cryptosweep {
namespace {

/// exp(-x^2 / 2t^2) for x from `first` on, scaled to sum to `total`.
std::vector<long double> weights_of(i64 first, u64 count, double deviation, long double total) {
  std::vector<long double> weights(count);
  for (u64 i = 0; i < count; ++i) {
    const long double z = static_cast<long double>(first + static_cast<i64>(i)) / deviation;
    weights[i] = std::exp(-z * z / 2);
  }
  const long double sum = std::accumulate(weights.begin(), weights.end(), 0.0L);
  for (long double& weight : weights) weight *= total / sum;
  return weights;
}

/// tails[i] is 2^64 times the chance that the non-negative half of D(0, smoothing) exceeds i.
const auto half_tails = [] {
  std::array<u64, 18> tails{};
  const auto weights = weights_of(0, tails.size() + 1, GaussianStream::smoothing, 0x1p64L);
  for (u64 i = 0; i < tails.size(); ++i)
    tails[i] = static_cast<u64>(std::accumulate(weights.begin() + static_cast<i64>(i) + 1, weights.end(), 0.0L));
  return tails;
}();

double below_one(u64 random) { return static_cast<double>(static_cast<i64>(random >> 11)) * 0x1p-53; }

}  // namespace

GaussianTable::GaussianTable(double deviation) {
  require(deviation >= 1 && deviation <= 4096, "a table cannot hold a Gaussian of deviation ", deviation);
  index_bits_ = std::bit_width(static_cast<u64>(2 * 9.5 * deviation));
  const u64 size = u64{1} << index_bits_;
  auto heights = weights_of(-static_cast<i64>(size / 2), size, deviation, static_cast<long double>(size));
  columns_.resize(size);
  std::iota(columns_.begin(), columns_.end(), 0);  // a full column is its own alias
  std::vector<u64> low;
  std::vector<u64> high;
  for (u64 i = 0; i < size; ++i) (heights[i] < 1 ? low : high).push_back(i);
  while (!low.empty() && !high.empty()) {
    const u64 filled = low.back();
    const u64 donor = high.back();
    low.pop_back();
    columns_[filled] = (static_cast<u64>(heights[filled] * 0x1p64L) & ~(size - 1)) | donor;
    heights[donor] -= 1 - heights[filled];
    if (heights[donor] < 1) {
      high.pop_back();
      low.push_back(donor);
    }
  }
}

double GaussianStream::normal() {
  has_spare_ = !has_spare_;
  if (!has_spare_) return spare_normal_;
  for (;;) {  // Marsaglia's polar method
    const double x = 2 * below_one(words_.next()) - 1;
    const double y = 2 * below_one(words_.next()) - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * std::log(square) / square);
    spare_normal_ = y * scale;
    return x * scale;
  }
}

double GaussianStream::near(double centre) {
  const double whole = std::floor(centre);
  const double fraction = centre - whole;
  for (;;) {
    // Two half Gaussians, from 0 down and from 1 up, lie above the wanted one wherever its centre is.
    const u64 random = words_.next();
    i64 steps = 0;
    for (u64 i = 0; i < 6; ++i) steps += random < half_tails[i] ? 1 : 0;
    if (steps == 6)
      while (steps < std::ssize(half_tails) && random < half_tails[steps]) ++steps;
    const u64 coin = words_.next();
    const i64 upward = static_cast<i64>(coin & 1);
    const auto offset = static_cast<double>(upward + (2 * upward - 1) * steps);
    const double excess = ((offset - fraction) * (offset - fraction) - static_cast<double>(steps * steps)) *
                          (0.5 / smoothing / smoothing);
    const double chance = below_one(coin);
    if (chance < 1 - excess || chance < std::exp(-excess)) return whole + offset;
  }
}

double GaussianStream::integer(double centre, double deviation) {
  return near(centre + std::sqrt(deviation * deviation - smoothing * smoothing) * normal());
}

}  // namespace cryptosweep

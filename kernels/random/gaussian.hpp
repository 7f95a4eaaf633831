#pragma once

// Discrete Gaussians, to the precision of a double. D(c, t) gives the integer x a probability
// proportional to exp(-(x - c)^2 / 2t^2), so t is a standard deviation. None is constant-time.

#include <array>
#include <vector>

#include "kernels/core/host_device.hpp"
#include "kernels/random/words.hpp"

namespace cryptosweep {

/// D(0, t) for one small t, by Walker's alias method: a draw is 64 random bits and one look-up.
class GaussianTable {
 public:
  /// Needs 1 <= t <= 4096. The tails end beyond 9.5 deviations.
  explicit GaussianTable(double deviation);

  /// The alias table. Each column holds a threshold, and in its low index_bits() the column to take from there on.
  const std::vector<u64>& columns() const { return columns_; }
  u32 index_bits() const { return index_bits_; }

  static CRYPTOSWEEP_HOST_DEVICE i32 draw(const u64* columns, u32 index_bits, u64 random) {
    const u64 mask = (u64{1} << index_bits) - 1;
    const u64 column = columns[random & mask];
    const u64 chosen = (random | mask) < column ? random : column;
    return static_cast<i32>(chosen & mask) - (1 << (index_bits - 1));
  }

 private:
  u32 index_bits_;
  std::vector<u64> columns_;
};

/// Draws from one stream of a generator, at any centre and deviation.
class GaussianStream {
 public:
  /// The smoothing parameter of the integers, for an error of 2^-80 over 2^14 coordinates.
  static constexpr double smoothing = 1.8264575;

  GaussianStream(const Prg& coins, u64 stream) : words_(coins, stream) {}

  /// A continuous standard normal.
  double normal();
  /// A sample of D(centre, smoothing), by rejection. The integer is held in a double.
  double near(double centre);
  /// A sample of D(centre, deviation), by Peikert's convolution. Needs deviation >= smoothing.
  double integer(double centre, double deviation);

 private:
  WordStream words_;
  double spare_normal_ = 0;
  bool has_spare_ = false;
};

}  // namespace cryptosweep

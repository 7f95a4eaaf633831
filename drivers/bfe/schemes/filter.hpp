#pragma once

#include <span>
#include <vector>

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/core/block.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// The shape of a Bloom filter. Its bits are not kept: a bit is set when that slot of the secret key is erased.
struct Filter {
  /// The smallest filter that has that failure rate after so many punctures.
  static Filter for_punctures(u64 punctures, double false_positive);
  /// Throws BadInput if there are fewer bits than hashes.
  static Filter of_size(u64 bits, double false_positive);

  /// After how many punctures it first reaches that rate.
  u64 capacity(double false_positive) const;
  /// The chance that a fresh ciphertext finds all its slots erased, taking them as independent.
  double failure_rate(u64 punctures) const;
  /// The slots that a tag hashes to, distinct and in ascending order.
  std::vector<u64> slots_of(std::span<const u8> tag) const;

  u64 bits;    ///< m
  u64 hashes;  ///< h
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)

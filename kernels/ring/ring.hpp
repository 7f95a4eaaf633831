#pragma once

#include <span>

#include "kernels/core/block.hpp"
#include "kernels/core/host_device.hpp"

namespace cryptosweep::ring {

/// Z_q[x] / (x^n + 1).
///
/// A polynomial is `words` planes of n 32-bit words: word i of coefficient j is poly[i * n + j].
/// A coefficient is the two's complement of its representative in [-(q-1)/2, (q-1)/2].
struct Ring {
  static constexpr u32 min_n = 16;
  static constexpr u32 max_n = 32768;
  static constexpr u32 max_bits = 512;
  static constexpr u32 max_words = max_bits / 32 + 1;

  /// `modulus` is little-endian. Throws BadInput unless it is odd and has 8 to max_bits bits,
  /// and n is a power of two within the limits.
  Ring(u64 dimension, std::span<const u32> modulus);

  CRYPTOSWEEP_HOST_DEVICE u64 poly_words() const { return u64{n} * words; }
  /// The packed size of a polynomial whose coefficients keep `kept_bits` each. Needs n >= 32.
  CRYPTOSWEEP_HOST_DEVICE u64 packed_bytes(u32 kept_bits) const { return u64{n} / 8 * kept_bits; }

  u32 n;
  u32 bits = 0;   ///< of q
  u32 words = 0;  ///< room for bits + 1, so that a sum may pass q/2 before it is reduced
  u32 q[max_words] = {};
  u32 half[max_words] = {};      ///< (q - 1) / 2
  i32 signed_q[max_words] = {};  ///< the same number from signed words, for signed multipliers
  double size = 0;               ///< q, rounded
  double leading_weight = 0;     ///< 2^(bits - 32) / q
};

}  // namespace cryptosweep::ring

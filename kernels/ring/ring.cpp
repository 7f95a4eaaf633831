#include "kernels/ring/ring.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/errors.hpp"

namespace cryptosweep::ring {

Ring::Ring(u64 dimension, std::span<const u32> modulus) : n(static_cast<u32>(dimension)) {
  require(std::has_single_bit(dimension) && dimension >= min_n && dimension <= max_n, "n must be a power of two from ",
          min_n, " to ", max_n, ", not ", dimension);
  while (!modulus.empty() && modulus.back() == 0) modulus = modulus.first(modulus.size() - 1);
  require(!modulus.empty() && modulus[0] % 2 == 1, "the modulus must be odd");
  const u64 length = 32 * (modulus.size() - 1) + std::bit_width(modulus.back());
  require(length >= 8 && length <= max_bits, "the modulus must have 8 to ", max_bits, " bits, not ", length);
  bits = static_cast<u32>(length);
  words = bits / 32 + 1;
  std::ranges::copy(modulus, q);
  i64 carry = 0;
  for (u32 i = 0; i < words; ++i) {
    half[i] = q[i] >> 1 | (i + 1 < words ? q[i + 1] << 31 : 0);
    signed_q[i] = static_cast<i32>(q[i] + carry);
    carry = (q[i] + carry - signed_q[i]) >> 32;
    size += std::ldexp(q[i], static_cast<int>(32 * i));
  }
  leading_weight = std::ldexp(1 / size, static_cast<int>(bits) - 32);
}

}  // namespace cryptosweep::ring

#include "kernels/product/reducer.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::product {
namespace {

using bigint::bit_length;

/// Congruent to x modulo 2^bits - 1, and no larger than that.
Integer folded(Integer x, u64 bits) {
  while (bit_length(x) > bits) {
    const Integer high = x >> bits;
    mpz_tdiv_r_2exp(x.get_mpz_t(), x.get_mpz_t(), bits);
    x += high;
  }
  return x;
}

}  // namespace

Reducer::Reducer(Backend backend, Integer modulus)
    : modulus_(std::move(modulus)),
      bits_(bit_length(modulus_)),
      for_quotient_(backend, 2 * (bits_ + spare_bits + 1)),
      for_remainder_(backend, bits_ + spare_bits + 2) {
  require(modulus_ > 0, "a modulus is positive");
  modulus_factor_ = for_remainder_.prepare(modulus_);
  if (modulus_factor_.spectrum)
    reciprocal_ = for_quotient_.prepare((Integer(1) << (2 * bits_ + spare_bits)) / modulus_);
}

Integer Reducer::reduced(Integer x) const {
  require(x >= 0 && bit_length(x) <= 2 * bits_ + spare_bits, "a number is negative, or too long for its reducer");
  if (!reciprocal_.spectrum) return x % modulus_;
  const Integer quotient = for_quotient_.times(x >> (bits_ - 1), reciprocal_) >> (bits_ + spare_bits + 1);
  // The quotient is at most 2 too small, so the remainder is short, and a product that wraps around determines it.
  const u64 wrap = for_remainder_.wrap_bits();
  x = folded(std::move(x), wrap);
  x -= folded(for_remainder_.times(quotient, modulus_factor_), wrap);
  if (x < 0 || bit_length(x) == wrap) x = bigint::reduced(std::move(x), (Integer(1) << wrap) - 1);
  while (x >= modulus_) x -= modulus_;
  return x;
}

}  // namespace cryptosweep::product

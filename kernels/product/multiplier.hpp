#pragma once

#include "kernels/bigint/integer.hpp"
#include "kernels/ring/word_prime.hpp"

namespace cryptosweep::product {

using bigint::Integer;
using bigint::Integers;

/// Sums of products of large non-negative integers. The vector back ends convolve digits modulo three to five
/// word primes: a factor is transformed once, and a whole sum is transformed back once. The portable one is GMP's
/// product, which also serves below min_transformed_bits. Safe to share between threads.
class Multiplier {
 public:
  static constexpr u64 min_transformed_bits = 7'000;
  static constexpr u64 max_bits = u64{1} << 31;

  /// A factor, in the form of the multiplier that prepared it.
  struct Factor {
    Integer value;
    std::shared_ptr<double> spectrum;
  };

  /// A multiplier for sums of up to `terms` products, whose two factors have at most `bits` bits together.
  Multiplier(Backend backend, u64 bits, u64 terms = 1);

  /// Longer products, of factors up to this long, are right only modulo 2^wrap_bits - 1. It is at least `bits`.
  u64 wrap_bits() const { return length_ == 0 ? bits_ : 8 * digit_bytes_ * length_; }

  Factor prepare(Integer x) const;
  /// The sum of numbers[i] factors[i].
  Integer dot(std::span<const Integer> numbers, std::span<const Factor> factors) const;
  Integer times(const Integer& number, const Factor& factor) const { return dot({&number, 1}, {&factor, 1}); }

 private:
  u64 spread(const Integer& x, double* rows) const;
  Integer gather(double* rows) const;

  u64 bits_;
  u64 terms_;
  u64 length_ = 0;  ///< of the transforms; 0 for none
  u64 digit_bytes_ = 0;
  std::vector<ring::WordPrime> primes_;
  /// Row j gives digit j of the mixed radix (Garner) from the digits before it and residue j.
  std::vector<std::vector<double>> lifting_weights_;
  std::vector<std::vector<double>> piece_weights_;
};

Integer multiply(Backend backend, const Integer& a, const Integer& b);

}  // namespace cryptosweep::product

#pragma once

#include "kernels/product/multiplier.hpp"

namespace cryptosweep::product {

/// Remainders by one large modulus, through its reciprocal (Barrett). The reference is GMP's division.
class Reducer {
 public:
  /// A number may be the sum of 2^spare_bits products of residues.
  static constexpr u64 spare_bits = 16;

  Reducer(Backend backend, Integer modulus);

  const Integer& modulus() const { return modulus_; }
  /// The remainder of a non-negative number.
  Integer reduced(Integer x) const;

 private:
  Integer modulus_;
  u64 bits_;
  Multiplier for_quotient_;
  Multiplier for_remainder_;
  Multiplier::Factor reciprocal_;
  Multiplier::Factor modulus_factor_;
};

}  // namespace cryptosweep::product

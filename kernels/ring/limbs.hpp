#pragma once

// A product with digits is computed over the integers. The other factor is cut into limbs so narrow
// that every coefficient of the result survives the transform exactly.

#include "kernels/ring/coefficients.hpp"

namespace cryptosweep::ring {

enum class Exactness : u8 {
  checked,  ///< the FFT's typical error, 16 times over; a result near no integer is redone as proved
  proved,   ///< Percival's bound on the FFT's error, with a bit to spare
  modular,  ///< the result is below half the NTT's prime
};

/// The widest limb that is exact for sums of `terms` products; 0 if no limb is narrow enough.
u32 max_limb_bits(Exactness exactness, u64 n, u64 terms, Digits digits);

/// The fewest limbs, and then the narrowest, for signed numbers of `bits` bits.
/// Throws BadInput if the digits are too large.
Digits limbs_for(Exactness exactness, u64 n, u64 terms, Digits digits, u32 bits);

/// The digits that make a general product cheapest, where one factor has `digit_bits` and the
/// other `limb_bits`. `terms` of 0 stands for one term a digit.
Digits cheapest_digits(Exactness exactness, u64 n, u64 terms, u32 digit_bits, u32 limb_bits);

/// The Recombination of those limbs, none larger than `largest` times its own base; no addends, and no pointers yet.
Recombination recombination_of(const Ring& ring, Digits limbs, double largest);

}  // namespace cryptosweep::ring

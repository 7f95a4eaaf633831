#pragma once

// Kernels that take the place of the general ones on AVX2, for the prime of P-256.

#include "kernels/lanes/kernels.hpp"

namespace cryptosweep::lanes {

inline constexpr u64 p256_prime[]{0xffffffffffffffff, 0xffffffff, 0, 0xffffffff00000001};
inline constexpr u64 p256_limbs = 6;
inline constexpr u64 p256_limb_bits = 45;

void p256_product(const Modulus&, Limbs& out, const Limbs& a, const Limbs& b);
void p256_square(const Modulus&, Limbs& out, const Limbs& a);
void p256_doublings(Limbs& x, Limbs& y, Limbs& z, u64 times);
void p256_lone_doublings(Limbs& x, Limbs& y, Limbs& z, u64 times);
void p256_addition(Limbs& x, Limbs& y, Limbs& z, const Limbs& other_x, const Limbs& other_y);
Mask p256_chord(Limbs& run, Limbs& rise, const Limbs& x, const Limbs& y, const u64* const* rows, Mask negated);
void p256_affine_addition(Limbs& x, Limbs& y, const Limbs& x_difference, const Limbs& slope);

}  // namespace cryptosweep::lanes

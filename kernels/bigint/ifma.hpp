#pragma once

// The kernels on AVX-512's 52-bit multipliers. Their plain twins stand beside their callers.

#include "kernels/core/backend.hpp"
#include "kernels/core/block.hpp"

namespace cryptosweep::bigint {

inline constexpr u32 limb_bits = 52;
inline constexpr u64 limb_mask = (u64{1} << limb_bits) - 1;

/// This folder has portable, and avx512 where the CPU has IFMA.
bool runs_on(Backend backend);
Backend fastest_backend();

/// out = a b / 2^(52 limbs) mod p, for numbers below 2p, padded with zeros to whole vectors.
/// `inverse` is -1/p mod 2^52. `out` may be a or b.
using MontgomeryProduct = void (*)(u64* out, const u64* a, const u64* b, const u64* p, u64 inverse, u64 limbs);
struct IfmaProduct {
  MontgomeryProduct multiply;
  u64 padded_limbs;
};
/// For at most 120 limbs.
IfmaProduct ifma_product(u64 limbs);

inline constexpr u64 most_dot_limbs = 8;
/// Adds the dot product of two rows, each `limbs` planes of `stride` entries, to the 2 * limbs sums whose
/// weights are the powers of 2^52. `stride` is a multiple of 8.
void ifma_dot(const u64* a, const u64* b, u64 limbs, u64 stride, u128* sums);

}  // namespace cryptosweep::bigint

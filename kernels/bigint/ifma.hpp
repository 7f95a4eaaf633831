#pragma once

// The kernels on AVX-512's 52-bit multipliers. Their portable versions stand beside their callers.

#include "kernels/core/backend.hpp"
#include "kernels/core/block.hpp"

namespace cryptosweep::bigint {

inline constexpr u32 limb_bits = 52;
inline constexpr u64 limb_mask = (u64{1} << limb_bits) - 1;

/// Whether this folder's kernels run on `backend`: portable always, and avx512 where the CPU has IFMA.
bool runs_on(Backend backend);
Backend fastest_backend();

/// out = a b / 2^(52 limbs) mod p, for numbers below 2p, padded with zeros to whole vectors.
/// `inverse` is -1/p mod 2^52. `out` may be a or b.
using MontgomeryProduct = void (*)(u64* out, const u64* a, const u64* b, const u64* p, u64 inverse, u64 limbs);
struct IfmaProduct {
  MontgomeryProduct multiply;
  u64 padded_limbs;
};
/// The Montgomery product for numbers of at most 120 limbs.
IfmaProduct ifma_product(u64 limbs);

inline constexpr u64 max_dot_limbs = 8;
/// Adds the dot product of two rows, each `limbs` planes of `stride` entries, to the 2 * limbs sums whose
/// weights are the powers of 2^52. `stride` is a multiple of 8.
void ifma_dot(const u64* a, const u64* b, u64 limbs, u64 stride, u128* sums);

inline constexpr u64 max_lane_limbs = 18;
/// Arithmetic on eight numbers side by side, a vector for each limb, at addresses that are multiples of 64.
/// R = 2^(52 limbs).
struct IfmaLanes {
  /// x = x b / R modulo p, which adds at most p to x. Only the low 52 bits of b's words count.
  void (*multiply)(const u64* p, const u64* b, u64* x);
  /// Multiplies x = R mod p by 2^(p - 1), and leaves it below 4p. Needs p < 2^bits <= R / 16.
  void (*fermat)(const u64* p, u64 bits, u64* x);
};
IfmaLanes ifma_lanes(u64 limbs);

}  // namespace cryptosweep::bigint

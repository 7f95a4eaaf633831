#pragma once

#include "kernels/bigint/ifma.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::bigint {

/// Up to eight odd moduli of at most max_bits bits, one in each lane of IFMA's vectors. The portable back end uses GMP.
class LaneModuli {
 public:
  static constexpr u64 lanes = 8;
  static constexpr u64 max_bits = max_lane_limbs * limb_bits - 64;

  /// The moduli must outlive it. Throws Unavailable unless runs_on(backend).
  LaneModuli(std::span<const Integer> moduli, Backend backend);

  /// Bit i says whether 2^(m - 1) = 1 modulo the modulus m of lane i.
  u32 pass_fermat() const;
  /// Each of `streams`, with `index`, names a draw: for each modulus a residue within 2^-64 of uniform.
  /// Gives the product of those draws, of which there are fewer than 2^32.
  Integers product_of_draws(const Prg& coins, std::span<const u64> streams, u64 index) const;

 private:
  std::span<const Integer> moduli_;
  Backend backend_;
  u64 bits_ = 0;
};

}  // namespace cryptosweep::bigint

#pragma once

// What Facct shares with its vector kernel.

#include "kernels/core/block.hpp"

namespace cryptosweep::bigint {

struct FacctTables {
  static constexpr u64 max_x = 10;
  static constexpr u64 terms = 15;

  /// 2^128 Pr[x > i], for x with weight 2^(-x^2).
  u128 tails[max_x];
  /// The Taylor series of 2^-t, whose relative error on [0, 1) is below 2^-47. It is exactly 1 at 0, so y = 0 always
  /// passes, and it stays above 1/2.
  double taylor[terms];
};
const FacctTables& facct_tables();

/// A trial takes three random blocks: one for x, one for y, and one for the sign and the acceptance of kx + y.
inline constexpr u64 facct_trial_blocks = 3;
inline constexpr u64 facct_vector_trials = 256;

/// Makes facct_vector_trials trials, writes the draws of those that pass, and counts them. `out` has room for all.
u64 facct_trials(const FacctTables& tables, u32 k, const Block* random, i64* out);

}  // namespace cryptosweep::bigint

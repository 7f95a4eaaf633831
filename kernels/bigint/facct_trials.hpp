#pragma once

// What Facct shares with its vector kernels.

#include "kernels/core/backend.hpp"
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

struct FacctBatch {
  /// A trial takes a random block for x, one for y, and one for the sign and the acceptance of kx + y.
  static constexpr u64 trial_blocks = 3;
  static constexpr u64 trials = 192;
  static constexpr u64 blocks = trial_blocks * trials;

  const FacctTables& tables;
  u32 k;
  const Block* random;
  /// Gets the blocks of the next batch: those of the generator's `stream` from `next_index` on.
  Block* next;
  const Block* round_keys;
  u64 stream;
  u64 next_index;
};

/// Makes a batch's trials, writes the draws of those that pass, and counts them. `out` has room for all.
using FacctTrials = u64(const FacctBatch& batch, i64* out);
FacctTrials facct_trials_avx2, facct_trials_vaes, facct_trials_avx512;
/// The one for a vector back end of AES.
FacctTrials& facct_trials_for(Backend backend);

}  // namespace cryptosweep::bigint

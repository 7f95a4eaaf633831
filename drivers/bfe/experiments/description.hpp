#pragma once

// What this family's experiments have in common.

#include "drivers/bfe/experiments/labels.hpp"
#include "drivers/bfe/schemes/constructions.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::bfe {

harness::Parameter curve_parameter();
/// The same for a scheme that gives out a power of its secret for each slot or user, where `when` holds. Cheon's attack
/// leaves it far below 128 bits on bls-381.
harness::Parameter curve_for_many_powers(const std::map<std::string, std::vector<std::string>>& when = {});
harness::Parameter construction_parameter();
harness::Parameter tables_parameter();
harness::Parameter intervals_parameter();
/// The parameters punctures, filter_bits and false_positive.
std::vector<harness::Parameter> filter_parameters();

using pairing::curve_of;
Construction construction_of(const harness::Params& params);
Filter filter_of(const harness::Params& params);
u64 punctures_of(const harness::Params& params);

/// Records the filter's size, and the label.
void describe(harness::Run& run, harness::Security label);

/// Costs on one core, for estimates. For backend=auto the planning machine stands for the one that will measure.
struct Costs {
  explicit Costs(const harness::Params& params);

  /// Of all slots, on all the cores.
  double setup_seconds(Construction construction) const;
  double encrypt_seconds(Construction construction) const;
  /// The most memory of a WindowTable that makes a multiple for each of a rank's slots.
  double window_table_bytes() const;

  double pairing_seconds;
  double g1_seconds;  ///< of a multiple, many at a time
  double g1_bytes;
  double gain_of_lanes;  ///< how many times quicker a long batch is than its elements one by one
  double hashes;
  double slots;
  double ranks;
  double cores;
  double repeats;
};

}  // namespace cryptosweep::bfe

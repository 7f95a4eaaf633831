#pragma once

#include "drivers/fife/schemes/parameters.hpp"
#include "drivers/fife/schemes/set_systems.hpp"
#include "drivers/harness/experiment.hpp"

namespace cryptosweep::fife {

/// What a point will take on an ordinary server core, for packing and skipping. Never reported.
/// Throws BadInput for whatever Scheme::make would.
harness::Estimate cost_of(const Parameters& parameters, const harness::Params& params);

/// The seconds of one figure for a set system, and of the search for the least universe, near the best set size.
struct SetCosts {
  double figure;
  double search;
};

SetCosts intersection_costs(Estimator estimator, u64 q, u64 D, u64 t);
SetCosts cover_costs(Estimator estimator, u64 q, u64 v);

}  // namespace cryptosweep::fife

#pragma once

// The parameter `security`: the level that a point must reach, or else be skipped. docs/security.md has the rules.

#include "drivers/harness/experiment.hpp"
#include "drivers/harness/security.hpp"

namespace cryptosweep::harness {

/// The point cannot reach its level. It is skipped, and a party's setup is refused.
struct LevelNotReached : Unavailable {
  using Unavailable::Unavailable;
};

/// The parameter `security`. A Registration adds it to a scheme that does not declare it with a help of its own.
Parameter level_parameter(
    std::string help = "bits that it must reach, by the cheapest accepted parameters; else the point is skipped");
/// The point's `security`, if one was asked for. A default or a word in a family's own `security` is no level.
std::optional<u64> level_of(const Params& params);

/// Whether a scheme with this label may run at the level. One that states nothing may.
bool reaches(const Security& label, u64 level);
/// Throws LevelNotReached if the point has a level that the label misses. Run::security() calls it, and an estimate
/// that calls it too has the point skipped before any work.
void require_level(const Params& params, const Security& label);

/// The experiment's estimate. Throws LevelNotReached if the level is what stands in the way, and else BadInput.
Estimate vetted_estimate(const Experiment& experiment, const Params& params);

}  // namespace cryptosweep::harness

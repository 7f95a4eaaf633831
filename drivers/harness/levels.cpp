#include "drivers/harness/levels.hpp"

#include <cmath>

namespace cryptosweep::harness {
namespace {

/// Why the label misses the level; empty if it does not. src/cryptosweep/model/security.py repeats this for commands.
std::string shortfall_of(const Security& label, u64 level) {
  if (label.standing == Standing::broken || label.standing == Standing::experimental)
    return concat("the scheme is ", label.standing == Standing::broken ? "broken" : "experimental",
                  label.note.empty() ? "" : "; ", label.note);
  const auto wanted = static_cast<double>(level);
  if (label.bits && std::max(*label.bits, label.accepted_bits.value_or(0)) < wanted)
    return concat("these parameters give ", std::floor(10 * *label.bits) / 10, " bits");
  return label.standing == Standing::toy && wanted >= toy_below_bits ? "these parameters are a toy" : "";
}

bool is_valid_at(const Experiment& experiment, Params params, const Value& level) try {
  params.set("security", level);
  experiment.estimate(params);
  return true;
} catch (const BadInput&) {
  return false;
} catch (const LevelNotReached&) {
  return true;
}

}  // namespace

Parameter level_parameter(std::string help) { return integer("security", {}, 1, 256, std::move(help)); }

std::optional<u64> level_of(const Params& params) { return params.given_integer("security"); }

bool reaches(const Security& label, u64 level) { return shortfall_of(label, level).empty(); }

void require_level(const Params& params, const Security& label) {
  const std::optional<u64> level = level_of(params);
  if (!level) return;
  const std::string shortfall = shortfall_of(label, *level);
  require<LevelNotReached>(shortfall.empty(), "cannot reach security=", *level, ": ", shortfall);
}

Estimate vetted_estimate(const Experiment& experiment, const Params& params) {
  const std::optional<u64> level = experiment.is_scheme ? level_of(params) : std::nullopt;
  if (level && !experiment.has_own_randomness)
    require<LevelNotReached>(static_cast<double>(*level) <= seed_bits, "cannot reach security=", *level,
                             ": its keys and ciphertexts grow from seeds of ", seed_bits, " bits");
  if (!experiment.estimate) return {};
  try {
    return experiment.estimate(params);
  } catch (const BadInput& error) {
    // Without a level a scheme may have a high one of its own, so the lowest is tried too.
    if (level && (is_valid_at(experiment, params, {}) || is_valid_at(experiment, params, std::int64_t{1})))
      throw LevelNotReached(concat("cannot reach security=", *level, ": ", error.what()));
    throw;
  }
}

}  // namespace cryptosweep::harness

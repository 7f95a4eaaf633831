#pragma once

// The parameters q and issued, which the experiments on GVW share.

#include "drivers/fife/schemes/set_systems.hpp"
#include "drivers/harness/experiment.hpp"

namespace cryptosweep::fife {

inline std::vector<harness::Parameter> coalition_parameters() {
  return {harness::integer("q", 2, 2, max_colluding_keys, "keys that may collude"),
          harness::integer("issued", {}, 2, max_issued_keys, "keys that may be issued in all; q if not given")};
}

inline u64 issued_keys(const harness::Params& params) { return params.integer_or("issued", params.integer("q")); }

/// The bits of security that the choice of a coalition costs. Throws BadInput.
inline double coalition_bits(const harness::Params& params) {
  return coalition_bits(params.integer("q"), issued_keys(params));
}

}  // namespace cryptosweep::fife

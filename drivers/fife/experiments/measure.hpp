#pragma once

// What the experiments on the three schemes share: one life cycle, timed and checked.

#include "drivers/fife/experiments/inputs.hpp"
#include "drivers/fife/schemes/parameters.hpp"

namespace cryptosweep::fife {

struct SchemeExperiment {
  std::string name;
  std::string summary;
  std::string security_note;
  std::vector<harness::Parameter> parameters;  ///< cipher and encoding are added
  std::vector<harness::Metric> metrics = {};   ///< beyond the shared ones
  bool uses_ranks = false;
  /// All but the cipher and the encoding.
  std::function<Parameters(const harness::Params&)> choose;
  /// Records what is special to the scheme, and returns the bits of security that its sets leave.
  std::function<double(harness::Run&, const Parameters&)> assess = nullptr;
};

harness::Experiment experiment_of(SchemeExperiment scheme);

}  // namespace cryptosweep::fife

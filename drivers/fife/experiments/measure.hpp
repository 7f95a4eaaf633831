#pragma once

// What the experiments on the three schemes share.

#include "drivers/fife/experiments/inputs.hpp"
#include "drivers/fife/experiments/label.hpp"

namespace cryptosweep::fife {

struct QuickChoice {
  Parameters parameters;
  double search_seconds = 0;  ///< that the run will take to choose them
};

struct SchemeExperiment {
  std::string name;
  std::string summary;
  std::string security_note;
  std::string function_class = {};             ///< that of its default circuit, if it is a whole scheme for one
  std::vector<harness::Parameter> parameters;  ///< cipher, encoding and rekey are added
  std::vector<harness::Metric> metrics = {};   ///< beyond the shared ones
  bool uses_ranks = false;
  /// Chooses all parameters but the cipher, the encoding and rekey.
  std::function<Parameters(const harness::Params&)> choose;
  /// A quick approximation of `choose` where that may be slow, with the same refusals.
  std::function<QuickChoice(const harness::Params&)> choose_for_estimate = nullptr;
  /// Records what is special to the scheme, and returns the security that its sets leave.
  std::function<SetSecurity(harness::Run&, const Parameters&)> assess = nullptr;
  /// For GVW: how many different keys may exist.
  std::function<u64(const harness::Params&)> issued = nullptr;
};

harness::Experiment experiment_of(SchemeExperiment scheme);
/// An experiment that computes the sizes of the scheme's objects, and makes none. It has no use for x and y.
harness::Experiment sizes_experiment_of(SchemeExperiment scheme);

}  // namespace cryptosweep::fife

#pragma once

#include "drivers/fivegen/schemes/program.hpp"

namespace cryptosweep::fivegen {

struct Outcome {
  Program::Input example;
  Integer inputs;  ///< how many give it
};

struct ReachableOutputs {
  std::map<Program::Pattern, Outcome> outcomes;
  bool is_complete = true;  ///< or else the counts are too low, and outcomes may be missing
};

/// The outputs that a program can give, if all steps of one position read the same digit, and the steps with a
/// `fixed` digit read that one. Its work is bounded: what a full search cannot reach, it probes for.
ReachableOutputs reachable_outputs(const Program& program, std::span<const std::optional<u64>> fixed = {});

}  // namespace cryptosweep::fivegen

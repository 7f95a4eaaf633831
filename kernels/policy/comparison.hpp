#pragma once

#include "kernels/policy/numbers.hpp"

namespace cryptosweep::policy {

struct Comparison {
  std::string_view number;
  Scale scale;
  std::vector<Interval> intervals;  ///< one, or up to two for !=
};

/// Reads a comparison such as level >= 3, 2 <= floor < 5, floor in (2-5) or floor between 2 and 5. Needs in.at_name(),
/// and takes nothing if that is a plain name. Throws BadInput on a malformed comparison, and on one that no value
/// satisfies.
std::optional<Comparison> take_comparison(Scanner& in);

}  // namespace cryptosweep::policy

#pragma once

// The group operations that the thesis counts for its C program (tables 4.2 and 4.8). Ours needs fewer.

#include <map>
#include <string>

#include "drivers/bfe/schemes/filter.hpp"

namespace cryptosweep::bfe {

/// A count for each name of a group operation, such as g1_multiply.
using Counts = std::map<std::string, u64>;

/// The counts for keygen, encrypt, decrypt and puncture.
std::map<std::string, Counts> basic_counts(Filter filter);
/// The counts for puncture_all_intervals, encrypt and decrypt.
std::map<std::string, Counts> timed_counts(Filter filter, u64 intervals);

/// Formulas 4.1 to 4.12: lower bounds on that program's steps, from the seconds of each operation.
std::map<std::string, double> lower_bounds(Filter filter, u64 intervals, const std::map<std::string, double>& seconds);

}  // namespace cryptosweep::bfe

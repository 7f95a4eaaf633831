#pragma once

// Compares a device's engine with the portable back end, bit for bit. The tests give it a simulated GPU,
// and the GPU check a real one.

#include <string>

#include "drivers/kpabe/schemes/scheme.hpp"

namespace cryptosweep::testing {

using MakeEngine = std::function<std::unique_ptr<ring::Engine>(const ring::Ring&)>;
/// The names of the steps whose results differ.
using Differences = std::vector<std::string>;

/// q = 2^bits - less, for an odd `less` below 2^31.
ring::Ring ring_below(u64 n, u32 bits, u32 less = 1);

/// Every call of an engine, with each kind of digit.
Differences engine_differences(const MakeEngine& make, const ring::Ring& ring);

/// Encryption and the three evaluations, for the NAND tree. The reference runs on `cpu`.
Differences scheme_differences(const MakeEngine& make, const kpabe::Parameters& parameters, Backend cpu);

}  // namespace cryptosweep::testing

#pragma once

// The parameters, metrics and estimates that this family's experiments have in common.

#include <cmath>

#include "drivers/fentec/experiments/inputs.hpp"
#include "kernels/pairing/curve.hpp"

namespace cryptosweep::fentec {

harness::Parameter tables_parameter();
harness::Parameter curve_parameter();
using pairing::curve_of;
/// Adaptive or selective; the first is the default.
harness::Parameter variant_parameter(std::string_view first, std::string_view second);
bool is_adaptive(const harness::Params& params);

/// For the schemes modulo a large number, whose strength is NIST's for that size.
harness::Parameter modulus_bits_parameter(const std::string& help);
u64 modulus_bits_of(const harness::Params& params);
double modular_security_bits(const harness::Params& params);
const std::vector<Backend>& integer_backends();
bool integers_run_on(Backend backend);

/// The five steps, loading, and the four sizes.
std::vector<harness::Metric> step_metrics();
/// Some of precompute, logarithm_table and key_tables.
std::vector<harness::Metric> table_metrics(const std::vector<std::string>& names);

/// Rough seconds on one core of 2 GHz.
namespace seconds {
inline constexpr double in_g1 = 1e-4;  ///< a multiple, or reading a point
inline constexpr double in_g2 = 3e-4;
inline constexpr double pairing = 1e-3;
inline constexpr double target_step = 2e-6;
/// Of a product modulo a number of that many bits.
double product(const harness::Params& params, u64 bits);
}  // namespace seconds

harness::Estimate estimate_of(const harness::Params& params, double seconds_a_repeat, double memory = 0);
/// The same, with that logarithm in each repeat.
harness::Estimate with_logarithm(harness::Estimate estimate, const harness::Params& params, Search search,
                                 double step_seconds);
/// In the tables of a public key of that many elements.
double key_table_entries(u64 elements);

}  // namespace cryptosweep::fentec

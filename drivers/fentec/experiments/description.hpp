#pragma once

// The parameters that this family's experiments have in common.

#include "drivers/fentec/schemes/vectors.hpp"
#include "drivers/harness/run.hpp"
#include "kernels/pairing/curve.hpp"

namespace cryptosweep::fentec {

harness::Parameter tables_parameter();
harness::Parameter curve_parameter();
using pairing::curve_of;
/// The parameter `variant`, adaptive or selective; the first is the default.
harness::Parameter variant_parameter(std::string_view first, std::string_view second);
bool is_adaptive(const harness::Params& params);

/// The parameter `modulus_bits`, for the schemes modulo a large number.
harness::Parameter modulus_bits_parameter(const std::string& help);
u64 modulus_bits_of(const harness::Params& params);
const std::vector<Backend>& integer_backends();
bool integers_run_on(Backend backend);

/// The parameter `clients` of multi-input schemes: by default one client for each coordinate.
harness::Parameter clients_parameter();
u64 clients_of(const harness::Params& params);

}  // namespace cryptosweep::fentec

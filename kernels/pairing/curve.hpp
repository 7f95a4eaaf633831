#pragma once

// The curves' names, for code that needs nothing of mcl.

#include <array>
#include <string_view>

#include "kernels/core/block.hpp"

namespace cryptosweep::pairing {

enum class Curve : u8 { bls_381, bn_254 };
inline constexpr std::array<std::string_view, 2> curve_names{"bls-381", "bn-254"};

constexpr std::string_view name_of(Curve curve) { return curve_names.at(static_cast<u64>(curve)); }

/// Against the tower number field sieve, after Guillevic and Singh (2021) and Barbulescu and Duquesne (2019).
constexpr double security_bits(Curve curve) { return curve == Curve::bls_381 ? 126 : 100; }

}  // namespace cryptosweep::pairing

#pragma once

// The paper's functions as minimal programs, with their states numbered as the compiler numbers them.
// Numbers are read from their most significant digit.

#include "drivers/fivegen/schemes/program.hpp"
#include "kernels/policy/policy.hpp"

namespace cryptosweep::fivegen {

inline constexpr u64 max_base = 32;

/// Degree-compressed reads x1 y1 y2 x2 x3 ..., and matrix-compressed x1 y1 x2 y2 ...
enum class Variant : u8 { dc, mc };
inline constexpr std::array<std::string_view, 2> variant_names{"dc", "mc"};

/// The fewest digits, and at least one, that tell that many values apart.
u64 digits_for(const Integer& values, u64 base);

/// The comparison program. Its outputs are <, = and >, for x against y.
Program comparison(u64 base, u64 digits, Variant variant);
/// Whether x AND y AND z has a bit set, as 1 or 0. The base is a power of two.
Program three_dnf(u64 base, u64 digits);
/// A program of one column, which is zero only at the secret. Each digit is a position.
Program point_function(u64 base, std::span<const u64> secret);
/// Sahai and Zhandry's program of one column, with a step for each leaf and a position for each variable.
/// The leaves of `fixed` variables fold into their neighbours, which leaves those positions without steps.
Program formula_program(const policy::Policy& formula, const std::map<u64, bool>& fixed = {});

}  // namespace cryptosweep::fivegen

#pragma once

#include <array>
#include <string_view>

#include "kernels/ring/ring.hpp"

namespace cryptosweep::ring {

enum class ModulusKind : u8 { prime, composite };
inline constexpr std::array<std::string_view, 2> modulus_kind_names{"prime", "composite"};

/// The fewest bits with which ring_with finds a prime at that n.
u32 min_modulus_bits(u64 n);

/// A ring with q just below 2^bits: a prime, or a product of two or more distinct primes of at most 31 bits.
/// Each prime is 1 mod 2n. Throws BadInput if there is none.
Ring ring_with(u64 n, u32 bits, ModulusKind kind);

}  // namespace cryptosweep::ring

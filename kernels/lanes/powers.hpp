#pragma once

// Powers, roots and inverses in vector lanes.

#include "kernels/lanes/fp2.hpp"

namespace cryptosweep::lanes {

/// The exponent's words go from the lowest up.
Fp power(const Fp& x, std::span<const u64> exponent);

/// x^((p - 3) / 4), for p = 3 mod 4. Times x, it is a root of x if that is a square, and otherwise of -x.
Fp inverse_root(const Fp& x);

/// Inverts every lane of every element, with three products each and one inversion for all. Zero stays zero.
void invert_each(std::span<Fp> xs);
void invert_each(std::span<Fp2> xs);

}  // namespace cryptosweep::lanes

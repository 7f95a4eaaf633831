#pragma once

// The scalars of points, split as in split_scalars.hpp.

#include "kernels/pairing/bn638/field.hpp"

namespace cryptosweep::bn638 {

/// For G1, in 36z^3 + 18z^2 + 6z + 1 (Gallant, Lambert and Vanstone). Each part has at most 320 bits.
std::array<Integer, 2> split_in_two(const Fr& k);
/// For G2, in p (Galbraith and Scott). Each part has at most 161 bits.
std::array<Integer, 4> split_in_four(const Fr& k);

}  // namespace cryptosweep::bn638

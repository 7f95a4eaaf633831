#pragma once

// Runs of squares in F_p, where square roots spend their time.

#include <span>

#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// Each x becomes x^(2^count), and they take turns. For a p of six limbs on a CPU with BMI2 and ADX this is our own
/// code, which saves the subtraction that ends each square. Its twin, and the way elsewhere, is Fp::sqr.
void square_repeatedly(std::span<mcl::Fp> xs, u64 count);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)

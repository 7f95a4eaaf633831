#pragma once

// The Miller loop of the optimal ate pairing. Its values are right up to factors that final_power removes.

#include "kernels/pairing/bn638/point.hpp"

namespace cryptosweep::bn638 {

/// The product over the pairs, which share their squarings. Any point may be zero.
void millerLoopVec(Fp12& out, const G1* ps, const G2* qs, u64 count);

/// How many lines a point of G2 has.
u64 getPrecomputedQcoeffSize();
void precomputeG2(Fp6* lines, const G2& q);
void precomputedMillerLoop(Fp12& out, const G1& p, const Fp6* lines);

}  // namespace cryptosweep::bn638

#pragma once

// The experiment on the number-theoretic transform modulo x^n + 1 and a prime p. An Implementation has these:
//
//   name      inputs     result
//   forward   p, a       the values of a at the roots of x^n + 1, in any order
//   product   p, a, b    the coefficients of a b; only for a p of 50 bits
//
// Every number has 8 bytes, little-endian, and is below p. Both work in place, so they time copying their inputs too.

#include "drivers/peers/common/primitive.hpp"

namespace cryptosweep::peers {

harness::Experiment ntt_experiment(std::string name, const std::string& library,
                                   std::function<Implementation(const harness::Run&)> implementation_for);

}  // namespace cryptosweep::peers

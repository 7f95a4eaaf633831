#include "kernels/lattice/hardness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cryptosweep::lattice {

PrimalAttack::PrimalAttack(u64 n, double log2_modulus, double deviation) {
  using std::numbers::pi;
  const auto dimension = static_cast<double>(n + 1);
  double lattice = 0;
  for (;; ++block_size) {
    const auto beta = static_cast<double>(block_size);
    const double log_delta =
        (std::log2(beta / (2 * pi * std::numbers::e)) + std::log2(pi * beta) / beta) / (2 * (beta - 1));
    lattice = std::max(dimension, std::round(std::sqrt(dimension * log2_modulus / log_delta)));  // the attacker's best
    const double reach = (2 * beta - lattice) * log_delta + (1 - dimension / lattice) * log2_modulus;
    if (std::log2(deviation * std::sqrt(beta)) <= reach) break;
  }
  core_svp_bits = 0.292 * static_cast<double>(block_size);
  bits = core_svp_bits + 16.4 + std::log2(8 * lattice);
}

}  // namespace cryptosweep::lattice

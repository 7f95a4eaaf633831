#pragma once

// Garg, Gentry and Halevi's map, with the parameters of Albrecht, Cocis, Laguillaumie and Langlois (ASIACRYPT 2015).
// q is a product of word primes, and an encoding is its transform modulo each, so only encoding and the zero test
// transform anything. The paper has it in section 5.1.

#include "drivers/fivegen/schemes/parameters.hpp"

namespace cryptosweep::fivegen {

std::unique_ptr<SecretKey> gghlite_setup(const GghParameters& sizes, const Level& top, Backend backend,
                                         const Prg& coins);
std::unique_ptr<PublicKey> load_gghlite(Block id, Archive& archive, Backend backend);

}  // namespace cryptosweep::fivegen

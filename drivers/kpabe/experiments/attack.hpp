#pragma once

// The paper's encryption as it is printed, and the attack that opens it without a key. docs/kpabe.md has the algebra.
// Neither is in the scheme's library, so that nobody encrypts this way by mistake.

#include "drivers/kpabe/schemes/scheme.hpp"

namespace cryptosweep::kpabe {

/// Algorithm 4, with its r and s as one secret, in the stored form of Scheme::encrypt. For one rank.
void encrypt_as_printed(const Scheme& scheme, const PublicKey& mpk, const std::vector<bool>& x, const Message& message,
                        const Prg& coins, Storage& out);

/// The unknowns of the attack's linear system, which has n equations.
inline u64 attack_unknowns(const Sizes& sizes) { return (sizes.m() + 2) * (sizes.m() + 1) / 2 - 1; }

/// The message, if the ciphertext was made as printed. Of a repaired one it gives random bits.
/// Needs attack_unknowns <= n, and a prime modulus of at most max_elimination_bits.
Message recover_message(const Scheme& scheme, const PublicKey& mpk, const Ciphertext& ct);

}  // namespace cryptosweep::kpabe

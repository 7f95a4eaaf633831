#pragma once

// Under another setup's key a lattice ciphertext decrypts to a uniform residue, which often rounds to a result within
// the bound. So keys and ciphertexts carry a fingerprint of their setup, and decryption compares the two.

#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::fentec {

/// The leading bytes of a few entries of a public key. A master secret key gives the same entries but for their noise,
/// so neither master key has to store it. Two setups match by a chance of (3/256)^16, which is below 2^-102.
/// It guards against mistakes, and not against forgery.
class Fingerprint {
 public:
  static constexpr u64 entries = 16;

  /// The fingerprint of a key or ciphertext that was stored without one. It matches every other.
  Fingerprint() = default;
  /// The fingerprint of `entries` residues, whose noise is below q/256.
  Fingerprint(const bigint::Integers& residues, const bigint::Integer& q);

  /// The form that a key for y holds, so that a key whose y was changed matches nothing. Masking twice undoes it.
  Fingerprint masked_by(View y) const;
  /// Throws DecryptionFailed unless they are of one setup. `what` names the two objects.
  void require_match(const Fingerprint& other, std::string_view what) const;
  /// A stored object has a fingerprint if more than `bytes_after` bytes are left to read.
  void visit(Archive& archive, u64 bytes_after = 0);

 private:
  std::vector<u8> bytes_;
};

/// As y, it selects the first coordinate of a public key, from which a setup's fingerprint is taken.
inline constexpr std::array<i64, 1> first_coordinate{1};

}  // namespace cryptosweep::fentec

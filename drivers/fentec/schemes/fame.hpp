#pragma once

// FAME, ciphertext-policy ABE over any attribute names (Agrawal and Chase, 2017). It is secure only if no attribute
// labels two rows, so a key has numbered copies of each attribute and a policy's nth use takes the nth copy.

#include "drivers/fentec/schemes/abe.hpp"

namespace cryptosweep::fentec {

class Fame {
 public:
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group2> h;
    groups::FixedBases<pairing::TargetGroup> t;
  };
  struct SecretKey : SecretKeyKind {
    Scalars a, b, d;
  };
  struct FunctionKey : FunctionKeyKind {
    Attributes attributes;
    std::vector<G2> k_0;
    std::vector<G1> points;  ///< in threes: K', and then each copy of each attribute
  };
  struct Ciphertext : CiphertextKind {
    std::string policy;
    std::vector<G2> c_0;
    std::vector<G1> points;  ///< three for each row
    Bytes sealed;
  };

  /// What encryption needs of a policy. It depends on no key, so a policy that recurs is hashed once.
  struct HashedPolicy {
    std::string text;
    std::array<std::vector<G1>, 2> bases;  ///< that s_1 and s_2 multiply
  };

  Fame(Curve curve, u64 max_uses);

  void prepare();
  void prepare(PublicKey& mpk) const;

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, const Attributes& attributes, const Prg& coins) const;
  /// Throws BadInput if the policy names an attribute more than max_uses times.
  HashedPolicy hashed(std::string_view policy) const;
  Ciphertext encrypt(const PublicKey& mpk, const HashedPolicy& policy, std::span<const u8> payload,
                     const Prg& coins) const;
  /// The payload, or nothing if the attributes do not satisfy the policy. Throws DecryptionFailed if they only claim
  /// to.
  std::optional<Bytes> decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("fame ", max_uses_, " on ", name_of(curve_.curve())); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  pairing::Generators curve_;
  u64 max_uses_;
};

}  // namespace cryptosweep::fentec

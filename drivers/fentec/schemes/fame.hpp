#pragma once

// FAME, ciphertext-policy ABE over any attribute names (Agrawal and Chase, CCS 2017, Figure 3.1). The paper's g and h
// are g1 and g2, and its indices t, l, i and j count from 0 here.
// FAME is secure only if no label y is on two rows. So a label is a numbered copy of an attribute: a key has max_uses
// copies of each, and a policy's nth use takes the nth copy.

#include "drivers/fentec/schemes/abe.hpp"

namespace cryptosweep::fentec {

class Fame {
 public:
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group2> H;       ///< H_t = h^(a_t)
    groups::FixedBases<pairing::TargetGroup> T;  ///< T_t = e(g, h)^(d_t a_t + d_3)
  };
  struct SecretKey : SecretKeyKind {
    Scalars a, b, d;
  };
  /// sk_0, sk' and each sk_y have three points.
  struct FunctionKey : FunctionKeyKind {
    Attributes attributes;
    std::vector<G2> sk_0;
    std::vector<G1> sk_prime;
    Rows<G1> sk;  ///< sk_y for each copy of the first attribute, then of the second, and so on
  };
  /// ct_0 and each ct_i have three points.
  struct Ciphertext : CiphertextKind {
    std::string policy;
    std::vector<G2> ct_0;
    Rows<G1> ct;   ///< ct_i for each row of the policy's matrix M
    Bytes sealed;  ///< in place of ct': the payload under the key T_1^(s_1) T_2^(s_2)
  };

  /// What encryption needs of a policy. It depends on no key, so a policy that recurs is hashed once.
  struct HashedPolicy {
    std::string text;
    /// bases[t] lists the point that s_t raises in each ct_(i,l), row by row.
    std::array<std::vector<G1>, 2> bases;
    bool has_cofactors = false;  ///< which encryption then clears
  };

  Fame(Curve curve, u64 max_uses);

  void prepare();
  void prepare(PublicKey& mpk) const;

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, const Attributes& attributes, const Prg& coins) const;
  /// Throws BadInput if the policy names an attribute more than max_uses times.
  HashedPolicy hashed(std::string_view policy) const;
  /// The same, for a single encryption. It leaves the cofactors to that, where there are half as many points.
  HashedPolicy hashed_for_one_use(std::string_view policy) const;
  Ciphertext encrypt(const PublicKey& mpk, const HashedPolicy& policy, std::span<const u8> payload,
                     const Prg& coins) const;
  /// The payload, or nothing if the attributes do not satisfy the policy. Throws DecryptionFailed if they only claim
  /// to.
  std::optional<Bytes> decrypt(const FunctionKey& key, const Ciphertext& ciphertext) const;

  std::string label() const { return concat("fame ", max_uses_, " on ", name_of(curve_.curve())); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ciphertext) const;

 private:
  pairing::Generators curve_;
  u64 max_uses_;
};

}  // namespace cryptosweep::fentec

#pragma once

// Key-policy ABE over a fixed universe of attributes (Goyal, Pandey, Sahai and Waters, 2006), with ciphertexts
// in G1 and keys in G2. Selective. A policy may repeat an attribute.

#include "drivers/fentec/schemes/abe.hpp"

namespace cryptosweep::fentec {

class Gpsw {
 public:
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group1> T;      ///< T_j = g1^(t_j), for each attribute of the universe
    groups::FixedBase<pairing::TargetGroup> Y;  ///< e(g1, g2)^y
  };
  struct SecretKey : SecretKeyKind {
    Fr y;
    Scalars over_t;  ///< 1 / t_j
  };
  struct FunctionKey : FunctionKeyKind {
    std::string policy;
    std::vector<G2> D;  ///< D_i = g2^(M_i u / t_rho(i)), for each row of the policy's matrix M
    pairing::Lines lines = {};
  };
  struct Ciphertext : CiphertextKind {
    Attributes attributes;
    std::vector<G1> E;  ///< E_j = T_j^s, for each of the attributes
    Bytes sealed;       ///< in place of E': the payload under the key Y^s
  };

  Gpsw(Curve curve, Attributes universe);
  Gpsw(const Gpsw&) = delete;
  Gpsw& operator=(const Gpsw&) = delete;

  void prepare();
  void prepare(PublicKey& mpk) const;
  /// Builds nothing where a decryption needs few of the rows, as under an OR.
  u64 prepare(FunctionKey& key) const;

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  /// keygen and encrypt throw BadInput on an attribute outside the universe.
  FunctionKey keygen(const SecretKey& msk, std::string_view policy, const Prg& coins) const;
  Ciphertext encrypt(const PublicKey& mpk, const Attributes& attributes, std::span<const u8> payload,
                     const Prg& coins) const;
  /// The payload, or nothing if the attributes do not satisfy the policy. Throws DecryptionFailed if they only claim
  /// to.
  std::optional<Bytes> decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const;
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  u64 index_of(const std::string& attribute) const;

  pairing::Generators curve_;
  Attributes universe_;
  std::map<std::string_view, u64> indices_;
};

}  // namespace cryptosweep::fentec

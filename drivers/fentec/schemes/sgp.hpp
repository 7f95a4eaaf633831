#pragma once

// Quadratic forms x^T F y in the generic group model (Dufour Sans, Gay and Pointcheval, "Reading in the Dark", 2018,
// Figure 2).

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

class Sgp : public PairingScheme {
 public:
  /// Empty in the secret-key form.
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group1> s;
    groups::FixedBases<pairing::Group2> t;
  };
  struct SecretKey : SecretKeyKind {
    Scalars s;
    Scalars t;
  };
  struct FunctionKey : FunctionKeyKind {
    Vector F;
    G2 K;  ///< [s^T F t]_2
  };
  /// e(a_i, b_j) = [x_i y_j - gamma s_i t_j]_T, where a_i is (a[0][i], a[1][i]), and b_j likewise.
  struct Ciphertext : CiphertextKind {
    G1 gamma;
    std::array<std::vector<G1>, 2> a;  ///< a_i = [W^-T (x_i, gamma s_i)]_1
    std::array<std::vector<G2>, 2> b;  ///< b_j = [W (y_j, -t_j)]_2
  };

  Sgp(Curve curve, const QuadraticForm& shape, bool has_public_key)
      : Sgp(curve, shape, has_public_key, shape.result_bound()) {}

  using PairingScheme::prepare;
  void prepare(PublicKey& mpk) const;

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View F) const;
  Ciphertext encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const;
  /// The same ciphertext, more cheaply.
  Ciphertext encrypt(const SecretKey& msk, const VectorPair& message, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  bool encrypts_publicly() const { return has_public_key_; }
  std::string label() const { return label_of(has_public_key_ ? "public sgp" : "sgp", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 protected:
  /// For a scheme whose functions have a tighter bound.
  Sgp(Curve curve, const QuadraticForm& shape, bool has_public_key, i128 result_bound)
      : PairingScheme(curve, result_bound), shape_(shape), has_public_key_(has_public_key) {}

 private:
  struct Randomness;

  QuadraticForm shape_;
  bool has_public_key_;
};

}  // namespace cryptosweep::fentec

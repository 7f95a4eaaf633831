#pragma once

// A quadratic network on SGP ciphertexts of (x, x). The decryptor learns the model and every class's score,
// and no hidden value. A ciphertext is tied to no model.

#include "drivers/fentec/schemes/network.hpp"
#include "drivers/fentec/schemes/sgp.hpp"

namespace cryptosweep::fentec {

class EncryptedNetwork : private Sgp {
 public:
  struct FunctionKey : FunctionKeyKind {
    std::vector<G2> K;  ///< K_c = [sum_j D_cj (Ps)_j (Pt)_j]_2, for each class c
  };
  using Sgp::Ciphertext;
  using Sgp::SecretKey;

  EncryptedNetwork(Curve curve, QuadraticNetwork network);

  void prepare() { Sgp::prepare(); }
  using Sgp::prepare_logarithm;

  SecretKey setup(const Prg& coins) const { return Sgp::setup(coins).msk; }
  FunctionKey keygen(const SecretKey& msk) const;
  Ciphertext encrypt(const SecretKey& msk, const Vector& x, const Prg& coins) const;
  /// An encryption of (Px, Px), which anyone can compute.
  Ciphertext project(const Ciphertext& ct) const;
  /// The scores, from a projected ciphertext.
  Vector decrypt(const FunctionKey& key, const Ciphertext& projected) const;

  using Sgp::label;
  using Sgp::visit;
  void visit(Archive& archive, FunctionKey& key) const { archive.items(group2, key.K, network_.classes()); }

 private:
  QuadraticNetwork network_;
  Vector score_bounds_;
};

}  // namespace cryptosweep::fentec

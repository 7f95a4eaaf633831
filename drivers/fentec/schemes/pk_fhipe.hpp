#pragma once

// Public-key inner products for the vectors x = Mt. A key shows no more of y than M^T y (Gay, PKC 2020).
// partial_hiding.hpp has the formulas.

#include "drivers/fentec/schemes/partial_hiding.hpp"

namespace cryptosweep::fentec {

/// A public matrix of integers, by its entries that are not zero.
struct SparseMatrix {
  struct Entry {
    u64 row;
    u64 column;
    i64 value;
  };

  /// Throws BadInput if an entry of the result passes 2^62.
  Vector times(View t) const;

  u64 rows;
  u64 columns;
  std::vector<Entry> entries;
};

class PkFhipe : public PairingScheme {
 public:
  struct PublicKey : PublicKeyKind {
    PartialHiding::Masks masks;
    Rows<G1> VM;  ///< [V^T M]_1, which has two rows
  };
  struct SecretKey : SecretKeyKind {
    PartialHiding secret;
  };
  struct FunctionKey : FunctionKeyKind {
    std::vector<G2> K;
    pairing::Lines lines = {};
  };
  struct Ciphertext : CiphertextKind {
    std::vector<G1> c;
  };

  PkFhipe(Curve curve, const InnerProduct& shape, SparseMatrix M);

  using PairingScheme::prepare;
  void prepare(PublicKey& mpk) const { groups::prepare_each(mpk.masks, Fr::getBitSize()); }
  u64 prepare(FunctionKey& key) const { return prepare_lines(key.lines, key.K); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const;
  /// Encrypts Mt, to which the bound applies.
  Ciphertext encrypt(const PublicKey& mpk, View t, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const;
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const { msk.secret.visit(archive, M_.rows); }
  void visit(Archive& archive, FunctionKey& key) const {
    archive.items(group2, key.K, points());
    visit_lines(archive, key.lines);
  }
  void visit(Archive& archive, Ciphertext& ct) const { archive.items(group1, ct.c, points()); }

 private:
  u64 points() const { return M_.rows + PartialHiding::extra_points; }

  InnerProduct shape_;
  SparseMatrix M_;
};

}  // namespace cryptosweep::fentec

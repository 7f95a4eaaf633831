#pragma once

// Multi-input inner products that hide y too (Datta, Okamoto and Tomida, 2018), from k-Lin. There are no labels,
// so any ciphertexts of different clients combine.

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

class FhMultiIpe {
 public:
  /// Some columns of a matrix, one after another.
  using Columns = Scalars;

  struct PublicKey : PublicKeyKind {
    GT mu = {};
    groups::DiscreteLog<pairing::TargetGroup> logarithm = {};
  };
  struct SecretKey : SecretKeyKind {
    std::vector<Columns> clients;    ///< what each holds of its A_i
    std::vector<Columns> authority;  ///< what keys need of each dual
  };
  struct FunctionKey : FunctionKeyKind {
    std::vector<G2> points;
  };
  struct Ciphertext : CiphertextKind {
    std::vector<G1> points;  ///< every client's, end to end
  };

  /// `shape` is of all the clients' vectors, end to end.
  FhMultiIpe(Curve curve, const InnerProduct& shape, u64 clients, u64 k);

  void prepare() { curve_.prepare(); }
  void prepare(PublicKey& mpk) const { mpk.logarithm.prepare(bound_); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const;
  /// One client's points, for its own part of x.
  std::vector<G1> encrypt_own(const Columns& client, View x, const Prg& coins) const;
  /// Encrypts for every client in turn.
  Ciphertext encrypt(const SecretKey& msk, View x, const Prg& coins) const;
  i64 decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const {
    return concat("fh-multi-ipe ", clients_, " ", k_, " on ", name_of(curve_.curve()), ", ", shape_.label());
  }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const { archive.items(group2, key.points, clients_ * dimension_); }
  void visit(Archive& archive, Ciphertext& ct) const { archive.items(group1, ct.points, clients_ * dimension_); }

 private:
  Scalars combination(const Columns& columns, std::span<const Fr> weights) const;

  pairing::Generators curve_;
  InnerProduct shape_;
  u64 clients_;
  u64 k_;
  Domain own_;
  u64 dimension_;
  i64 bound_;
};

}  // namespace cryptosweep::fentec

#pragma once

// Multi-input inner products that hide y too (Datta, Okamoto and Tomida, PKC 2018, Section 3.1), from k-Lin.
// There are no labels, so any ciphertexts of different clients combine.
// Client i has m coordinates, a random basis B_i and its dual B*_i = mu B_i^-T. The zeros below carry the proof.

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

class FhMultiIpe {
 public:
  /// Some columns of a matrix, one after another.
  using Columns = Scalars;

  struct PublicKey : PublicKeyKind {
    GT g_T = {};  ///< [mu]_T
    groups::DiscreteLog<pairing::TargetGroup> logarithm = {};
  };
  /// A hat marks the columns of a basis that k_i or c_i uses.
  struct SecretKey : SecretKeyKind {
    std::vector<Columns> B_hat;       ///< client i holds the ith
    std::vector<Columns> B_star_hat;  ///< the authority holds all
  };
  struct FunctionKey : FunctionKeyKind {
    Rows<G2> k;  ///< k_i = [B*_i (y_i, 0^m, r_i, gamma_i, 0^k, 0)]_2, where the r_i add up to zero
    pairing::Lines lines = {};
  };
  struct Ciphertext : CiphertextKind {
    Rows<G1> c;  ///< c_i = [B_i (x_i, 0^m, 1, 0^(k-1), phi_i, 0)]_1
  };

  /// `shape` is of all the clients' vectors, end to end.
  FhMultiIpe(Curve curve, const InnerProduct& shape, u64 clients, u64 k);

  void prepare() { curve_.prepare(); }
  void prepare(PublicKey& mpk) const { mpk.logarithm.prepare(bound_); }
  u64 prepare(FunctionKey& key) const { return prepare_lines(key.lines, joined<G2>(key.k)); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const;
  /// One client's c_i, for its own part of x.
  std::vector<G1> encrypt_own(const Columns& B_hat, View x, const Prg& coins) const;
  /// Encrypts for every client in turn.
  Ciphertext encrypt(const SecretKey& msk, View x, const Prg& coins) const;
  i64 decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const {
    return concat("fh-multi-ipe ", clients_, " ", k_, " on ", name_of(curve_.curve()), ", ", shape_.label());
  }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const {
    visit_rows(archive, group2, key.k, clients_, dimension_);
    visit_lines(archive, key.lines);
  }
  void visit(Archive& archive, Ciphertext& ct) const { visit_rows(archive, group1, ct.c, clients_, dimension_); }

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

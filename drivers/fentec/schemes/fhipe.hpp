#pragma once

// Secret-key inner products that hide y too (Kim, Lewi, Mandal, Montgomery, Roy and Wu, SCN 2018, Section 3), with
// ciphertexts in G1. Two more coordinates, (1, 0) on x and (0, 1) on y, keep a zero vector from showing.

#include "drivers/fentec/schemes/basis.hpp"

namespace cryptosweep::fentec {

class Fhipe {
 public:
  struct PublicKey : PublicKeyKind {};
  struct SecretKey : SecretKeyKind {
    RandomBasis B;  ///< which also gives B* = det(B) B^-T
  };
  struct FunctionKey : FunctionKeyKind {
    G2 K_1;                     ///< [alpha det(B)]_2
    std::vector<G2> K_2;        ///< [alpha B y]_2
    pairing::Lines lines = {};  ///< of K_2
  };
  struct Ciphertext : CiphertextKind {
    G1 C_1;               ///< [beta]_1
    std::vector<G1> C_2;  ///< [beta B* x]_1
  };

  Fhipe(Curve curve, const InnerProduct& shape)
      : curve_(curve), shape_(shape), bound_(checked_discrete_log_bound(shape.result_bound())) {}

  void prepare() { curve_.prepare(); }
  u64 prepare(FunctionKey& key) const { return prepare_lines(key.lines, key.K_2); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const { return {{}, {{}, {dimension(), coins}}}; }
  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const;
  Ciphertext encrypt(const SecretKey& msk, View x, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("fhipe on ", name_of(curve_.curve()), ", ", shape_.label()); }
  void visit(Archive&, PublicKey&) const {}
  void visit(Archive& archive, SecretKey& msk) const { msk.B.visit(archive, dimension()); }
  void visit(Archive& archive, FunctionKey& key) const {
    visit_together(archive, group2, {&key.K_1}, key.K_2, dimension());
    visit_lines(archive, key.lines);
  }
  void visit(Archive& archive, Ciphertext& ct) const {
    visit_together(archive, group1, {&ct.C_1}, ct.C_2, dimension());
  }

 private:
  u64 dimension() const { return shape_.length() + 2; }

  pairing::Generators curve_;
  InnerProduct shape_;
  i64 bound_;
};

}  // namespace cryptosweep::fentec

#pragma once

// Secret-key inner products that hide y too (Kim, Lewi, Mandal, Montgomery, Roy and Wu, 2018), with ciphertexts
// in G1. Two more coordinates, (1, 0) on x and (0, 1) on y, keep a zero vector from showing.

#include "drivers/fentec/schemes/basis.hpp"

namespace cryptosweep::fentec {

class Fhipe {
 public:
  struct PublicKey : PublicKeyKind {};
  struct SecretKey : SecretKeyKind {
    RandomBasis basis;
  };
  /// The first point of each pairs to the base of the logarithm, which so is new each time and can have no table.
  struct FunctionKey : FunctionKeyKind {
    std::vector<G2> points;
  };
  struct Ciphertext : CiphertextKind {
    std::vector<G1> points;
  };

  Fhipe(Curve curve, const InnerProduct& shape)
      : curve_(curve), shape_(shape), bound_(checked_discrete_log_bound(shape.result_bound())) {}

  void prepare() { curve_.prepare(); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const { return {{}, {{}, {dimension(), coins}}}; }
  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const;
  Ciphertext encrypt(const SecretKey& msk, View x, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("fhipe on ", name_of(curve_.curve()), ", ", shape_.label()); }
  void visit(Archive&, PublicKey&) const {}
  void visit(Archive& archive, SecretKey& msk) const { msk.basis.visit(archive, dimension()); }
  void visit(Archive& archive, FunctionKey& key) const { archive.items(group2, key.points, 1 + dimension()); }
  void visit(Archive& archive, Ciphertext& ct) const { archive.items(group1, ct.points, 1 + dimension()); }

 private:
  u64 dimension() const { return shape_.length() + 2; }

  pairing::Generators curve_;
  InnerProduct shape_;
  i64 bound_;
};

}  // namespace cryptosweep::fentec

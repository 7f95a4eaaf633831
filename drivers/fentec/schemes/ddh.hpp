#pragma once

// Inner products from DDH: adaptive (Agrawal, Libert and Stehle, 2016), or selective (Abdalla, Bourse,
// De Caro and Pointcheval, 2015), which is the same without h.

#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/groups/discrete_log.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/groups/modular.hpp"
#include "kernels/groups/p256.hpp"

namespace cryptosweep::fentec {

/// The scheme over groups::QuadraticResidues or groups::P256.
template <class Group>
class Ddh {
 public:
  using Element = typename Group::Element;
  using Integers = bigint::Integers;

  struct PublicKey : PublicKeyKind {
    groups::FixedBases<Group> bases;  ///< h if adaptive, and then each h_i
  };
  struct SecretKey : SecretKeyKind {
    std::vector<Integers> vectors;  ///< s, and t if adaptive
  };
  struct FunctionKey : FunctionKeyKind {
    Vector y;
    Integers products;  ///< of y with each secret vector
  };
  struct Ciphertext : CiphertextKind {
    std::vector<Element> elements;  ///< g^r, h^r if adaptive, and then each g^(x_i) h_i^r
  };

  Ddh(const Group& group, const InnerProduct& shape, bool is_adaptive);

  void prepare() { g_.prepare(bigint::bit_length(scalars_.modulus), groups::generator_entries); }
  void prepare_logarithm() { logarithm_.prepare(bound_); }
  void prepare(PublicKey& mpk) const { groups::prepare_each(mpk.bases, bigint::bit_length(scalars_.modulus)); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y) const;
  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("ddh ", secrets_, " in ", group_.name(), ", ", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  Group group_;
  InnerProduct shape_;
  i64 bound_;
  u64 secrets_;
  bigint::ResidueCodec scalars_;
  groups::FixedBase<Group> g_;
  groups::DiscreteLog<Group> logarithm_;
};

extern template class Ddh<groups::QuadraticResidues>;
extern template class Ddh<groups::P256>;

}  // namespace cryptosweep::fentec

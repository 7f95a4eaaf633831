#pragma once

// Inner products from DDH: adaptive (Agrawal, Libert and Stehle, 2016), or selective (Abdalla, Bourse,
// De Caro and Pointcheval, 2015), which is the same without h, t and D. The papers encrypt y and make keys for x.

#include "drivers/fentec/schemes/parts.hpp"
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
    std::optional<groups::FixedBase<Group>> h;
    groups::FixedBases<Group> h_i;  ///< g^(s_i) h^(t_i)
  };
  struct SecretKey : SecretKeyKind {
    Integers s;
    Integers t;  ///< empty if selective
  };
  struct FunctionKey : FunctionKeyKind {
    Vector y;
    bigint::Integer s_y;                 ///< <s, y>
    std::optional<bigint::Integer> t_y;  ///< <t, y>
  };
  struct Ciphertext : CiphertextKind {
    Element C;                 ///< g^r
    std::optional<Element> D;  ///< h^r
    std::vector<Element> E;    ///< E_i = g^(x_i) h_i^r
  };

  Ddh(const Group& group, const InnerProduct& shape, bool is_adaptive);

  void prepare() { g_.prepare(bigint::bit_length(scalars_.modulus), groups::generator_table); }
  void prepare_logarithm() { logarithm_.prepare(bound_); }
  void prepare(PublicKey& mpk) const { prepare_together<Group>(bigint::bit_length(scalars_.modulus), mpk.h, mpk.h_i); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y) const;
  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const {
    return concat("ddh ", is_adaptive_ ? 2 : 1, " in ", group_.name(), ", ", shape_.label());
  }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 protected:
  /// Whether to visit a part that only the adaptive scheme has. Makes room for it when reading.
  template <class T>
  bool has_part(const Archive& archive, std::optional<T>& part) const;

  Group group_;
  InnerProduct shape_;
  i64 bound_;
  bool is_adaptive_;
  bigint::ResidueCodec scalars_;
  groups::FixedBase<Group> g_;
  groups::DiscreteLog<Group> logarithm_;
};

extern template class Ddh<groups::QuadraticResidues>;
extern template class Ddh<groups::P256>;

}  // namespace cryptosweep::fentec

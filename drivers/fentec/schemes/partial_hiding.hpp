#pragma once

// The core of Gay's partially function-hiding inner product (2020), for vectors of any scalars.
// pk_fhipe.hpp and quad.hpp each give it a matrix M, whose column space holds what can be encrypted.

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

class PartialHiding {
 public:
  /// [a]_1 and [Ua]_1, with a = (1, a_2).
  using Masks = groups::FixedBases<pairing::Group1>;
  static constexpr u64 extra_points = 4;

  PartialHiding() = default;
  PartialHiding(u64 length, WordStream& random);

  /// The discrete logarithms of the Masks.
  Scalars mask_logarithms(WordStream& random) const;
  /// One of the two columns of V, whose products with M are public.
  const Scalars& v(u64 column) const { return v_[column]; }
  std::vector<G2> key_for(const pairing::Generators& curve, std::span<const Fr> y, const Prg& coins) const;
  /// The ciphertext from [V^T x]_1 and [x]_1. Its pairing with a key is [<x, y>]_T.
  static std::vector<G1> encrypt(const Masks& masks, std::span<const G1> vx, std::span<const G1> x, WordStream& random);

  void visit(Archive& archive, u64 length);

 private:
  Fr b_2_ = {};
  std::array<Scalars, 2> u_;
  std::array<Scalars, 2> v_;
};

}  // namespace cryptosweep::fentec

#pragma once

// The core of Gay's partially function-hiding inner product (PKC 2020, Figure 8), for vectors of any scalars.
// pk_fhipe.hpp and quad.hpp each give it a matrix M, whose column space holds what can be encrypted.

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

/// The master secret key: b = (1, b_2), and U and V of two columns each.
class PartialHiding {
 public:
  /// The vector [(a, Ua)]_1 with a = (1, a_2), which is the part of the public key that does not depend on M.
  using Masks = groups::FixedBases<pairing::Group1>;
  static constexpr u64 extra_points = 4;

  PartialHiding() = default;
  PartialHiding(u64 length, WordStream& random);

  /// Draws a, and gives (a, Ua).
  Scalars mask_logarithms(WordStream& random) const;
  /// A column of V, whose product with M is public.
  const Scalars& V(u64 column) const { return V_[column]; }
  /// K = [(-U^T kappa, kappa)]_2, where kappa = (s b, y + s V b).
  std::vector<G2> key_for(const pairing::Generators& curve, std::span<const Fr> y, const Prg& coins) const;
  /// c = [r (a, Ua) + (0, 0, -V^T x, x)]_1, from [V^T x]_1 and [x]_1. Then e(c, K) = [<x, y>]_T.
  static std::vector<G1> encrypt(const Masks& masks, std::span<const G1> Vx, std::span<const G1> x, WordStream& random);

  void visit(Archive& archive, u64 length);

 private:
  Fr b_2_ = {};
  std::array<Scalars, 2> U_;
  std::array<Scalars, 2> V_;
};

}  // namespace cryptosweep::fentec

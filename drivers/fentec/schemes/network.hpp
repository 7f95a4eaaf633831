#pragma once

#include "drivers/fentec/schemes/vectors.hpp"

namespace cryptosweep::fentec {

/// A network in integers whose activation is squaring: score_c = the sum over j of D_cj (Px)_j^2.
struct QuadraticNetwork {
  u64 hidden() const { return p.size() / inputs; }
  u64 classes() const { return d.size() / hidden(); }
  /// Every class's score, computed in the clear.
  Vector scores(View x) const;
  /// The bound on a class's score, over all inputs from 0 to input_bound.
  i128 score_bound(u64 c) const;

  u64 inputs;
  i64 input_bound;
  Vector p;  ///< row by row
  Vector d;
};

}  // namespace cryptosweep::fentec

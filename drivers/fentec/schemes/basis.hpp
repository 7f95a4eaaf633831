#pragma once

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

/// A random invertible matrix A, kept as its factors LU so that nothing costs more than its size.
/// It is within dimension/q of uniform.
class RandomBasis {
 public:
  RandomBasis() = default;
  RandomBasis(u64 dimension, const Prg& coins);

  const Fr& determinant() const { return determinant_; }
  /// A v
  Scalars times(std::span<const Fr> v) const;
  /// A^-T v
  Scalars dual_times(Scalars v) const;

  void visit(Archive& archive, u64 dimension);

 private:
  std::span<const Fr> row(u64 i) const { return std::span(factors_).subspan(i * dimension_, dimension_); }
  void invert_diagonal();

  u64 dimension_ = 0;
  Scalars factors_;  ///< L below the diagonal, whose own diagonal is ones, and U from there on
  Scalars inverse_diagonal_;
  Fr determinant_ = {};
};

}  // namespace cryptosweep::fentec

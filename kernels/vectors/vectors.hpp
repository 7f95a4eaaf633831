#pragma once

// Bounded integer vectors, and the linear and quadratic functions of them.

#include "kernels/io/archive.hpp"

namespace cryptosweep::vectors {

using Vector = std::vector<i64>;
using View = std::span<const i64>;

std::string format_value(i128 value);

/// The Codec of an integer from -bound to bound, which is below 2^55.
struct EntryCodec {
  u64 bytes() const { return ceil_div(std::bit_width(2 * magnitude(bound)), 8); }
  void encode(i64 entry, u8* out) const;
  i64 decode(const u8* in) const;

  i64 bound;
};

/// Vectors of `length` entries from -bound to bound.
struct Domain {
  static constexpr u64 max_length = 1 << 20;
  static constexpr i64 max_bound = i64{1} << 40;

  /// Throws BadInput beyond the limits.
  Domain(u64 entries, i64 largest);

  /// Throws BadInput, with `name` in its message, unless the vector is one of these.
  void check(View vector, std::string_view name) const;
  /// Each client's part. Throws BadInput unless they can all have the same length.
  Domain share_of(u64 clients) const;
  void visit(Archive& archive, Vector& vector) const { archive.items(EntryCodec{bound}, vector, length); }
  std::string label() const { return concat(length, " within ", bound); }

  u64 length;
  i64 bound;
};

/// The inner product of a message x with a function y.
struct InnerProduct {
  InnerProduct(u64 length, i64 x_bound, i64 y_bound) : x(length, x_bound), y(length, y_bound) {}
  InnerProduct(u64 length, i64 bound) : InnerProduct(length, bound, bound) {}

  u64 length() const { return x.length; }
  i128 result_bound() const { return i128{x.bound} * y.bound * x.length; }
  /// A modulus for results, so that one beyond the bound, either way, is no valid result.
  i128 result_modulus() const { return 2 * result_bound() + 3; }
  std::string label() const { return concat(x.label(), " by ", y.label()); }

  Domain x;
  Domain y;
};

/// x^T F y, for a message (x, y) and a function F, which is listed row by row.
struct QuadraticForm {
  QuadraticForm(u64 rows, u64 columns, i64 bound, i64 matrix_bound)
      : x(rows, bound), y(columns, bound), matrix(rows * columns, matrix_bound) {}

  /// The bound on a result, which is tighter for a given matrix. It saturates far above what a logarithm finds.
  i128 result_bound() const { return bound_for(i128{matrix.bound} * matrix.length); }
  i128 result_bound(View given) const;
  std::string label() const { return concat(x.label(), " by ", matrix.label(), " by ", y.label()); }
  /// F^T, row by row.
  Vector transposed(View given) const;

  Domain x;
  Domain y;
  Domain matrix;

 private:
  i128 bound_for(i128 sum_of_sizes) const;
};

struct VectorPair {
  Vector x;
  Vector y;
};

}  // namespace cryptosweep::vectors

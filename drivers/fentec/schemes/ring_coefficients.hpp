#pragma once

// Between the ring engine's polynomials and their coefficients as integers.

#include "kernels/bigint/integer.hpp"
#include "kernels/ring/cpu_engine.hpp"

namespace cryptosweep::fentec {

/// Writes a polynomial from its n coefficients, which are i64 or i128, and below q/2 in size.
template <class Coefficient>
void write_polynomial(const ring::Ring& ring, const Coefficient* coefficients, u32* poly);

template <class Coefficient>
ring::Row polynomial_of(const ring::CpuEngine& engine, const Coefficient* coefficients) {
  ring::Row row = engine.row(1);
  write_polynomial(engine.ring(), coefficients, row.poly(0));
  return row;
}

bigint::Integer coefficient_of(const ring::Ring& ring, const u32* poly, u64 j);
/// The coefficients of a polynomial, which are below 2^127 in size.
std::vector<i128> short_coefficients(const ring::Ring& ring, const u32* poly);

/// A polynomial r, ready for single coefficients of its products. Each is a sum of n terms, so a few of them cost less
/// than the transforms of a whole product.
class ShortFactor {
 public:
  /// r's coefficients are below 2^126 in size.
  ShortFactor(const ring::Ring& ring, const u32* r);

  /// Coefficient v of u r, but for a multiple of q.
  bigint::Integer coefficient_of_product(const u32* u, u64 v) const;

 private:
  u64 n_;
  u64 words_;
  /// r_(n-1), ..., r_0 and then their negatives, as one or two signed digits in base 2^64, the lowest first.
  std::vector<std::vector<i64>> digits_;
};

}  // namespace cryptosweep::fentec

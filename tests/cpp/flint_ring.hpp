#pragma once

// Z_q[x]/(x^n + 1) in FLINT: the oracle of every fast product.

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <gtest/gtest.h>

#include <utility>

#include "kernels/ring/engine.hpp"

namespace cryptosweep::testing {

class Number {
 public:
  explicit Number(i64 value = 0) { fmpz_init_set_si(value_, value); }
  Number(const Number& other) { fmpz_init_set(value_, other.value_); }
  Number& operator=(const Number&) = delete;
  ~Number() { fmpz_clear(value_); }
  operator fmpz*() { return value_; }
  operator const fmpz*() const { return value_; }

 private:
  fmpz_t value_;
};

class Poly {
 public:
  Poly() { fmpz_poly_init(value_); }
  Poly(const Poly& other) : Poly() { fmpz_poly_set(value_, other.value_); }
  Poly& operator=(const Poly&) = delete;
  ~Poly() { fmpz_poly_clear(value_); }
  operator fmpz_poly_struct*() { return value_; }
  operator const fmpz_poly_struct*() const { return value_; }
  friend bool operator==(const Poly& a, const Poly& b) { return fmpz_poly_equal(a, b) != 0; }

  Number at(u64 j) const {
    Number coefficient;
    fmpz_poly_get_coeff_fmpz(coefficient, value_, static_cast<slong>(j));
    return coefficient;
  }
  void set(u64 j, const Number& coefficient) { fmpz_poly_set_coeff_fmpz(value_, static_cast<slong>(j), coefficient); }
  void add_product(const Poly& a, const Poly& b) {
    Poly product;
    fmpz_poly_mul(product, a, b);
    fmpz_poly_add(value_, value_, product);
  }

 private:
  fmpz_poly_t value_;
};

/// From two's complement words that lie `stride` apart.
inline Number number_at(const u32* words, u64 count, u64 stride) {
  Number number(static_cast<i32>(words[(count - 1) * stride]));
  for (u64 i = count - 1; i-- > 0;) {
    fmpz_mul_2exp(number, number, 32);
    fmpz_add_ui(number, number, words[i * stride]);
  }
  return number;
}

class FlintRing {
 public:
  explicit FlintRing(const ring::Ring& ring) : q(number_at(ring.q, ring.words, 1)), ring_(ring) {}

  Poly read(const ring::Row& row, u64 index) const {
    Poly poly;
    for (u64 j = 0; j < ring_.n; ++j) poly.set(j, number_at(row.poly(index) + j, ring_.words, ring_.n));
    return poly;
  }

  /// With centred coefficients.
  Poly reduced(const Poly& poly) const {
    Poly low = poly;
    Poly high;
    fmpz_poly_shift_right(high, poly, ring_.n);
    fmpz_poly_truncate(low, ring_.n);
    fmpz_poly_sub(low, low, high);
    fmpz_poly_scalar_smod_fmpz(low, low, q);
    return low;
  }

  /// By division with remainder, from the lowest digit up.
  std::vector<Poly> digits_of(const Poly& poly, ring::Digits digits) const {
    using Kind = ring::Digits::Kind;
    const i64 base = i64{1} << digits.bits;
    std::vector<Poly> all(digits.count);
    for (u64 j = 0; j < ring_.n; ++j) {
      Number rest = poly.at(j);
      if (digits.kind == Kind::binary) fmpz_mod(rest, rest, q);
      i64 carry = 0;
      for (Poly& each : all) {
        auto digit = static_cast<i64>(fmpz_fdiv_ui(rest, base));
        if (digits.kind == Kind::naf && fmpz_fdiv_ui(rest, 4) == 3) digit = -1;
        fmpz_sub_si(rest, rest, digit);
        fmpz_divexact_si(rest, rest, base);
        if (digits.kind == Kind::balanced) {
          const i64 next = 2 * digit >= base ? 1 : 0;
          digit += std::exchange(carry, next) - next * base;
        }
        each.set(j, Number(digit));
      }
      EXPECT_EQ(fmpz_cmp_si(rest, -carry), 0) << "the digits do not add up to the coefficient";
    }
    return all;
  }

  const Number q;

 private:
  const ring::Ring& ring_;
};

}  // namespace cryptosweep::testing

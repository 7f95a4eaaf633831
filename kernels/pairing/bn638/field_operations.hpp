#pragma once

#include <ostream>

#include "kernels/core/secrets.hpp"

namespace cryptosweep::bn638 {

/// What follows from a field's +, -, *, squared, inverted and getStr. In the static forms `out` may be an operand.
template <class Field>
struct FieldOperations {
  static void add(Field& out, const Field& x, const Field& y) { out = x + y; }
  static void sub(Field& out, const Field& x, const Field& y) { out = x - y; }
  static void mul(Field& out, const Field& x, const Field& y) { out = x * y; }
  static void mul2(Field& out, const Field& x) { out = x + x; }
  static void neg(Field& out, const Field& x) { out = -x; }
  static void sqr(Field& out, const Field& x) { out = x.squared(); }
  static void inv(Field& out, const Field& x) { out = x.inverted(); }

  friend Field operator/(const Field& x, const Field& y) { return x * y.inverted(); }
  friend Field& operator+=(Field& x, const Field& y) { return x = x + y; }
  friend Field& operator-=(Field& x, const Field& y) { return x = x - y; }
  friend Field& operator*=(Field& x, const Field& y) { return x = x * y; }
  friend Field& operator/=(Field& x, const Field& y) { return x = x / y; }
  friend std::ostream& operator<<(std::ostream& out, const Field& x) { return out << x.getStr(); }

  Field doubled() const { return static_cast<const Field&>(*this) + static_cast<const Field&>(*this); }
  Field tripled() const { return doubled() + static_cast<const Field&>(*this); }
};

/// The inverse of each element, with one inversion for all. Zero stays zero, and `out` may be exactly `in`.
template <class Field>
void invVec(Field* out, const Field* in, u64 count) {
  const auto is_own_inverse = [](const Field& x) { return x.isZero() || x.isOne(); };
  SecretVector<Field> products_before(count);
  Field product = 1;
  for (u64 i = 0; i < count; ++i) {
    products_before[i] = product;
    if (!is_own_inverse(in[i])) product *= in[i];
  }
  Field inverted = product.inverted();
  for (u64 i = count; i-- > 0;) {
    const Field x = in[i];
    out[i] = is_own_inverse(x) ? x : inverted * products_before[i];
    if (!is_own_inverse(x)) inverted *= x;
  }
}

}  // namespace cryptosweep::bn638

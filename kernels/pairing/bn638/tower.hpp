#pragma once

// F_p^2 = F_p[i] with i^2 = -1, F_p^6 = F_p^2[v] with v^3 = xi = 2 + i, and F_p^12 = F_p^6[w] with w^2 = v.
// The inverse of zero is zero.

#include "kernels/pairing/bn638/field.hpp"

namespace cryptosweep::bn638 {

/// a + bi
struct Fp2 : FieldOperations<Fp2> {
  Fp a;
  Fp b;

  Fp2() = default;
  Fp2(i64 value) : a(value), b{} {}
  Fp2(const Fp& a, const Fp& b) : a(a), b(b) {}

  Fp* getFp0() { return &a; }
  const Fp* getFp0() const { return &a; }
  const u64* getUnit() const { return a.getUnit(); }
  std::string getStr(int base = 10) const { return a.getStr(base) + " " + b.getStr(base); }
  bool isZero() const { return a.isZero() && b.isZero(); }
  bool isOne() const { return a.isOne() && b.isZero(); }
  /// What tells it from its negative in an encoding.
  bool isOdd() const { return (a.isZero() ? b : a).isOdd(); }
  bool operator==(const Fp2& y) const { return a == y.a && b == y.b; }

  Fp2 operator+(const Fp2& y) const;
  Fp2 operator-(const Fp2& y) const;
  Fp2 operator-() const { return {-a, -b}; }
  Fp2 operator*(const Fp2& y) const;
  Fp2 squared() const;
  Fp2 inverted() const;
  Fp2 scaled(const Fp& factor) const { return {a * factor, b * factor}; }
  Fp2 times_xi() const { return {a.doubled() - b, a + b.doubled()}; }
  static void mul_xi(Fp2& out, const Fp2& x) { out = x.times_xi(); }
  Fp2 conjugated() const { return {a, -b}; }
};

/// w^(k(p - 1)) for k below 6, by which raising to the power p multiplies w^k.
const Fp2& frobenius_factor(u64 k);

/// a + bv + cv^2
struct Fp6 : FieldOperations<Fp6> {
  Fp2 a;
  Fp2 b;
  Fp2 c;

  Fp6() = default;
  Fp6(const Fp2& a, const Fp2& b, const Fp2& c) : a(a), b(b), c(c) {}

  const Fp* getFp0() const { return a.getFp0(); }
  std::string getStr(int base = 10) const { return a.getStr(base) + " " + b.getStr(base) + " " + c.getStr(base); }
  bool operator==(const Fp6& y) const { return a == y.a && b == y.b && c == y.c; }

  Fp6 operator+(const Fp6& y) const;
  Fp6 operator-(const Fp6& y) const;
  Fp6 operator-() const { return {-a, -b, -c}; }
  Fp6 operator*(const Fp6& y) const;
  Fp6 squared() const { return *this * *this; }
  Fp6 inverted() const;
  Fp6 times_v() const { return {c.times_xi(), a, b}; }
};

/// a + bw
struct Fp12 : FieldOperations<Fp12> {
  Fp6 a;
  Fp6 b;

  Fp12() = default;
  Fp12(i64 value) : a(value, 0, 0), b{} {}
  Fp12(const Fp6& a, const Fp6& b) : a(a), b(b) {}

  std::string getStr(int base = 10) const { return a.getStr(base) + " " + b.getStr(base); }
  bool isZero() const { return *this == 0; }
  bool isOne() const { return *this == 1; }
  bool operator==(const Fp12& y) const { return a == y.a && b == y.b; }

  Fp12 operator+(const Fp12& y) const { return {a + y.a, b + y.b}; }
  Fp12 operator-(const Fp12& y) const { return {a - y.a, b - y.b}; }
  Fp12 operator*(const Fp12& y) const;
  /// Times l0 + l1 w + l3 w^3, in 13 products of F_p^2 and not 18.
  Fp12 times_line(const Fp2& l0, const Fp2& l1, const Fp2& l3) const;
  Fp12 squared() const;
  Fp12 inverted() const;
  /// To the power p.
  Fp12 frobenius() const;
  /// To the power p^6, which in GT is the inverse.
  Fp12 conjugated() const { return {a, -b}; }
  static void unitaryInv(Fp12& out, const Fp12& x) { out = x.conjugated(); }
  static void Frobenius(Fp12& out, const Fp12& x) { out = x.frobenius(); }
  static void Frobenius2(Fp12& out, const Fp12& x) { out = x.frobenius().frobenius(); }

  /// These give the bytes that they used, or zero if there are too few or a number is not below p. See encoding.cpp.
  u64 serialize(u8* out, u64 room) const;
  u64 deserialize(const u8* in, u64 size);
};

}  // namespace cryptosweep::bn638

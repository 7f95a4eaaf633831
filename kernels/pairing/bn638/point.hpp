#pragma once

// G1 is the curve y^2 = x^3 + 5 over F_p. G2 is the subgroup of order r on its twist y^2 = x^3 + 2 - i over F_p^2,
// whose point (x, y) stands for (xw^2, yw^3).

#include "kernels/core/errors.hpp"
#include "kernels/pairing/bn638/tower.hpp"

namespace cryptosweep::bn638 {

/// The point (x / z^2, y / z^3), or zero if z is. It is normalized if z is 1 or 0. `out` may always be an operand.
template <class Field>
struct JacobianPoint {
  using Fp = Field;

  Field x;
  Field y;
  Field z;

  void clear() { *this = {}; }
  void set(const Field& affine_x, const Field& affine_y, bool is_checked) {
    *this = {affine_x, affine_y, 1};
    if (is_checked) require(isValid(), "a point is outside its group");
  }
  /// The y^2 of this x.
  static void getWeierstrass(Field& square, const Field& x);
  bool isZero() const { return z.isZero(); }
  /// Whether it is on the curve and in the group.
  bool isValid() const;
  bool operator==(const JacobianPoint& other) const;
  std::string getStr(int base = 10) const;

  void normalize() { normalizeVec(this, this, 1); }
  static void normalizeVec(JacobianPoint* out, const JacobianPoint* in, u64 count);

  static void add(JacobianPoint& out, const JacobianPoint& p, const JacobianPoint& q);
  static void dbl(JacobianPoint& out, const JacobianPoint& p);
  JacobianPoint operator-() const { return {x, -y, z}; }
  JacobianPoint& operator+=(const JacobianPoint& q) {
    add(*this, *this, q);
    return *this;
  }
  JacobianPoint& operator-=(const JacobianPoint& q) { return *this += -q; }
  JacobianPoint operator+(const JacobianPoint& q) const { return JacobianPoint(*this) += q; }
  JacobianPoint operator-(const JacobianPoint& q) const { return *this + -q; }
  /// In the group this is the multiple by 36z^3 + 18z^2 + 6z + 1 for G1, and by p for G2.
  JacobianPoint endomorphism() const;

  /// k times any point of the curve.
  static void mulGeneric(JacobianPoint& out, const JacobianPoint& p, const Integer& k);
  /// The sum of the multiples of points of the group. It is in multiples.cpp.
  static void mulVec(JacobianPoint& out, const JacobianPoint* points, const Fr* ks, u64 count);
  JacobianPoint& operator*=(const Fr& k) {
    mulVec(*this, this, &k, 1);
    return *this;
  }
  JacobianPoint operator*(const Fr& k) const { return JacobianPoint(*this) *= k; }

  static constexpr u64 getSerializedByteSize() { return sizeof(Field); }
  /// This gives the bytes that it used, or zero if there are too few. See encoding.cpp.
  u64 serialize(u8* out, u64 room) const;

  friend std::ostream& operator<<(std::ostream& out, const JacobianPoint& p) { return out << p.getStr(); }
};

using G1 = JacobianPoint<Fp>;
using G2 = JacobianPoint<Fp2>;

/// The twist's 2 - i, times x.
inline Fp2 times_twist_b(const Fp2& x) { return {x.a.doubled() + x.b, x.b.doubled() - x.a}; }

}  // namespace cryptosweep::bn638

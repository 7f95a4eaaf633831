#pragma once

// The steps of RFC 9380's map, for mcl's numbers and for numbers in vector lanes alike.

#include "kernels/lanes/roots.hpp"
#include "kernels/pairing/hash_suites.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)::sswu_formulas {

using lanes::Mask;
using pairing::sgn0;

inline Mask sgn0(const lanes::Fp& x) { return odds(x); }
inline Mask sgn0(const lanes::Fp2& x) { return odds(select(zeros(x.a), x.b, x.a)); }

/// Such a number acts as a single lane.
template <class Field>
concept Lone = std::same_as<Field, mcl::Fp> || std::same_as<Field, mcl::Fp2>;

template <Lone Field>
Mask zeros(const Field& x) {
  return x.isZero() ? 1 : 0;
}
template <Lone Field>
Field select(Mask mask, const Field& where_set, const Field& elsewhere) {
  return mask != 0 ? where_set : elsewhere;
}
template <Lone Field>
Field dot(const Field& x, const Field& y, const Field& z, const Field& w) {
  return x * y + z * w;
}

/// The simplified SWU map of section 6.6.2, without divisions. Its first try is x = x_numerator / x_denominator, where
/// the curve's right side is g = g_numerator / g_denominator.
template <class Field>
struct SwuTry {
  Field u;
  Field Zuu;
  Field x_numerator;
  Field x_denominator;
  Field g_numerator;
  Field g_denominator;

  SwuTry(const HashSuite<Field>& suite, const Field& u) : u(u), Zuu(suite.Z * u * u) {
    const Field sum = Zuu * Zuu + Zuu;
    x_numerator = suite.B * sum + suite.B;
    x_denominator = suite.A * select(zeros(sum), suite.Z, -sum);
    const Field square = x_denominator * x_denominator;
    g_denominator = square * x_denominator;
    g_numerator = dot(dot(x_numerator, x_numerator, suite.A, square), x_numerator, suite.B, g_denominator);
  }
};

/// A root of g, or of Zg if g has none.
template <class Field>
struct SwuRoot {
  Field y;
  Mask is_of_g;
};

/// The Jacobian point of the isogenous curve. Where g is no square, Z u^2 x has the right side Z^3 u^6 g.
template <class Point, class Field>
Point swu_point(const SwuTry<Field>& first, const SwuRoot<Field>& root) {
  const Field y = select(root.is_of_g, root.y, root.y * first.Zuu * first.u);
  Point point;
  point.x = select(root.is_of_g, first.x_numerator, first.x_numerator * first.Zuu) * first.x_denominator;
  point.y = select(sgn0(y) ^ sgn0(first.u), -y, y) * first.g_denominator;
  point.z = first.x_denominator;
  return point;
}

template <class Point, class Field>
Point isogeny_of(const HashSuite<Field>& suite, const Point& point) {
  std::array<Field, 15> powers;  // of z^2, from the first to the highest degree
  powers[0] = point.z * point.z;
  for (u64 i = 1; i + 1 < suite.y_numerator.size(); ++i) powers.at(i) = powers[i - 1] * powers[0];
  const auto homogeneous = [&](const std::vector<Field>& polynomial) {
    const u64 degree = polynomial.size() - 1;
    Field value = polynomial[degree];
    for (u64 i = 0; i < degree; ++i) value = dot(value, point.x, polynomial[degree - 1 - i], powers.at(i));
    return value;
  };
  Point image;
  image.x = homogeneous(suite.x_numerator);
  image.y = homogeneous(suite.y_numerator) * point.y;
  image.z = homogeneous(suite.kernel) * point.z;
  return image;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)::sswu_formulas

#include "kernels/pairing/sswu.hpp"

#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/subgroups.hpp"

#if !defined(CRYPTOSWEEP_WIDE_CURVES) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

namespace cryptosweep::pairing {
namespace {

using mcl::Fp;
using mcl::Fp2;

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
    x_numerator = suite.B * (sum + Field(1));
    x_denominator = suite.A * (sum.isZero() ? suite.Z : -sum);
    const Field square = x_denominator * x_denominator;
    g_denominator = square * x_denominator;
    g_numerator = (x_numerator * x_numerator + suite.A * square) * x_numerator + suite.B * g_denominator;
  }
};

/// A root of g, or of Zg if g has none.
template <class Field>
struct SwuRoot {
  Field y;
  bool is_of_g;
};

std::array<SwuRoot<Fp>, 2> swu_roots(const HashSuite<Fp>& suite, const std::array<SwuTry<Fp>, 2>& tries) {
  const auto inverted = inverse_roots(
      std::array{tries[0].g_numerator * tries[0].g_denominator, tries[1].g_numerator * tries[1].g_denominator});
  std::array<SwuRoot<Fp>, 2> roots;
  for (u64 i = 0; i < 2; ++i) {
    const Fp y = tries[i].g_numerator * inverted[i];
    const bool is_of_g = y * y * tries[i].g_denominator == tries[i].g_numerator;
    roots[i] = {is_of_g ? y : y * suite.root, is_of_g};
  }
  return roots;
}

/// g is a square if its norm is one. Its denominator becomes a number of F_p by taking the conjugate into both.
std::array<SwuRoot<Fp2>, 2> swu_roots(const HashSuite<Fp2>& suite, const std::array<SwuTry<Fp2>, 2>& tries) {
  const auto numerator = [&](u64 i) {
    return tries[i].g_numerator * Fp2(tries[i].g_denominator.a, -tries[i].g_denominator.b);
  };
  const std::array numerators{numerator(0), numerator(1)};
  const std::array norms{norm_of(numerators[0]), norm_of(numerators[1])};
  const auto of_norms = inverse_roots(norms);
  std::array<SwuRoot<Fp2>, 2> roots;
  const auto way_to_root = [&](u64 i) {
    const Fp n = norms[i] * of_norms[i];
    const Fp d = norm_of(tries[i].g_denominator);
    roots[i].is_of_g = n * n == norms[i];
    return roots[i].is_of_g ? ComplexRoot(numerators[i], n, d)
                            : ComplexRoot(numerators[i] * suite.Z, n * suite.root, d);
  };
  const std::array ways{way_to_root(0), way_to_root(1)};
  const auto inverted = inverse_roots(std::array{ways[0].radicand(), ways[1].radicand()});
  for (u64 i = 0; i < 2; ++i) roots[i].y = ways[i].root(inverted[i]);
  return roots;
}

/// The Jacobian point of the isogenous curve. Where g is no square, Z u^2 x has the right side Z^3 u^6 g.
template <class Point, class Field>
Point swu_point(const SwuTry<Field>& first, const SwuRoot<Field>& root) {
  const Field y = root.is_of_g ? root.y : root.y * first.Zuu * first.u;
  Point point;
  point.x = (root.is_of_g ? first.x_numerator : first.x_numerator * first.Zuu) * first.x_denominator;
  point.y = (sgn0(y) == sgn0(first.u) ? y : -y) * first.g_denominator;
  point.z = first.x_denominator;
  return point;
}

template <class Point, class Field>
Point isogeny_of(const HashSuite<Field>& suite, const Point& point) {
  std::array<Field, std::is_same_v<Field, Fp> ? 15 : 3> powers;  // of z^2, from the first to the highest degree
  Field::sqr(powers[0], point.z);
  for (u64 i = 1; i < powers.size(); ++i) Field::mul(powers[i], powers[i - 1], powers[0]);
  const auto homogeneous = [&](const std::vector<Field>& polynomial) {
    const u64 degree = polynomial.size() - 1;
    Field value = polynomial[degree];
    for (u64 i = 0; i < degree; ++i) Field::add(value, value * point.x, polynomial[degree - 1 - i] * powers.at(i));
    return value;
  };
  Point image;
  image.x = homogeneous(suite.x_numerator);
  image.y = homogeneous(suite.y_numerator) * point.y;
  image.z = homogeneous(suite.kernel) * point.z;
  return image;
}

}  // namespace

template <class Point>
Point map_to_group(const std::array<typename Point::Fp, 2>& u) {
  const auto& suite = hash_suite<typename Point::Fp>();
  const std::array tries{SwuTry(suite, u[0]), SwuTry(suite, u[1])};
  const auto roots = swu_roots(suite, tries);
  const auto p = swu_point<Point>(tries[0], roots[0]);
  const auto q = swu_point<Point>(tries[1], roots[1]);
  // Adding first saves an isogeny. mcl's sum is right on any curve, unless it has to double.
  return without_cofactor(p == q ? isogeny_of(suite, p) + isogeny_of(suite, q) : isogeny_of(suite, p + q));
}

template mcl::G1 map_to_group(const std::array<Fp, 2>&);
template mcl::G2 map_to_group(const std::array<Fp2, 2>&);

}  // namespace cryptosweep::pairing

#endif

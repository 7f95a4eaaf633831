#include "kernels/pairing/sswu.hpp"

#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/sswu_formulas.hpp"

#if !defined(CRYPTOSWEEP_WIDE_CURVES) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

namespace cryptosweep::pairing {
namespace {

using mcl::Fp;
using mcl::Fp2;
using sswu_formulas::SwuRoot;
using sswu_formulas::SwuTry;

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

}  // namespace

template <class Point>
Point map_to_curve(const std::array<typename Point::Fp, 2>& u) {
  using namespace sswu_formulas;
  const auto& suite = hash_suite<typename Point::Fp>();
  const std::array tries{SwuTry(suite, u[0]), SwuTry(suite, u[1])};
  const auto roots = swu_roots(suite, tries);
  const auto p = swu_point<Point>(tries[0], roots[0]);
  const auto q = swu_point<Point>(tries[1], roots[1]);
  // Adding first saves an isogeny. mcl's sum is right on any curve, unless it has to double.
  return p == q ? isogeny_of(suite, p) + isogeny_of(suite, q) : isogeny_of(suite, p + q);
}

template mcl::G1 map_to_curve(const std::array<Fp, 2>&);
template mcl::G2 map_to_curve(const std::array<Fp2, 2>&);

}  // namespace cryptosweep::pairing

#endif

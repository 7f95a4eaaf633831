#include "kernels/pairing/by_vectors.hpp"
#include "kernels/pairing/sswu.hpp"
#include "kernels/pairing/sswu_formulas.hpp"

#if !defined(CRYPTOSWEEP_WIDE_CURVES) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

namespace cryptosweep::pairing {
namespace {

using sswu_formulas::SwuRoot;
using sswu_formulas::SwuTry;

template <class Number>
HashSuite<InLanes<Number>> suite_in_lanes(const lanes::Field& field) {
  const auto each_of = [&](const std::vector<Number>& numbers) {
    std::vector<InLanes<Number>> constants;
    constants.reserve(numbers.size());
    for (const Number& number : numbers) constants.push_back(constant(field, number));
    return constants;
  };
  const auto& [A, B, Z, root, x_numerator, y_numerator, kernel] = hash_suite<Number>();
  return {constant(field, A),   constant(field, B),   constant(field, Z), root,
          each_of(x_numerator), each_of(y_numerator), each_of(kernel)};
}

SwuRoot<lanes::Fp> swu_root(const HashSuite<lanes::Fp>& suite, const SwuTry<lanes::Fp>& first) {
  const lanes::Fp y = first.g_numerator * lanes::inverse_root(first.g_numerator * first.g_denominator);
  const lanes::Mask is_of_g = zeros(squared(y) * first.g_denominator - first.g_numerator);
  return {select(is_of_g, y, y * constant(field_of(y), suite.root)), is_of_g};
}

/// g is a square if its norm is one. Its denominator becomes a number of F_p by taking the conjugate into both.
SwuRoot<lanes::Fp2> swu_root(const HashSuite<lanes::Fp2>& suite, const SwuTry<lanes::Fp2>& first) {
  const lanes::Fp2 numerator = first.g_numerator * conjugate(first.g_denominator);
  const lanes::Fp its_norm = norm(numerator);
  const lanes::Fp n = lanes::square_root(its_norm);
  const lanes::Mask is_of_g = zeros(squared(n) - its_norm);
  return {complex_root(select(is_of_g, numerator, numerator * suite.Z),
                       select(is_of_g, n, n * constant(field_of(n), suite.root)), norm(first.g_denominator)),
          is_of_g};
}

}  // namespace

template <class Point>
std::vector<Point> map_each_to_curve(std::span<const std::array<typename Point::Fp, 2>> us) {
  using Number = typename Point::Fp;
  std::vector<Point> points(us.size());
  const lanes::Field* const field = lane_field_for(points.size());
  const auto suite = field != nullptr ? suite_in_lanes<Number>(*field) : HashSuite<InLanes<Number>>{};
  const auto in_lanes = [&](u64 first, u64 size) {
    const auto isogenous_point = [&](u64 which) {
      const auto u = addresses(us.subspan(first, size), [&](const auto& both) -> const Number& { return both[which]; });
      const SwuTry attempt(suite, load(*field, u));
      return sswu_formulas::swu_point<JacobianLanes<Point>>(attempt, swu_root(suite, attempt));
    };
    JacobianLanes<Point> sum = isogenous_point(0);
    add(sum, isogenous_point(1));  // a chord is the same on any curve
    sum = sswu_formulas::isogeny_of(suite, sum);
    store_points<Point>(sum, std::span(points).subspan(first, size));
    return ~zeros(sum.z);
  };
  by_vectors(field, points.size(), in_lanes, [&](u64 i) { points[i] = map_to_curve<Point>(us[i]); });
  return points;
}

template std::vector<mcl::G1> map_each_to_curve(std::span<const std::array<mcl::Fp, 2>>);
template std::vector<mcl::G2> map_each_to_curve(std::span<const std::array<mcl::Fp2, 2>>);

}  // namespace cryptosweep::pairing

#endif

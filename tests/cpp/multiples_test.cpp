// The batches of multiples in G1 and G2, with each arithmetic, against the scalar code.

#include "tests/cpp/batch_laws.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing {
namespace {

using namespace pairing;

class Multiples : public OnCurve {
 protected:
  /// The edge cases first.
  Scalars some_scalars() {
    Scalars ks{0, 1, -1, 2, -2, 1 << 20};
    for (const Fr& k : random_scalars(random, 3)) ks.push_back(k);
    return ks;
  }

  template <class Point>
  void expect_own_batches(const CurveGroup<Point>& group, const Point& g) {
    const Scalars ks = some_scalars();
    const std::vector<Point> points = awkward_points(group, g, ks.back());
    const std::vector<Point> reversed(points.rbegin(), points.rend());
    std::vector<Point> next = points;
    std::ranges::rotate(next, next.begin() + 1);
    std::vector<Point> with_next;
    std::vector<Point> short_multiples;
    std::vector<Point> own;
    std::vector<Point> combined;
    for (u64 i = 0; i < points.size(); ++i) {
      with_next.push_back(points[i] + next[i]);
      short_multiples.push_back(points[i] * Fr(3 * 256));
      own.push_back(points[i] * ks[(i + 4) % ks.size()]);
      combined.push_back(points[i] * (ks[7] - 1) + reversed[i] * ks[8]);
    }
    with_each_arithmetic([&] {
      Scalars turned = ks;
      std::ranges::rotate(turned, turned.begin() + 4);
      std::vector<Point> products = points;
      group.multiply_each(products, turned);
      expect_normalized(group, products, own);
      const std::array columns{points, reversed, points};
      expect_normalized(group, group.each_combination(Scalars{ks[7], ks[8], -1}, columns), combined);
      expect_normalized(group, group.each_combination(Scalars(2, 1), std::array{points, next}), with_next);
      products = cycled(points, 128);  // enough for affine doublings in G2
      group.multiply_each(products, 3 * 256);
      expect_normalized(group, products, cycled(short_multiples, 128));
      group.multiply_each({}, ks[7]);
      EXPECT_REFUSAL(BadInput, group.multiply_each(products, Scalars(2)), "128 points and 2 scalars");
      EXPECT_REFUSAL(BadInput, group.each_combination(Scalars(2), columns), "2 scalars for 3 columns");
    });
  }
};

TEST_P(Multiples, InG1AgreeWithScalarCode) {
  expect_batches_to_agree(group1, curve.g1.value(), some_scalars(), Fr::getBitSize());
  expect_own_batches(group1, curve.g1.value());
}

TEST_P(Multiples, InG2AgreeWithScalarCode) {
  expect_batches_to_agree(group2, curve.g2.value(), some_scalars(), Fr::getBitSize());
  expect_own_batches(group2, curve.g2.value());
}

TEST_P(Multiples, SplitScalarsIntoShortParts) {
  const lanes::Choice choice(lanes::Arithmetic::emulated);
  const lanes::ScalarList ks = groups::scalar_list(group1, random_scalars(random, 200));
  for (const lanes::BatchCurve* each : {group1.batch_curve(), group2.batch_curve()})
    EXPECT_LE(each->split(ks).bits(), Fr::getBitSize() / each->parts() + 3);
}

INSTANTIATE_TEST_SUITE_P(Curves, Multiples, curves, curve_name);

}  // namespace
}  // namespace cryptosweep::testing
